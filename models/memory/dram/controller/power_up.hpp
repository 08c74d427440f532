#pragma once

#include "bytelane/memory/dram/command.hpp"
#include "bytelane/memory/memory_config.hpp"

namespace bytelane {

/// An SDRAM's initialisation, in negative cycles so that the chips are ready at cycle 0. SDR needs
/// PRECHARGE, two REFRESH and LOAD MODE; DDR its mode registers and time for its DLL to lock.
std::vector<Command> power_up_commands(const Timing& timing);

/// On SDR, 100 microseconds before those. DDR's reset is left out.
BusCycle power_up_start(const MemoryConfig& memory);

}  // namespace bytelane
