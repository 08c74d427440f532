#include "bytelane/cpu/cpu_signals.hpp"

#include "bytelane/cpu/lsu/fault_registers.hpp"

namespace bytelane {

CpuSignals::CpuSignals(const CpuConfig& cpu, unsigned lanes, ClockIn& clock)
    : cpu_(cpu), shifter_(lanes), clock_(clock) {
  for (const FaultRegister& reg : cpu.trap.registers) {
    const bool is_address =
        reg.source == RegisterSource::pc || reg.source == RegisterSource::address;
    fault_registers_.emplace_back(reg.name, is_address ? 64 : 32);
  }
}

void CpuSignals::access_begins(const Access& access, const Verdict& verdict,
                               const AccessBytes& bytes, CpuCycle now) {
  wait_until(now);
  if (results_until_) clear_results();
  access_ = access;
  verdict_ = verdict;
  state_.set(CpuState::access);
  operation_.set(access.direction == Direction::load ? Operation::load : Operation::store);
  address_.write(access.address);
  size_.write(access.size);
  pc_.write(access.pc.value_or(0));
  misaligned_.write(verdict.misaligned);
  if (access.direction == Direction::store) show_value(bytes, store_data_);
}

void CpuSignals::entered(CpuState state, CpuCycle now) {
  wait_until(now);
  state_.set(state);
  if (state != CpuState::trap_entry) return;
  interrupt_.write(true);
  vector_.write(cpu_.trap.vector.value_or(0));
  for (std::size_t i = 0; i < fault_registers_.size(); ++i) {
    fault_registers_[i].write(fault_value(cpu_, cpu_.trap.registers[i], access_));
  }
}

void CpuSignals::shifted(const ShiftEvent& event, CpuCycle now) {
  wait_until(now);
  if (access_.size > kMaxValueBytes) return;
  const Shift shift = shifter_.describe(event, access_, cpu_.byte_order);
  shift_in_.write(shift.in);
  shift_left_.write(static_cast<std::uint64_t>(std::max(0, -shift.bits_right)));
  shift_right_.write(static_cast<std::uint64_t>(std::max(0, shift.bits_right)));
  shift_out_.write(shift.out);
}

void CpuSignals::access_ends(const AccessBytes& bytes, CpuCycle now) {
  wait_until(now);
  // The waveform ends on the request that could not be served.
  if (verdict_.action == Action::fault) return;
  if (access_.direction == Direction::load && !verdict_.by_program) show_value(bytes, load_data_);
  results_until_ = now + kLinger;
  state_.set(CpuState::idle);
  operation_.set(Operation::none);
  for (Wires* wires : {&address_, &size_, &pc_, &store_data_}) wires->write(0);
  misaligned_.write(false);
  interrupt_.write(false);
}

void CpuSignals::wait_until(CpuCycle now) {
  if (results_until_ && *results_until_ <= now) [[unlikely]] {
    clock_->wait_until(*results_until_);
    clear_results();
  }
  clock_->wait_until(now);
}

void CpuSignals::clear_results() {
  results_until_.reset();
  for (Wires* wires : {&load_data_, &shift_in_, &shift_left_, &shift_right_, &shift_out_})
    wires->write(0);
  if (!is_interrupt(verdict_.action)) return;
  vector_.write(0);
  for (Wires& reg : fault_registers_) reg.write(0);
}

void CpuSignals::show_value(const AccessBytes& bytes, Wires& wires) const {
  if (access_.size <= kMaxValueBytes) wires.write(value_of(bytes, access_.size, cpu_.byte_order));
}

void CpuSignals::list_signals(SignalCatalog& catalog) {
  catalog.open_scope("cpu");
  catalog.add_all(state_, operation_, address_, size_, pc_, misaligned_, store_data_, load_data_,
                  shift_in_, shift_left_, shift_right_, shift_out_, interrupt_, vector_);
  for (Wires& reg : fault_registers_) catalog.add(reg);
  catalog.close_scope();
}

}  // namespace bytelane
