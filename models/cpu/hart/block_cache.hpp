#pragma once

#include <array>
#include <unordered_map>
#include <vector>

#include "bytelane/cpu/hart/op.hpp"

namespace bytelane {

/// Runs of decoded instructions, by the address of their first.
class BlockCache {
 public:
  /// The block at `pc`, if remember() still has it; else null. Small enough to inline into each
  /// indirect jump.
  [[nodiscard]] const Op* recent(std::uint32_t pc) const {
    const Recent& slot = recent_[slot_of(pc)];
    return slot.pc == pc ? slot.first : nullptr;
  }
  void remember(const Op* first) { recent_[slot_of(first->pc)] = {first->pc, first}; }

  /// Empty if nothing has been decoded there.
  std::vector<Op>& at(std::uint32_t pc) { return blocks_[pc]; }

  void clear() {
    blocks_.clear();
    recent_ = {};
  }

 private:
  struct Recent {
    std::uint32_t pc = 0;
    const Op* first = nullptr;
  };
  static constexpr std::size_t kSlots = 1024;
  static std::size_t slot_of(std::uint32_t pc) { return pc / 2 % kSlots; }

  std::array<Recent, kSlots> recent_;
  std::unordered_map<std::uint32_t, std::vector<Op>> blocks_;
};

}  // namespace bytelane
