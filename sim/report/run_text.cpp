#include "sim/report/run_text.hpp"

#include "sim/report/dram_text.hpp"
#include "sim/report/hot_spot_text.hpp"
#include "sim/report/notes.hpp"
#include "sim/report/program_text.hpp"
#include "sim/report/table.hpp"
#include "sim/report/text.hpp"

namespace bytelane {
namespace {

constexpr std::size_t kBarWidth = 30;

std::string heading(const Run& run) {
  return paragraph(
             fmt::format("{} on {}, policy {}{}", run.scenario->name, describe(run.setup()),
                         name_of(run.spec.policy),
                         run.result.what_if ? " (a what-if: the real core cannot do this)" : "")) +
         paragraph(run.scenario->description);
}

std::string summary(const Run& run) {
  const RunResult& r = run.result;
  Table table("<><", "  ");
  const auto add = [&](const std::string& name, auto count, const std::string& remark) {
    table.add({name, std::to_string(count), remark});
  };
  const std::optional<double> ratio = r.ratio();
  add("cycles", r.ledger.now().count,
      ratio     ? fmt::format("{:.2f}x the aligned baseline of {}", *ratio, r.baseline.now().count)
      : r.fault ? "until the fault"
                : "");
  if (run.walk)
    add("bytes", run.walk->stride * run.walk->count,
        fmt::format("{} of {}", counted(run.walk->count, "struct"), run.walk->stride));
  if (r.program) add("instructions", r.program->instructions, "");
  add("accesses", r.counters.accesses,
      fmt::format("{} misaligned, {}", r.counters.misaligned, counted(r.ledger.traps, "trap")));
  if (run.setup().cache.on()) {
    add("cache look-ups", r.cache.look_ups,
        counted(r.cache.misses, "miss", "misses") + ", " +
            counted(r.cache.write_backs, "write-back"));
  }
  add("transactions", r.ledger.transactions,
      ratio ? fmt::format("{} if aligned", r.baseline.transactions) : "");

  const MemoryCounters& m = r.memory;
  const char* const chips = run.setup().memory.kind == MemoryKind::sram ? "SRAM" : "DRAM";
  add(fmt::format("{} accesses", chips), m.reads + m.writes,
      counted(m.reads, "read") + ", " + counted(m.writes, "write"));
  for (Cells& row : r.energy ? dram_rows(run) : std::vector<Cells>{}) table.add(std::move(row));
  return table.text();
}

std::string breakdown(const Run& run) {
  const Ledger& time = run.result.ledger;
  if (time.now().count == 0) return "";
  Table table("<>><", "  ");
  for (const Cost cost : all_of<Cost>()) {
    const std::int64_t cycles = time.costs()[cost].count;
    const double share = static_cast<double>(cycles) / static_cast<double>(time.now().count);
    table.add({cost_label(cost, run.setup()), std::to_string(cycles),
               fmt::format("{:.1f}%", 100 * share), bar(share, kBarWidth)});
  }
  return "Where the cycles went\n" + table.text();
}

std::string unchecked_note(const Run& run) {
  if (run.as_written || run.scenario->expectations[run.spec.policy].empty()) return "";
  return "The scenario's [expect] was not checked: it is for its own machine, memory and "
         "settings.\n";
}

}  // namespace

std::string run_text(const Run& run) {
  if (run.result.requests) {
    return join_sections({paragraph(run.scenario->name + " on " + describe_dram(run.setup())) +
                              paragraph(run.scenario->description),
                          request_text(run), wrap_note(run), unchecked_note(run),
                          paragraph(run.scenario->lesson)});
  }
  const Run* const only = &run;
  return join_sections({heading(run), summary(run), breakdown(run), hot_spot_text({&only, 1}),
                        pins_note(run), trap_note(run), fault_note(run), wrong_data_note(run),
                        missed_value_note(run), handler_note(run), strict_build_note(run),
                        ending_note(run), unchecked_note(run), paragraph(run.scenario->lesson)});
}

}  // namespace bytelane
