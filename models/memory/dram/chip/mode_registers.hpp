#pragma once

#include <span>
#include <vector>

#include "bytelane/memory/dram/command.hpp"
#include "bytelane/memory/dram/timing.hpp"

namespace bytelane {

/// What a mode register can be set to, in the order of its codes. 0 stands for a reserved code.
std::span<const int> cas_latencies(Standard standard);
std::span<const int> write_latencies(Standard standard);

/// The LOAD MODE commands that set a chip up for this timing, in the datasheet's order.
std::vector<Command> mode_commands(const Timing& timing);

/// Applies one to a chip's latencies and burst. False for a reserved value, and for a mode that is
/// not modelled: full-page bursts, single writes, burst chop and additive latency.
bool load_mode(const Command& command, Timing& timing, bool& interleaved);

}  // namespace bytelane
