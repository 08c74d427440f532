#pragma once

#include "bytelane/cpu/hart/hart.hpp"
#include "sim/workload/program/program.hpp"

namespace bytelane {

inline constexpr Address kStackTop = 0x7FF0'0000;
inline constexpr std::uint64_t kStackBytes = std::uint64_t{8} << 20;

/// Places the segments, and a stack as Linux leaves it: the arguments, an empty environment and the
/// auxiliary vector.
ProgramFacts load_program(const Program& program, ProgramMemory& memory);

/// The first page after the program's data.
Address heap_start(const Executable& executable);

}  // namespace bytelane
