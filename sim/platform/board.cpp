#include "sim/platform/board.hpp"

#include "bytelane/memory/dram/controller/power_up.hpp"
#include "bytelane/memory/dram/sdram_system.hpp"
#include "bytelane/memory/sram/sram_system.hpp"

namespace bytelane {
namespace {

BusCycle first_cycle(const MemoryConfig& memory) {
  return memory.kind == MemoryKind::dram && memory.dram.power_up ? power_up_start(memory)
                                                                 : BusCycle{};
}

std::unique_ptr<MemorySystem> make_memory(const MemoryConfig& memory,
                                          const MemorySystem::Wiring& wiring) {
  if (memory.kind == MemoryKind::sram)
    return std::make_unique<SramSystem>("sram", memory.sram, wiring);
  return std::make_unique<SdramSystem>("dram", memory, wiring);
}

}  // namespace

Board::Board(const sc_core::sc_module_name& name, const Setup& setup, Policy policy,
             Engine first_engine)
    : sc_module(name),
      first_engine_(first_engine),
      bus_config_(setup.bus_for(policy)),
      capacity_(setup.capacity()),
      ratio_(setup.cpu.clock_multiple),
      store_(capacity_),
      clock_("clock", setup.memory.clock_ns, ratio_, first_cycle(setup.memory)),
      bus_("bus", bus_config_, std::max<unsigned>(32, std::bit_width(capacity_ - 1)), clock_),
      memory_(make_memory(setup.memory, {bus_config_, bus_, clock_, store_})),
      unit_(setup.cpu, setup.cache, policy, {bus_config_, memory_->timing(), store_}, capacity_),
      cpu_("cpu", unit_, clock_) {}

void Board::run(const std::function<void()>& program) {
  cpu_.run([&] {
    if (first_engine_ == Engine::pin) start_pins();
    program();
    // Two more edges, so that a waveform shows the last values.
    clock_.wait_until(ratio_.next_edge(unit_.now()) + BusCycle{2});
  });
}

void Board::switch_to(Engine engine) {
  if (engine == engine_) return;
  if (engine == Engine::pin) {
    clock_.wait_until(bus_cycle());
    start_pins();
  } else {
    cpu_.signals.wait_until(unit_.now());
    stop_pins();
  }
}

void Board::start_pins() {
  engine_ = Engine::pin;
  clock_.start();
  memory_->resume_pins(clock_.cycle());
  unit_.path().bus.use_wires(&bus_);
  unit_.path().observers.add(cpu_.signals);
  sc_core::wait(clock_.clk.posedge_event());
  clock_.wait_until(unit_.now());  // Through the power-up, if there is one.
}

void Board::stop_pins() {
  engine_ = Engine::fast;
  sc_core::wait(sc_core::SC_ZERO_TIME);  // The other modules finish this edge.
  clock_.stop();
  memory_->suspend_pins();
  unit_.path().bus.use_wires(nullptr);
  unit_.path().observers.remove(cpu_.signals);
  sc_core::wait(sc_core::SC_ZERO_TIME);
}

void Board::list_signals(SignalCatalog& catalog) {
  catalog.open_scope(basename());
  cpu_.signals.list_signals(catalog);
  bus_.list_signals(catalog);
  memory_->list_signals(catalog);
  catalog.close_scope();
}

}  // namespace bytelane
