#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "bytelane/base/address.hpp"
#include "bytelane/base/bytes.hpp"
#include "bytelane/base/cycles.hpp"

namespace bytelane {

struct CacheConfig {
  unsigned size = 0;  ///< 0: no cache.
  unsigned ways = 4;
  unsigned line = 32;
  /// A misaligned access must shift and merge if it crosses a multiple of this. 0: the line.
  unsigned port = 0;
  CpuCycle hit_cycles{1};

  [[nodiscard]] bool on() const { return size != 0; }
  [[nodiscard]] unsigned sets() const { return size / line / ways; }
};

/// The tags and the bytes of a set-associative cache with LRU replacement. It moves nothing by
/// itself: its owner fills lines and writes them back.
class DataCache {
 public:
  static constexpr std::uint64_t kMostLines = 1U << 19;
  static constexpr PhysicalAddress kEmpty = ~PhysicalAddress{0};

  struct Line {
    PhysicalAddress tag = kEmpty;  ///< Of its first byte.
    Address address = 0;           ///< The same byte as the CPU sees it.
    std::uint64_t stamp = 0;       ///< The time of its last use, and then its number.
    bool dirty = false;
    std::uint32_t first_byte = 0;
  };

  explicit DataCache(const CacheConfig& config);

  /// Makes the line of `tag` the most recent of its set. If the set does not hold it, the least
  /// recent line is returned in its place, still with its old tag.
  Line& touch(PhysicalAddress tag) {
    std::uint32_t& recent = recent_[number_of_set(tag)];
    if (lines_[recent].tag == tag) return lines_[recent];
    // One pass finds the line, or else the least recent.
    std::uint64_t oldest = ~std::uint64_t{0};
    for (const Line& line : set_of(tag)) {
      if (line.tag == tag) {
        oldest = line.stamp;
        break;
      }
      oldest = std::min(oldest, line.stamp);
    }
    return stamp(recent = offset_in(oldest, kMostLines));
  }

  // For a caller that remembers where a line was.
  [[nodiscard]] std::uint32_t most_recent(PhysicalAddress tag) const {
    return recent_[number_of_set(tag)];
  }
  [[nodiscard]] bool holds(std::uint32_t number, PhysicalAddress tag) const {
    return lines_[number].tag == tag;
  }
  void touch_again(std::uint32_t number, Direction direction) {
    Line& line = stamp(number);
    recent_[number_of_set(line.tag)] = number;
    if (direction == Direction::store) line.dirty = true;
  }

  /// Leaves the order of use as it is. Null on a miss.
  Line* find(PhysicalAddress tag);

  /// Empties the line, which its set then fills before any other.
  static void drop(Line& line) {
    line = {.stamp = offset_in(line.stamp, kMostLines), .first_byte = line.first_byte};
  }

  /// Eight bytes can be reached from there, even past the line's end.
  std::uint8_t* byte(const Line& line, PhysicalAddress address) {
    return &bytes_[line.first_byte + offset_in(address, line_bytes_)];
  }

  std::span<Line> lines() { return lines_; }

 private:
  [[nodiscard]] std::size_t number_of_set(PhysicalAddress tag) const {
    return offset_in(tag >> line_bits_, sets_);
  }
  Line& stamp(std::uint32_t number) {
    lines_[number].stamp = (clock_ += kMostLines) | number;
    return lines_[number];
  }
  std::span<Line> set_of(PhysicalAddress tag) {
    return {&lines_[number_of_set(tag) * ways_], ways_};
  }

  unsigned line_bytes_;
  unsigned line_bits_;
  unsigned ways_;
  unsigned sets_;
  std::uint64_t clock_ = 0;
  std::vector<Line> lines_;            ///< Set by set.
  std::vector<std::uint32_t> recent_;  ///< By set: a line's number.
  std::vector<std::uint8_t> bytes_;
};

}  // namespace bytelane
