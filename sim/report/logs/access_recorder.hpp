#pragma once

#include <functional>

#include "bytelane/cpu/lsu/cpu_observer.hpp"

namespace bytelane {

/// All that happened in one access.
struct AccessRecord {
  struct LookUp {
    Address line = 0;
    bool hit = false;
  };
  /// A stretch of time with one purpose.
  struct Step {
    CpuState state = CpuState::access;
    CpuCycle start;
    CpuCycle end;
    std::optional<BusEvent> transaction{};
    std::optional<LookUp> look_up{};
  };

  Access access;
  Verdict verdict;
  std::optional<std::uint64_t> value;  ///< The value that was loaded or stored.
  CpuCycle start;
  CpuCycle end;
  std::vector<Step> steps;  ///< The steps fill the time from start to end.
  std::vector<ShiftEvent> shifts;
};

/// Gathers the load/store unit's events, and hands over each access when it ends.
class AccessRecorder final : public CpuObserver {
 public:
  AccessRecorder(ByteOrder order, std::function<void(const AccessRecord&)> take)
      : order_(order), take_(std::move(take)) {}

  void access_begins(const Access& access, const Verdict& verdict, const AccessBytes& bytes,
                     CpuCycle now) override;
  void entered(CpuState state, CpuCycle now) override;
  void looked_up(Address line, bool hit, CpuCycle start, CpuCycle end) override;
  void transferred(const BusEvent& event) override;
  void shifted(const ShiftEvent& event, CpuCycle /*now*/) override {
    record_.shifts.push_back(event);
  }
  void access_ends(const AccessBytes& bytes, CpuCycle now) override;

 private:
  /// Adds a step for the time since the last one, if any has passed.
  void fill_until(CpuCycle now);

  ByteOrder order_;
  std::function<void(const AccessRecord&)> take_;
  AccessRecord record_;
  CpuState state_ = CpuState::idle;
};

}  // namespace bytelane
