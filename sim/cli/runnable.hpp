#pragma once

#include "sim/cli/commands.hpp"
#include "sim/report/run.hpp"

namespace bytelane {

/// Refuses a program on a machine or under a policy that cannot run it.
void check_runnable(const Run& run);

/// Drops the runs that cannot run, if `all` or a default asked for them. One that the user named is
/// refused.
void drop_unrunnable(std::vector<Run>& runs, const Options& options);

}  // namespace bytelane
