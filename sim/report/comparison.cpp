#include "sim/report/comparison.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "sim/report/dram_text.hpp"
#include "sim/report/notes.hpp"
#include "sim/report/program_text.hpp"

namespace bytelane {
namespace {

std::string output_note(const Run& run) {
  return run.result.output_differs
             ? "The program's output or exit code differs from that shown above.\n"
             : "";
}

std::string flaw_of(const Totals& totals) {
  if (totals.status != Status::ok)
    return totals.status == Status::fault     ? "stopped"
           : totals.status == Status::crashed ? "crashed"
                                              : "error";
  if (totals.counters.corrupted != 0) return "wrong data";
  return totals.sound() ? "" : totals.output_differs ? "differs" : "expect=";
}

}  // namespace

double nanoseconds(const Totals& totals, const Setup& setup) {
  return static_cast<double>(totals.ledger.now().count) * setup.memory.clock_ns /
         setup.cpu.clock_multiple;
}

Comparison::Comparison(std::span<const Run> all_runs) : runs(all_runs), axes(runs.front().axes) {
  for (const Run& run : runs) {
    one_setup_ = one_setup_ && run.spec.setup == runs.front().spec.setup && run.varied.empty();
    of_requests = of_requests || run.result.requests;
    if (run.result.sound()) sound_.push_back(&run);
  }
  of_requests = of_requests && std::ranges::all_of(runs, [](const Run& run) {
                  return run.result.requests || run.result.status == Status::error;
                });
  const auto same_clock = [&](const Run& run) {
    return run.setup().memory.clock_ns == runs.front().setup().memory.clock_ns &&
           run.setup().cpu.clock_multiple == runs.front().setup().cpu.clock_multiple;
  };
  if (!std::ranges::all_of(runs, same_clock)) bars_show = Measure::time;
  if (!of_requests && (axes.input || axes.machine)) bars_show = Measure::ratio;
  std::ranges::stable_sort(sound_, {},
                           [](const Run* run) { return nanoseconds(run->result, run->setup()); });

  if (const Run* run = baseline_run()) {
    Row& row = rows.emplace_back(Row{{"(aligned)"}, {}});
    row.totals.ledger = row.totals.baseline = run->result.baseline;
    row.length = measure(row.totals, run->setup());
  }
  for (const Run& run : runs) {
    Row& row = rows.emplace_back(Row{{},
                                     run.result,
                                     &run,
                                     run.result.sound() ? measure(run.result, run.setup()) : 0,
                                     flaw_of(run.result)});
    for (const Axes::Label& label : axes.labels(run)) row.labels.push_back(label.value);
    if (run.result.what_if) row.labels.back() += '*';
  }
  const double longest = std::ranges::max_element(rows, {}, &Row::length)->length;
  for (Row& row : rows) row.length = longest > 0 ? row.length / longest : 0;
}

double Comparison::measure(const Totals& totals, const Setup& setup) const {
  return bars_show == Measure::ratio ? totals.ratio().value_or(0) : nanoseconds(totals, setup);
}

std::string Comparison::title() const {
  const Run& first = runs.front();
  std::string text = axes.input ? "Comparison" : first.scenario->name;
  const auto hardware = [&](const Run& run) {
    return of_requests ? describe_dram(run.setup()) : describe(run.setup());
  };
  if (std::ranges::all_of(runs, [&](const Run& run) { return hardware(run) == hardware(first); })) {
    text += " on " + hardware(first);
  } else if (!(of_requests ? axes.memory : axes.machine)) {
    text += " on " + (of_requests ? first.setup().memory_name : first.setup().machine_name);
  }
  return axes.policy || of_requests
             ? text
             : fmt::format("{}, policy {}", text, name_of(first.spec.policy));
}

std::string Comparison::counts() const {
  const Run* const run = baseline_run();
  if (run == nullptr) return "";
  return fmt::format("{}, {} misaligned.",
                     counted(run->result.counters.accesses, "access", "accesses"),
                     run->result.counters.misaligned);
}

/// A run whose aligned baseline is that of all, if they differ only in policy.
const Run* Comparison::baseline_run() const {
  const auto finished =
      std::ranges::find_if(runs, [](const Run& run) { return run.result.has_baseline(); });
  return one_setup_ && !of_requests && !work_differs() && finished != runs.end() ? &*finished
                                                                                 : nullptr;
}

/// Whether the program's runs did different work, so that their cycles cannot be ranked.
bool Comparison::work_differs() const {
  return std::ranges::any_of(runs, [&](const Run& run) {
    const std::optional<ProgramTotals>& program = run.result.program;
    return program &&
           (run.result.output_differs || program->was_cut_short() ||
            (run.result.sound() &&
             program->last_pc != sound_.front()->result.program.value_or(*program).last_pc));
  });
}

bool Comparison::walks_differ() const {
  return !one_setup_ &&
         std::ranges::any_of(runs, [](const Run& run) { return run.walk != nullptr; });
}

std::string Comparison::verdict() const {
  if (one_setup_ && work_differs())
    return "The runs are not ranked: they were cut short, or ended or printed differently.";
  if (const Run* run = baseline_run(); run != nullptr && run->result.counters.misaligned == 0 &&
                                       !run->spec.program && axes.policy &&
                                       run->result.ledger.traps == 0) {
    return "No access is misaligned, so the policy makes no difference.";
  }
  if (axes.input || axes.machine || work_differs() || sound_.size() < 2) return "";
  const RunResult& best = sound_.front()->result;
  if (of_requests && std::ranges::any_of(sound_, [&](const Run* run) {
        return run->result.memory.bytes != best.memory.bytes;
      })) {
    return "The runs are not ranked: a request with no length is one burst, so they moved "
           "different amounts of data. Set dram.request_size to give them the same work.";
  }
  if (bars_show == Measure::time && (!of_requests || best.requests->is_timed)) {
    return of_requests ? "The runs are not ranked: the trace's times count clocks, so a faster "
                         "clock also plays it faster."
                       : "The runs are not ranked: the CPU's clock is cpu.clock_multiple times the "
                         "memory's, so it differs too.";
  }
  constexpr std::size_t kMostNamed = 8;
  std::vector<std::string> cheapest;
  for (const Run* run : sound_) {
    if (nanoseconds(run->result, run->setup()) !=
        nanoseconds(sound_.front()->result, sound_.front()->setup()))
      break;
    cheapest.push_back(cheapest.size() == kMostNamed
                           ? "and more"
                           : axes.name(*run) + (run->result.what_if ? "*" : ""));
    if (cheapest.size() > kMostNamed) break;
  }
  return fmt::format("{}: {}.", of_requests ? "Fastest" : "Cheapest with the right data",
                     fmt::join(cheapest, ", "));
}

std::vector<const Run*> Comparison::runs_for_hot_spots() const {
  if (one_setup_ || sound_.empty()) return {sound_.rbegin(), sound_.rend()};
  return {*std::ranges::max_element(sound_.rbegin(), sound_.rend(), {},
                                    [](const Run* run) { return run->result.ratio(); })};
}

std::vector<std::pair<std::string, std::string>> Comparison::notes() const {
  std::vector<std::pair<std::string, std::string>> found;
  for (const auto note_of :
       {pins_note, fault_note, wrong_data_note, missed_value_note, handler_note, strict_build_note,
        ending_note, output_note, wrap_note}) {
    for (const Run& run : runs) {
      const std::string note = note_of(run);
      if (note.empty() || (note_of == missed_value_note && run.result.first_corrupted)) continue;
      const auto same = std::ranges::find(found, note, &decltype(found)::value_type::second);
      same == found.end() ? static_cast<void>(found.emplace_back(axes.name(run), note))
                          : static_cast<void>(same->first += ", " + axes.name(run));
    }
  }
  return found;
}

}  // namespace bytelane
