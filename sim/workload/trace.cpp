#include "sim/workload/trace.hpp"

#include <functional>

#include "bytelane/cpu/lsu/page_map.hpp"
#include "sim/support/error.hpp"
#include "sim/workload/dram_trace.hpp"
#include "sim/workload/lackey_trace.hpp"
#include "sim/workload/native_trace.hpp"

namespace bytelane {
namespace {

TraceFormat detect_format(LineReader& lines) {
  for (std::string_view line; lines.next(line);) {
    const std::size_t first = line.find_first_not_of(" \t");
    if (first == std::string_view::npos || line[first] == '#') continue;
    lines.put_back(line);
    return looks_like_lackey(line.substr(first))
               ? TraceFormat::lackey
               : dram_format_of(line.substr(first)).value_or(TraceFormat::native);
  }
  return TraceFormat::native;
}

/// Only the file's extension tells that a DRAMSys trace has relative times.
TraceFormat format_of(const Trace& trace, LineReader& lines) {
  if (trace.format) return *trace.format;
  const TraceFormat format = detect_format(lines);
  const std::string name = lower_case(trace.name);
  return format == TraceFormat::dramsys && (name.ends_with(".rstl") || name.ends_with(".rstl.gz"))
             ? TraceFormat::dramsys_relative
             : format;
}

/// Errors from `use` get the file's name and the line.
void read_trace(const Trace& trace, Reading reading,
                const std::function<void(LineReader&, TraceFormat)>& use) {
  std::optional<LineReader> lines;
  const auto refuse_here = [&](const std::exception& error) {
    const std::uint64_t line = lines ? lines->line_number() : 0;
    const std::string place = printable(trace.name) + (line == 0 ? "" : ':' + std::to_string(line));
    fail("{}{}", trace.name.empty() ? "" : place + ": ", error.what());
  };
  try {
    lines = trace.text ? LineReader::from_text(*trace.text, trace.lines_before)
                       : LineReader::from_file(trace.path, reading);
    use(*lines, format_of(trace, *lines));
  } catch (const UserError& error) {
    refuse_here(error);
  } catch (const AddressError& error) {
    refuse_here(error);
  }
}

}  // namespace

void inspect(Trace& trace) {
  try {
    read_trace(trace, Reading::preview, [&](LineReader&, TraceFormat format) {
      trace.holds_requests = format != TraceFormat::native && format != TraceFormat::lackey;
    });
  } catch (const UserError&) {
    // A file's own run meets the error again, and the other runs of a comparison go on.
    if (is_pipe(trace.path)) throw;
  }
}

void play_trace(const Trace& trace, TraceSink& sink) {
  read_trace(trace, Reading::whole, [&](LineReader& lines, TraceFormat format) {
    if (format == TraceFormat::lackey) return play_lackey(lines, trace.only, sink);
    if (!trace.only.ranges.empty()) fail("--only is for programs and lackey traces");
    format == TraceFormat::native ? play_native(lines, sink) : play_dram_trace(lines, format, sink);
  });
}

}  // namespace bytelane
