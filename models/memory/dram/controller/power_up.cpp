#include "bytelane/memory/dram/controller/power_up.hpp"

#include <cmath>
#include <utility>

#include "bytelane/memory/dram/chip/mode_registers.hpp"

namespace bytelane {

std::vector<Command> power_up_commands(const Timing& timing) {
  constexpr EnumArray<Standard, int> kDllLockClocks{0, 512, 768};
  std::vector<Command> commands;
  BusCycle now;
  const auto add = [&](Command command, int clocks) {
    command.cycle = std::exchange(now, now + BusCycle{clocks});
    commands.push_back(command);
  };
  if (!timing.is_ddr()) {
    add({{}, CommandType::precharge, true}, timing.tRP);
    add({{}, CommandType::refresh}, timing.tRFC);
    add({{}, CommandType::refresh}, timing.tRFC);
  }
  for (const Command& command : mode_commands(timing)) add(command, timing.tMRD);
  now += BusCycle{kDllLockClocks[timing.standard]};
  for (Command& command : commands) command.cycle = command.cycle - now;
  return commands;
}

BusCycle power_up_start(const MemoryConfig& memory) {
  const double stable_clock_ns = memory.dram.timing.is_ddr() ? 10 : 100'000;
  return power_up_commands(memory.dram.timing).front().cycle -
         BusCycle{1 + std::lround(std::ceil(stable_clock_ns / memory.clock_ns))};
}

}  // namespace bytelane
