#pragma once

#include <functional>

#include "bytelane/cpu/hart/code_ranges.hpp"
#include "sim/workload/line_reader.hpp"
#include "sim/workload/trace.hpp"

namespace bytelane {

bool looks_like_lackey(std::string_view first_record);

/// Plays the output of valgrind --tool=lackey --trace-mem=yes.
void play_lackey(LineReader& lines, const CodeRanges& only, TraceSink& sink);

/// Calls visit(pc, size) for each instruction until that returns false. It also ends at a line that
/// is not lackey's, and leaves the complaint to whoever plays the trace.
void preview_lackey(const Trace& trace, const std::function<bool(Address, std::uint64_t)>& visit);

}  // namespace bytelane
