#include "bytelane/memory/sram/sram_chip.hpp"

namespace bytelane {

SramChip::SramChip(const sc_core::sc_module_name& name, ChipCells cells, unsigned lanes,
                   const SramPins& pins)
    : sc_module(name), cells_(cells), lanes_(lanes), pins_(pins) {
  SC_HAS_PROCESS(SramChip);
  SC_METHOD(follow_pins);
  sensitive << ce_n << pins.oe_n << pins.we_n << pins.a << dq.changed_event();
  dont_initialize();
}

void SramChip::follow_pins() {
  const PhysicalAddress word = pins_.a.read() * lanes_;
  const bool writing = !ce_n.read() && !pins_.we_n.read();
  const bool reading = !ce_n.read() && !pins_.oe_n.read() && !writing;
  if (writing) cells_.write(word, dq.read());
  dq.drive(Driver::chip, reading ? std::optional(cells_.read(word)) : std::nullopt);
}

}  // namespace bytelane
