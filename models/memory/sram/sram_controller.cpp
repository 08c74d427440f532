#include "bytelane/memory/sram/sram_controller.hpp"

namespace bytelane {

SramController::SramController(const sc_core::sc_module_name& name, const SramConfig& sram,
                               unsigned lanes, SramControllerCore& core, Clock& clock,
                               BusReceiver bus)
    : sc_module(name),
      pins(sram.chip_bytes),
      lanes_(lanes),
      core_(core),
      clock_(clock),
      bus_(bus) {}

void SramController::before_end_of_elaboration() {
  SC_HAS_PROCESS(SramController);
  SC_METHOD(on_falling_edge);
  sensitive << clock_.clk.negedge_event();
  dont_initialize();

  SC_METHOD(on_rising_edge);
  sensitive << clock_.clk.posedge_event();
  dont_initialize();

  SC_METHOD(forward_data);
  for (SramChip* chip : chips) sensitive << chip->dq.changed_event();
  dont_initialize();
}

void SramController::go_idle() {
  pins.oe_n.write(true);
  pins.we_n.write(true);
  pins.a.write(0);
  for (SramChip* chip : chips) {
    chip->ce_n.write(true);
    chip->dq.drive(Driver::controller, std::nullopt);
  }
  bus_.acknowledge(false);
}

void SramController::on_falling_edge() {
  const BusCycle now = clock_.cycle();
  const Transaction& transaction = bus_.transaction();
  if (bus_.sample()) {
    start_ = now;
    end_ = core_.serve(transaction.direction, transaction.beats, now);
  }
  if (now >= end_) return;

  const std::int64_t elapsed = (now - start_).count;
  const auto beat = static_cast<unsigned>(elapsed / core_.word_time.count);
  const bool storing = transaction.direction == Direction::store;
  word_ends_ = (elapsed + 1) % core_.word_time.count == 0;

  pins.a.write(transaction.word / lanes_ + beat);
  pins.oe_n.write(storing);
  pins.we_n.write(!storing);
  for (unsigned lane = 0; lane < chips.size(); ++lane) {
    chips[lane]->ce_n.write(!has_lane(transaction.enables, lane));
    chips[lane]->dq.drive(Driver::controller,
                          storing ? bus_.byte_to_store(beat, lane) : std::nullopt);
  }
  bus_.acknowledge(storing ? now + BusCycle{1} == end_ : word_ends_);
}

/// Within a burst, the strobes end half a clock before the address and the data change.
void SramController::on_rising_edge() {
  if (clock_.cycle() == end_) return go_idle();
  if (!word_ends_) return;
  pins.oe_n.write(true);
  pins.we_n.write(true);
}

void SramController::forward_data() {
  bus_.forward(pins.oe_n.read() ? 0 : word_on_lines(chips, bus_.first_lane()));
}

}  // namespace bytelane
