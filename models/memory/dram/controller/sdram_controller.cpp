#include "bytelane/memory/dram/controller/sdram_controller.hpp"

namespace bytelane {

SdramController::SdramController(const sc_core::sc_module_name& name, const DramConfig& dram,
                                 ControllerCore& core, Clock& clock, BusReceiver bus)
    : sc_module(name),
      pins(dram),
      core_(core),
      clock_(clock),
      front_(core, bus),
      data_(dram.timing, core.lanes(), bus.first_lane()) {
  SC_HAS_PROCESS(SdramController);
  SC_METHOD(on_rising_edge);
  sensitive << clock.clk.posedge_event();
  dont_initialize();
  if (dram.timing.words_per_clock() == 1) return;
  SC_METHOD(on_falling_edge);
  sensitive << clock.clk.negedge_event();
  dont_initialize();
}

void SdramController::serve(RequestPort& port) {
  port_ = &port;
  if (clock_.is_running()) resume();
}

void SdramController::resume() {
  if (port_ != nullptr) port_->use_pins(this);
}

void SdramController::suspend() {
  pins.drive({}, 0);
  on_pins_ = {kNever};
  front_.go_idle();
  data_.abandon(data_edge(clock_.cycle()), chips, owner());
  if (port_ != nullptr) port_->use_pins(nullptr);
}

[[gnu::flatten]] void SdramController::on_rising_edge() {
  const BusCycle now = clock_.cycle();
  if (now < BusCycle{} || port_ != nullptr) return;  // Negative cycles are the power-up's.
  begin_edge(now);
  front_.clock(now);
  end_edge(now);
}

void SdramController::on_falling_edge() {
  const DataEdge edge = 2 * clock_.cycle().count + 1;
  if (!clock_.is_running() || !data_.is_busy_at(edge)) return;
  data_.sample(edge, chips, owner());
  data_.drive(edge, chips, owner());
}

void SdramController::run_to(BusCycle edge) {
  while (clock_.cycle() < edge) {
    end_edge(clock_.cycle());
    sc_core::wait(clock_.clk.posedge_event());
    begin_edge(clock_.cycle());
  }
}

void SdramController::run_free() {
  end_edge(clock_.cycle());
  sc_core::wait(sc_core::SC_ZERO_TIME);  // So that on_rising_edge has passed over this edge.
  port_ = nullptr;
}

void SdramController::begin_edge(BusCycle now) {
  if (on_pins_.cycle == now && core_.undecided_from() <= now) core_.commit(on_pins_);
  if (data_.is_busy_at(data_edge(now))) data_.sample(data_edge(now), chips, owner());
}

void SdramController::end_edge(BusCycle now) {
  const BusCycle next_edge = now + BusCycle{1};
  const Command command = core_.idle_through(next_edge) ? Command{} : core_.next();
  if (command.cycle == next_edge) {
    pins.drive(command, 1U << core_.state().rank_of(command.cell.bank));
    on_pins_ = command;
    if (command.moves_data()) data_.plan(command, core_.burst_of(command));
  } else if (on_pins_.cycle == now) {
    pins.drive({}, 0);
  }
  if (data_.is_busy_at(data_edge(now))) data_.drive(data_edge(now), chips, owner());
}

}  // namespace bytelane
