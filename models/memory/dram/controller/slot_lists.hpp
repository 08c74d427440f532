#pragma once

#include <cstdint>
#include <vector>

namespace bytelane {

/// A place in a pool.
using Slot = std::uint16_t;

/// Doubly linked lists of a pool's slots; a slot is in one list at most. Each list is a ring
/// through a head of its own, which is numbered after the slots.
class SlotLists {
 public:
  SlotLists(unsigned slots, unsigned lists)
      : first_head_(static_cast<Slot>(slots)), links_(slots + lists) {
    for (Slot slot = 0; Links & links : links_) {
      links = {slot, slot};
      ++slot;
    }
  }

  [[nodiscard]] Slot head(unsigned list) const { return static_cast<Slot>(first_head_ + list); }
  [[nodiscard]] bool is_head(Slot slot) const { return slot >= first_head_; }
  [[nodiscard]] Slot after(Slot slot) const { return links_[slot].after; }

  /// Before a head is at the end of its list.
  void insert(Slot slot, Slot before) {
    const Slot previous = links_[before].before;
    links_[slot] = {previous, before};
    links_[previous].after = slot;
    links_[before].before = slot;
  }

  void erase(Slot slot) {
    const Links links = links_[slot];
    links_[links.before].after = links.after;
    links_[links.after].before = links.before;
  }

 private:
  struct Links {
    Slot before = 0;
    Slot after = 0;
  };

  Slot first_head_;
  std::vector<Links> links_;
};

}  // namespace bytelane
