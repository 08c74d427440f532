#pragma once

#include "bytelane/board.hpp"
#include "sim/config/setup.hpp"
#include "sim/platform/run_result.hpp"
#include "sim/workload/program/program.hpp"

namespace bytelane {

/// From the CPU's thread: loads the program on the board, and runs it to its end.
RunResult run_program(const Program& program, const Setup& setup, Board& board);

}  // namespace bytelane
