#pragma once

#include <vector>

#include "bytelane/cache/cache_config.hpp"

namespace bytelane {

/// Chooses the way of a set that a miss replaces.
class ReplacementPolicy {
 public:
  explicit ReplacementPolicy(const CacheConfig& config);

  void use(std::size_t set, unsigned way) {
    if (kind_ == Replacement::pseudo_lru) {
      by_set_[set] = (by_set_[set] & ~paths_[way].nodes) | paths_[way].away;
    } else if (kind_ == Replacement::lru) {
      last_use_[set * ways_ + way] = (clock_ += kMostWays) | way;
    }
  }

  unsigned choose_victim(std::size_t set);

 private:
  static constexpr std::uint64_t kMostWays = 1024;

  /// The nodes of the pseudo-LRU tree above a way, and their values when they point away from it.
  struct Path {
    std::uint64_t nodes = 0;
    std::uint64_t away = 0;
  };

  Replacement kind_;
  unsigned ways_;
  /// For pseudo-LRU, a binary tree: bit 1 is the root, and bit n has the children 2n and 2n + 1.
  /// For round-robin, the next victim.
  std::vector<std::uint64_t> by_set_;
  std::vector<Path> paths_;
  /// The LRU key of each line: the time of its last use in the high bits, and its way in the low.
  std::vector<std::uint64_t> last_use_;
  std::uint64_t clock_ = 0;
};

}  // namespace bytelane
