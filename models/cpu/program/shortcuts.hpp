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
    const std::size_t entry = entry_of(address);
    const std::uint64_t offset = address - blocks_[Way][entry];
    if (!fits<Size>(offset) || now >= deadline_) return nullptr;
    last_end_ = now += cycles_[Way];
    ++hits_[Way];
    std::uint8_t* const bytes = bytes_[entry] + offset;
    if (bytes == nullptr) __builtin_unreachable();  // So that callers need no second test.
    return bytes;
  }

  [[nodiscard]] bool are_of_cache() const { return cached_; }
  /// Opens a cache line's shortcut again, if another line of its set has only pushed it back.
  template <Direction Way, unsigned Size>
  bool reopen(std::uint32_t address) {
    const std::size_t entry = entry_of(address);
    const Former& former = formers_[entry];
    if (!fits<Size>(address - former.block) || (Way == Direction::store && !former.may_store) ||
        !unit_.touch_again(former.line, former.physical, Way))
      return false;
    take_over(entry, former.physical, former.block, Way == Direction::store);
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

    const std::size_t entry = entry_of(address);
    const std::uint32_t offset = address & offset_mask_;
    if (cached_) {
      formers_[entry] = {address - offset, physical - offset,
                         unit_.path().cache().most_recent(physical), may_store};
    }
    // Only a store makes a line dirty, so only a store opens it to stores.
    take_over(entry, physical, address - offset,
              may_store && (way == Direction::store || !cached_));
    bytes_[entry] = bytes - offset;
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
  static constexpr Address kNoBlock = Address{1} << 63;

  /// What an entry was last opened for, and the number of that line in the cache.
  struct Former {
    Address block = kNoBlock;
    PhysicalAddress physical = 0;
    std::uint32_t line = 0;
    bool may_store = false;
  };

  [[nodiscard]] std::size_t entry_of(std::uint32_t address) const {
    return (address >> block_bits_) % kEntries;
  }
  /// Whether an access this far from a block's start lies in it, and is aligned.
  template <unsigned Size>
  [[nodiscard]] bool fits(std::uint64_t offset) const {
    return (offset & misfit_bits_[std::countr_zero(Size)]) == 0 && (Size <= 4 || Size <= widest_);
  }
  /// The entry that a cache set or a DRAM bank has. It can have only one.
  std::uint16_t& entry_of_group(PhysicalAddress physical) {
    return by_group_[physical >> group_shift_ & group_mask_];
  }
  void take_over(std::size_t entry, PhysicalAddress physical, Address block, bool for_stores) {
    if (exclusive_) close(std::exchange(entry_of_group(physical), entry));
    blocks_[Direction::load][entry] = block;
    blocks_[Direction::store][entry] = for_stores ? block : kNoBlock;
  }
  void close(std::size_t entry) {
    blocks_[Direction::load][entry] = blocks_[Direction::store][entry] = kNoBlock;
  }
  void renew_deadline() {
    const auto [cycles_left, epoch] = unit_.calm_ahead();
    deadline_ = unit_.now().count + cycles_left;
    if (std::exchange(epoch_, epoch) != epoch) [[unlikely]]
      close_all();
  }
  /// Unlike after drop_all(), a line that is still in the cache may be reopened.
  void close_all();

  LoadStoreUnit& unit_;
  unsigned block_bits_ = kPageBits;
  std::uint32_t offset_mask_ = 0;
  std::array<std::uint64_t, 4> misfit_bits_{};  ///< For 1, 2, 4 and 8 bytes.
  unsigned widest_ = 0;
  std::int64_t deadline_ = 0;  ///< A refresh may close the rows from here on.
  EnumArray<Direction, std::int64_t> cycles_;
  EnumArray<Direction, std::int64_t> hits_;
  std::int64_t last_end_ = 0;
  // By entry: the block that it leads to, and that block's bytes in the host.
  EnumArray<Direction, std::array<Address, kEntries>> blocks_;
  std::array<std::uint8_t*, kEntries> bytes_{};

  std::int64_t settled_cycles_ = 0;
  bool cached_;
  bool watched_ = false;
  bool exclusive_ = false;
  unsigned group_shift_ = 0;
  std::size_t group_mask_ = 0;
  std::vector<std::uint16_t> by_group_;
  std::int64_t epoch_ = 0;
  std::uint64_t baseline_traps_ = 0;
  std::array<Former, kEntries> formers_;
};

}  // namespace bytelane
