#include "bytelane/memory/sram/sram_system.hpp"

namespace bytelane {

SramSystem::SramSystem(const sc_core::sc_module_name& name, const Socket& socket)
    : MemorySystem(name) {
  const BusConfig& bus = socket.bus_config;
  auto& timing = dynamic_cast<SramTiming&>(*socket.memory.timing);
  for (unsigned channel = 0; channel < bus.channels(); ++channel) {
    SharedWires& shared =
        channels_.emplace_back(numbered("channel", channel).c_str(),
                               std::bit_width(socket.memory.capacity / bus.lanes - 1));
    SramController& controller = controllers_.emplace_back(numbered("controller", channel).c_str(),
                                                           timing, bus, socket.slot(channel));
    controller.clock(socket.clock);
    controller.bus(socket.bus, socket.select);
    controller.oe_n(shared.oe_n);
    controller.we_n(shared.we_n);
    controller.a(shared.a);

    for (unsigned i = 0; i < bus.lanes_per_channel(); ++i) {
      const unsigned lane = channel + i;
      LaneWires& own = lanes_.emplace_back(numbered("lane", lane).c_str(), "ce_n", true);
      controller.ce_n[i](own.control);
      controller.dq[i](own.dq);
      SramChip& chip = chips_.emplace_back(numbered("chip", lane).c_str(),
                                           ChipCells(*socket.memory.cells, lane), bus.lanes);
      chip.ce_n(own.control);
      chip.oe_n(shared.oe_n);
      chip.we_n(shared.we_n);
      chip.a(shared.a);
      chip.dq(own.dq);
    }
  }
}

void SramSystem::suspend_pins() {
  for (SramController& controller : controllers_) controller.go_idle();
}

}  // namespace bytelane
