#pragma once

#include "sim/report/run.hpp"

namespace bytelane {

std::string extra_cycles_at(Address pc, const Run& run);

/// The costliest PCs of the first run, with a column of extra cycles for each run.
std::string hot_spot_text(std::span<const Run* const> runs);

}  // namespace bytelane
