#pragma once

#include "sim/platform/run_result.hpp"
#include "sim/platform/run_spec.hpp"
#include "sim/platform/watchers.hpp"

namespace bytelane {

/// SystemC elaborates once, so a process can call this only once.
RunResult simulate(const RunSpec& spec, const Watchers& watchers);

}  // namespace bytelane
