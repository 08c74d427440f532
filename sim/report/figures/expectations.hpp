#pragma once

#include "sim/report/run.hpp"

namespace bytelane {

/// Refuses an expectation of the run's scenario that names no figure and no fault register.
void check_expectation_keys(const Run& run);

/// A message for each of the scenario's expectations that the run missed.
std::vector<std::string> missed_expectations(const Run& run);

}  // namespace bytelane
