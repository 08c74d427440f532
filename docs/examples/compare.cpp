// The models with no files and no kernel: one misaligned load under three policies.

#include <bytelane/cpu/load_store_unit.hpp>
#include <bytelane/memory/parts.hpp>
#include <bytelane/memory/sdram_timing.hpp>
#include <iostream>
#include <systemc>

int sc_main(int /*argc*/, char* /*argv*/[]) {
  using namespace bytelane;
  const DramConfig dram = sdr_133().dram;
  const BusConfig bus;
  const std::uint64_t capacity = dram.lane_bytes() * bus.lanes;

  for (const Policy policy : {Policy::split, Policy::bytewise, Policy::trap}) {
    SparseStore cells(capacity);
    SdramTiming memory(dram, bus);
    LoadStoreUnit cpu({}, {}, policy, {bus, memory, cells}, capacity);
    AccessBytes bytes{};
    cpu.execute({.direction = Direction::load, .size = 4, .address = 1}, bytes);
    std::cout << name_of(policy) << ": " << cpu.now().count << " cycles, against "
              << cpu.baseline().now().count << " if aligned\n";
  }
  return 0;
}
