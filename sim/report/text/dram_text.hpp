#pragma once

#include "sim/report/run.hpp"
#include "sim/report/text.hpp"

namespace bytelane {

/// Rows of a name, a figure and a remark on the chips' work, for the summary of any run on DRAM.
std::vector<Cells> dram_rows(const Run& run);
/// A heading, and rows for reads and for writes: in clocks and in nanoseconds, and for a trace with
/// times also from those.
std::vector<Cells> latency_rows(const Run& run);

/// The body of the report on a DRAM trace.
std::string request_text(const Run& run);

/// The request size and the time base of a DRAM trace, in sentences. Empty for any other run.
std::string describe_requests(const Run& run);
/// The memory's name, and "(4 lanes, 1 rank, fr-fcfs, open page, row|bank|column)".
std::string describe_dram(const Setup& setup);
/// The caveats on a run's DRAM figures.
std::vector<Note> dram_notes(const Run& run);

}  // namespace bytelane
