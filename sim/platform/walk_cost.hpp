#pragma once

#include "sim/config/setup.hpp"
#include "sim/layout/analysis.hpp"

namespace bytelane {

/// Times a walk with no SystemC, so that one process can time thousands.
WalkCost simulate_walk(const Walk& walk, const Setup& setup, Policy policy);

}  // namespace bytelane
