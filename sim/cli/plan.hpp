#pragma once

#include "sim/cli/inputs.hpp"
#include "sim/report/run.hpp"

namespace bytelane {

/// The one run of `run` or `explain`. The command line overrides the scenario.
Run plan_run(const std::shared_ptr<Scenario>& scenario, const Options& options);

/// A run for each input, machine, memory, point of the grid and policy, in that order.
std::vector<Run> plan_comparison(const Scenarios& scenarios, const Options& options);

}  // namespace bytelane
