#pragma once

#include "sim/platform/processes.hpp"
#include "sim/support/scratch_file.hpp"
#include "sim/workload/program/program.hpp"

namespace bytelane {

/// Passes a program's streams through. Its output goes to standard error if a report has taken
/// standard output.
Console own_console(bool standard_output_is_taken);

/// For one of several runs. All read the same input, of which `input_so_far` keeps what any has
/// asked for, and what they write is kept in `written`.
Console shared_console(const ScratchFile& input_so_far, ProgramOutput& written);

}  // namespace bytelane
