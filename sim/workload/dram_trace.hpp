#pragma once

#include <optional>

#include "sim/workload/line_reader.hpp"
#include "sim/workload/trace.hpp"

namespace bytelane {

/// The format of another DRAM simulator that a record is in, if any.
std::optional<TraceFormat> dram_format_of(std::string_view first_record);

void play_dram_trace(LineReader& lines, TraceFormat format, TraceSink& sink);

}  // namespace bytelane
