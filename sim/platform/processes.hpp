#pragma once

#include "sim/platform/run_result.hpp"

namespace bytelane {

std::size_t usable_cores();

/// Calls run(0) to run(count - 1), each in a process of its own, `jobs` at a time. A run that
/// throws or dies gets the status `error`.
std::vector<RunResult> run_in_processes(std::size_t count,
                                        const std::function<RunResult(std::size_t)>& run,
                                        std::size_t jobs = usable_cores());

}  // namespace bytelane
