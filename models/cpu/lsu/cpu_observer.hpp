#pragma once

#include <vector>

#include "bytelane/cpu/lsu/alignment.hpp"
#include "bytelane/cpu/lsu/lane_shifter.hpp"

namespace bytelane {

enum class CpuState : std::uint8_t {
  idle,
  fetch,
  access,
  shift,
  trap_entry,
  save,
  read_instruction,
  decode,
  emulate,
  restore,
  trap_return,
  stopped
};
constexpr auto names(CpuState) {
  return name_list("IDLE", "FETCH", "ACCESS", "SHIFT", "TRAP_ENTRY", "SAVE", "READ_INSN", "DECODE",
                   "EMULATE", "RESTORE", "RETURN", "STOPPED");
}

/// Whether the traffic in this state goes to the handler's own frame.
constexpr bool uses_handler_frame(CpuState state) {
  return state == CpuState::save || state == CpuState::read_instruction ||
         state == CpuState::restore;
}

enum class BusUse : std::uint8_t { data, read_to_merge, fill, write_back };
constexpr auto names(BusUse) { return name_list("data", "read-to-merge", "fill", "write-back"); }

/// A finished transaction.
struct BusEvent {
  BusUse use = BusUse::data;
  Direction direction = Direction::load;
  Address address = 0;  ///< Of the first enabled byte.
  unsigned size = 0;
  LaneMask lanes = 0;
  Bytes8 data = 0;  ///< The first word.
  CpuCycle start{};
  CpuCycle end{};
  bool same_burst = false;
};

/// Hears what the load/store unit does, step by step. Waveforms, logs and explanations use it.
class CpuObserver {
 public:
  virtual ~CpuObserver() = default;
  virtual void access_begins(const Access& access, const Verdict& verdict, const AccessBytes& bytes,
                             CpuCycle now) = 0;
  virtual void entered(CpuState state, CpuCycle now) = 0;
  virtual void looked_up(Address /*line*/, bool /*hit*/, CpuCycle /*start*/, CpuCycle /*end*/) {}
  virtual void transferred(const BusEvent& /*event*/) {}
  virtual void shifted(const ShiftEvent& event, CpuCycle now) = 0;
  virtual void access_ends(const AccessBytes& bytes, CpuCycle now) = 0;
};

class CpuObservers {
 public:
  void add(CpuObserver& observer) { observers_.push_back(&observer); }
  void remove(CpuObserver& observer) { std::erase(observers_, &observer); }

  [[nodiscard]] bool empty() const { return observers_.empty(); }

  /// Builds no event while nobody listens.
  template <typename Tell>
  void tell(Tell tell_one) const {
    if (observers_.empty()) [[likely]]
      return;
    for (CpuObserver* observer : observers_) tell_one(*observer);
  }

 private:
  std::vector<CpuObserver*> observers_;
};

}  // namespace bytelane
