// A board wired by hand: a CPU, the bus, a controller and four byte-wide static RAM chips.
#include <bytelane/bus/address_bus.hpp>
#include <bytelane/cpu/cpu.hpp>
#include <bytelane/memory/sram/sram_chip.hpp>
#include <bytelane/memory/sram/sram_controller.hpp>
#include <deque>
#include <iostream>

int sc_main(int /*argc*/, char* /*argv*/[]) {
  using namespace bytelane;
  const BusConfig config;  // Four lanes.
  const std::uint64_t capacity = 1 << 16;
  SparseStore cells(capacity);
  SramTiming timing(/*wait_states=*/1);
  // The textbook CPU, with no cache. Until its pins start, it reaches the timing and the cells
  // directly.
  LoadStoreUnit unit({}, {}, Policy::split, {config, timing, cells}, capacity);

  Clock clock("clock", /*period_ns=*/10);
  BusWires wires("wires", config);
  Wire oe_n("oe_n", true);
  Wire we_n("we_n", true);
  Wires a("a", /*width=*/14);  // Each chip has a quarter of the bytes.

  Cpu cpu("cpu", unit);
  cpu.clock(clock);
  cpu.bus(wires);
  AddressBus bus("bus");
  bus.bind(wires);
  SramController controller("controller", timing, config, {.capacity = capacity});
  controller.clock(clock);
  controller.bus(wires, wires.selects[0]);
  controller.oe_n(oe_n);
  controller.we_n(we_n);
  controller.a(a);

  std::deque<LaneWires> lanes;
  std::deque<SramChip> chips;
  for (unsigned i = 0; i < config.lanes; ++i) {
    LaneWires& lane = lanes.emplace_back(sc_core::sc_gen_unique_name("lane"), "ce_n", true);
    controller.ce_n[i](lane.control);
    controller.dq[i](lane.dq);
    SramChip& chip =
        chips.emplace_back(sc_core::sc_gen_unique_name("chip"), ChipCells(cells, i), config.lanes);
    chip.ce_n(lane.control);
    chip.dq(lane.dq);
    chip.oe_n(oe_n);
    chip.we_n(we_n);
    chip.a(a);
  }

  cpu.run([&] {
    clock.start();
    cpu.start_pins();
    AccessBytes bytes{0x00, 0x11, 0x22, 0x33, 0x44, 0x55, 0x66, 0x77};
    unit.poke(0, std::span(bytes).first(8));
    unit.execute({.direction = Direction::load, .size = 4, .address = 1}, bytes);
    std::cout << "The word at 1 is 0x" << std::hex << value_of(bytes, 4, ByteOrder::little)
              << std::dec << ": " << unit.timeline().ledger.transactions << " transactions in "
              << unit.now().count << " cycles\n";
  });
  return 0;
}
