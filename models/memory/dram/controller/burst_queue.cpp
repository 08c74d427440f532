#include "bytelane/memory/dram/controller/burst_queue.hpp"

#include <numeric>

namespace bytelane {
namespace {

constexpr unsigned kHashesForABurst = 32;  ///< At least, so that few collide.

}  // namespace

BurstQueue::BurstQueue(const DramConfig& dram, unsigned lanes)
    : block_bits_(std::countr_zero(lanes * dram.timing.burst)),
      hash_shift_(64 - std::bit_width(kHashesForABurst * dram.queue.depth)),
      entries_(2 * dram.queue.depth + dram.ranks * dram.banks),
      free_(entries_.size()),
      by_age_(entries_.size(), 1),
      lines_(entries_.size(), 2 * dram.ranks * dram.banks),
      blocks_(std::size_t{1} << (64 - hash_shift_)) {
  std::iota(free_.rbegin(), free_.rend(), 0);
}

bool BurstQueue::must_wait(const Entry& entry) const {
  for (Slot slot = oldest_slot(); &entries_[slot] != &entry; slot = by_age_.after(slot)) {
    if (share_block(entries_[slot], entry) &&
        entries_[slot].burst.direction != entry.burst.direction)
      return true;
  }
  return false;
}

void BurstQueue::release_after(const Entry& gone) {
  const Direction direction = opposite(gone.burst.direction);
  Side& side = sides_[direction];
  for (Slot slot = oldest_slot(); side.held_back != 0 && !by_age_.is_head(slot);
       slot = by_age_.after(slot)) {
    const Entry& entry = entries_[slot];
    if (!share_block(entry, gone)) continue;
    if (entry.burst.direction != direction) return;  // It holds back all that follow.

    --side.held_back;
    Slot younger = lines_.after(head_of(direction, entry.cell.bank));
    while (!lines_.is_head(younger) && entries_[younger].ticket < entry.ticket)
      younger = lines_.after(younger);
    lines_.insert(slot, younger);
    find_firsts(direction, entry.cell.bank, gone.cell.row);
  }
}

}  // namespace bytelane
