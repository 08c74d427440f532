#include "sim/report/logs/access_log.hpp"

#include <fmt/compile.h>

#include "bytelane/cpu/lsu/fault_registers.hpp"

// A log has millions of lines and no text of the user's, so it is written without a JSON library.

namespace bytelane {
namespace {

using LogLine = fmt::basic_memory_buffer<char, 4096>;

void add(LogLine& line, std::string_view text) { line.append(text); }

/// Ends a list in which a comma follows each item.
void close_list(LogLine& line, char bracket) {
  if (line[line.size() - 1] == ',') line.resize(line.size() - 1);
  line.push_back(bracket);
}

void add_transaction(LogLine& line, const BusEvent& event, CpuState state) {
  fmt::format_to(fmt::appender(line), FMT_COMPILE(R"({{"address":"0x{:x}","size":{},"lanes":[)"),
                 event.address, event.size);
  for (unsigned lane = 0; lane < kMaxLanes; ++lane) {
    if (!has_lane(event.lanes, lane)) continue;
    line.push_back(static_cast<char>('0' + lane));
    line.push_back(',');
  }
  close_list(line, ']');
  if (event.use != BusUse::data)
    fmt::format_to(fmt::appender(line), FMT_COMPILE(R"(,"use":"{}")"), name_of(event.use));
  if (event.same_burst) add(line, R"(,"same_burst":true)");
  if (uses_handler_frame(state))
    fmt::format_to(fmt::appender(line), FMT_COMPILE(R"(,"handler":"{}")"), name_of(state));
  add(line, "},");
}

}  // namespace

void log_access(const AccessRecord& record, const CpuConfig& cpu, OutputFile& file) {
  const Access& access = record.access;
  LogLine line;
  const fmt::appender out(line);
  fmt::format_to(out, FMT_COMPILE(R"({{"op":"{}","address":"0x{:x}","size":{},)"),
                 name_of(access.direction), access.address, access.size);
  if (access.pc) fmt::format_to(out, FMT_COMPILE(R"("pc":"0x{:x}",)"), *access.pc);
  if (record.value) fmt::format_to(out, FMT_COMPILE(R"("value":"0x{:x}",)"), *record.value);
  fmt::format_to(out, FMT_COMPILE(R"("outcome":"{}","cycles":{},"transactions":[)"),
                 name_of(record.verdict.action), (record.end - record.start).count);
  for (const AccessRecord::Step& step : record.steps) {
    if (step.transaction) add_transaction(line, *step.transaction, step.state);
  }
  close_list(line, ']');
  if (is_interrupt(record.verdict.action)) {
    add(line, R"(,"registers":{)");
    for (const FaultRegister& reg : cpu.trap.registers) {
      fmt::format_to(out, FMT_COMPILE(R"("{}":"0x{:x}",)"), reg.name,
                     fault_value(cpu, reg, access));
    }
    close_list(line, '}');
  }
  add(line, "}\n");
  file.write({line.data(), line.size()});
}

void log_request(const ServedRequest& request, OutputFile& file) {
  LogLine line;
  fmt::format_to(
      fmt::appender(line),
      FMT_COMPILE(R"({{"op":"{}","address":"0x{:x}","size":{},"arrival":{},"cycles":{})"),
      name_of(request.direction), request.address, request.size, request.arrival.count,
      (request.done - request.arrival).count);
  if (!request.data.empty()) {
    add(line, R"(,"data":"0x)");
    line.resize(line.size() + 2 * request.data.size());
    // As in DRAMSys, the rightmost byte is the one at the lowest address.
    for (char* out = line.end(); const std::uint8_t byte : request.data) {
      *--out = "0123456789abcdef"[byte & 15];
      *--out = "0123456789abcdef"[byte >> 4];
    }
    line.push_back('"');
  }
  add(line, "}\n");
  file.write({line.data(), line.size()});
}

}  // namespace bytelane
