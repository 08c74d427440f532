#pragma once

#include <array>
#include <vector>

#include "bytelane/cpu/load_store_unit.hpp"

namespace bytelane {

/// Remembers where an aligned access has just been, for as long as another one there would take
/// the same time and change nothing but counters: a set's most recent cache line, an open DRAM row,
/// or a page of static RAM. Such hits are only counted, and settled with the unit later.
class Shortcuts {
 public:
  explicit Shortcuts(LoadStoreUnit& unit);

  /// The host's bytes, or null if the access must go through the unit. A hit advances `now`.
  template <Direction Way, unsigned Size>
  std::uint8_t* hit(std::uint32_t address, std::int64_t& now) {
    const Entry& entry = entries_[(address >> block_bits_) % kEntries];
    if (!leads_to<Size>(entry.tags[Way], address) || now >= deadline_)
      return nullptr;
    last_end_ = now += cycles_[Way];
    ++hits_[Way];
    std::uint8_t* const bytes = entry.bytes + (address - entry.tags[Way]);
    if (bytes == nullptr) __builtin_unreachable();  // So that callers need no second test.
    return bytes;
  }

      [[nodiscard]] bool are_of_cache() const { return cached_; }
  /// Opens a cache line's shortcut again, if another line of its set has only pushed it back.
  template <Direction Way, unsigned Size>
  bool reopen(std::uint32_t address) {
    
    const std::size_t index = (address >> block_bits_) % kEntries;
    const Former& former = formers_[index];
    const std::uint32_t block = former.tags[Way];
    if (!leads_to<Size>(block, address) || !unit_.touch_again(former.line, former.physical, Way)) return false;
    std::exchange(entry_of_group(former.physical), &entries_[index])->tags = kClosed;
    entries_[index].tags = {block, Way == Direction::store ? block : kNoBlock};
    return true;
  }

  /// After a miss: times the access, and opens a shortcut to its block. Returns the host's bytes
  /// for the caller to move, or null if the access is no plain one and nothing was done.
  std::uint8_t* open(Direction way, std::uint32_t address, unsigned size, bool may_store) {
    if (size > widest_ || offset_in(address, size) != 0) return nullptr;
    const PhysicalAddress physical = unit_.physical(address);
    std::uint8_t* const bytes = unit_.time_plain_word(way, address, physical);
    if (bytes == nullptr) return nullptr;
    // With no baseline, whose time runs differently, the deadline stands until it has passed.
    if (!cached_ && (unit_.now().count >= deadline_ || unit_.has_baseline())) renew_deadline();

    const std::uint32_t block = address & block_mask_;
        const std::size_t index = (address >> block_bits_) % kEntries;
    Entry& entry = entries_[index];
    if (exclusive_) std::exchange(entry_of_group(physical), &entry)->tags = kClosed;
    if (cached_) {
      formers_[index] = {{block, may_store ? block : kNoBlock}, physical - (address - block),
                         unit_.path().cache().most_recent(physical)};
    }
    // Only a store makes a line dirty, so only a store opens it to stores.
    const bool storable = may_store && (way == Direction::store || !cached_);
    entry = {{block, storable ? block : kNoBlock}, bytes - (address - block)};
    return bytes;
  }

  /// Brings the unit's time up to `now`. What is not `counted` takes no time.
  void settle(std::int64_t now, bool counted) {
    const std::int64_t cycles = now - unit_.now().count;
    settled_cycles_ += cycles;
    if (counted) unit_.idle({cycles});
  }
  /// Tells the unit of the hits in the settled time, and returns how much of it was instructions.
  std::uint64_t hand_in(bool counted);

  /// After an access through the unit: drops what it may have disturbed.
  void note(const Access& access, const Verdict& verdict);
    /// After a change to what the program may do with its memory.
  void drop_all();
  /// There are none while anybody watches the unit. Call it whenever that may have begun.
  void heed_watchers() {
    const bool is_watched = !unit_.path().may_skip_lanes();
    if (is_watched == watched_) return;
    watched_ = is_watched;
    drop_all();
  }

 private:
  static constexpr std::size_t kEntries = 1024;
  static constexpr std::uint32_t kNoBlock = ~0U;

    /// The block that loads may reach, and that stores may.
  using Tags = EnumArray<Direction, std::uint32_t>;
  static constexpr Tags kClosed{kNoBlock, kNoBlock};

  struct Entry {
    Tags tags = kClosed;
    std::uint8_t* bytes = nullptr;
  };
  /// What an entry was last opened for, and the number of that line in the cache.
  struct Former {
    Tags tags = kClosed;
    PhysicalAddress physical = 0;
    std::uint32_t line = 0;
  };

  template <unsigned Size>
  [[nodiscard]] bool leads_to(std::uint32_t block, std::uint32_t address) const {
    return (address & (block_mask_ | (Size - 1))) == block && (Size <= 4 || Size <= widest_);
  }
/// The entry that a cache set or a DRAM bank has. It can have only one.
  Entry*& entry_of_group(PhysicalAddress physical) {
    return by_group_[physical >> group_shift_ & group_mask_];
  }
  void renew_deadline() {
    const auto [cycles_left, epoch] = unit_.calm_ahead();
    deadline_ = unit_.now().count + cycles_left;
    if (std::exchange(epoch_, epoch) != epoch) [[unlikely]]
            close_all();
  }
  void close_all();

  LoadStoreUnit& unit_;
  unsigned block_bits_ = kPageBits;
  std::uint32_t block_mask_ = 0;
  unsigned widest_ = 0;
  std::int64_t deadline_ = 0;  ///< A refresh may close the rows from here on.
  EnumArray<Direction, std::int64_t> cycles_;
  EnumArray<Direction, std::int64_t> hits_;
  std::int64_t last_end_ = 0;
  std::array<Entry, kEntries> entries_;

  std::int64_t settled_cycles_ = 0;
  bool cached_;
  bool watched_ = false;
  bool exclusive_ = false;
  unsigned group_shift_ = 0;
  std::size_t group_mask_ = 0;
  Entry unused_;
  std::vector<Entry*> by_group_{&unused_};
    std::int64_t epoch_ = 0;
  std::array<Former, kEntries> formers_;
};

}  // namespace bytelane
