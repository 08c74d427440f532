#include "sim/report/logs/access_recorder.hpp"

namespace bytelane {

void AccessRecorder::access_begins(const Access& access, const Verdict& verdict,
                                   const AccessBytes& /*bytes*/, CpuCycle now) {
  record_.access = access;
  record_.verdict = verdict;
  record_.start = now;
  record_.steps.clear();
  record_.shifts.clear();
  state_ = CpuState::access;
}

void AccessRecorder::entered(CpuState state, CpuCycle now) {
  fill_until(now);
  state_ = state;
}

void AccessRecorder::looked_up(Address line, bool hit, CpuCycle start, CpuCycle end) {
  fill_until(start);
  record_.steps.push_back({.state = state_, .start = start, .end = end, .look_up = {{line, hit}}});
}

void AccessRecorder::transferred(const BusEvent& event) {
  fill_until(event.start);
  record_.steps.push_back({state_, event.start, event.end, event});
}

void AccessRecorder::access_ends(const AccessBytes& bytes, CpuCycle now) {
  fill_until(now);
  const Access& access = record_.access;
  const bool never_loaded =
      (record_.verdict.action == Action::fault || record_.verdict.by_program) &&
      access.direction == Direction::load;
  record_.end = now;
  record_.value.reset();
  if (access.size <= kMaxValueBytes && !never_loaded)
    record_.value = value_of(bytes, access.size, order_);
  take_(record_);
}

void AccessRecorder::fill_until(CpuCycle now) {
  const CpuCycle from = record_.steps.empty() ? record_.start : record_.steps.back().end;
  if (from < now) record_.steps.push_back({state_, from, now});
}

}  // namespace bytelane
