#include <algorithm>
#include <map>
#include <set>

#include "sim/cli/consoles.hpp"
#include "sim/cli/outputs.hpp"
#include "sim/cli/plan.hpp"
#include "sim/platform/processes.hpp"
#include "sim/report/comparison_text.hpp"
#include "sim/report/json.hpp"
#include "sim/workload/line_reader.hpp"

namespace bytelane {
namespace {

namespace fs = std::filesystem;

/// out.vcd becomes out.split.vcd.
std::optional<std::string> path_for_run(const std::optional<std::string>& path,
                                        const std::string& tag) {
  std::error_code ignored;
  if (!path || path->empty() || *path == "/dev/null") return path;
  if (*path == kStandardStream || path->starts_with("/dev/std") || fs::is_other(*path, ignored)) {
    fail("each run writes a log or waveform of its own; name a file, not {}", quote(*path));
  }
  return fs::path(*path).replace_extension(tag + fs::path(*path).extension().string());
}

std::vector<Recordings> recordings_for(std::span<const Run> runs, const Options& options) {
  if (runs.size() == 1) return {Recordings(options)};
  const Axes axes = Axes::of(runs);
  std::vector<Recordings> recordings;
  std::map<std::string, unsigned> uses;
  for (const Run& run : runs) {
    std::string tag = axes.name(run);
    std::ranges::replace_if(
        tag,
        [](char letter) { return std::string_view(" /|").find(letter) != std::string_view::npos; },
        '_');
    if (const unsigned use = ++uses[tag]; use > 1) tag += fmt::format("~{}", use);
    tag.insert(0, 1, '.');
    for (auto* path : recordings.emplace_back(options).paths()) *path = path_for_run(*path, tag);
  }
  return recordings;
}

/// A pipe can be read only once, so the runs read a copy.
std::map<std::string, ScratchFile> spool_pipes(const Scenarios& scenarios) {
  std::map<std::string, ScratchFile> copies;
  for (const auto& scenario : scenarios) {
    std::optional<Trace>& trace = scenario->trace;
    if (!trace || trace->text) continue;
    std::error_code ignored;
    if (trace->path != kStandardInput && !fs::is_fifo(trace->path, ignored)) continue;
    if (!copies.contains(trace->path)) copies.emplace(trace->path, spool(trace->path));
    trace->path = copies.at(trace->path).path();
  }
  return copies;
}

/// Shows that of the scenario's finished run with fewest traps, and flags each that differs from
/// it.
void show_output_once(std::span<Run> runs, const Scenario& scenario, const Console& console) {
  std::vector<RunResult*> results;
  for (Run& run : runs) {
    if (run.scenario.get() == &scenario && run.result.program) results.push_back(&run.result);
  }
  if (results.empty()) return;
  const auto unfinished = [](const RunResult* r) {
    return r->status != Status::ok || r->program->was_cut_short();
  };
  const RunResult& shown = *std::ranges::min(
      results, {}, [&](const RunResult* r) { return std::pair(unfinished(r), r->ledger.traps); });
  for (RunResult* result : results) {
    result->output_differs =
        !unfinished(result) &&
        (result->output != shown.output || result->program->exit_code != shown.program->exit_code);
  }
  console.write(1, shown.output.out);
  console.write(2, shown.output.err);
}

/// True if a run failed.
bool report_errors(std::span<const Run> runs) {
  std::set<std::string_view> printed;
  for (const Run& run : runs) {
    if (run.result.status == Status::error && printed.insert(run.result.error).second)
      print_error(run.result.error);
  }
  return !printed.empty();
}

}  // namespace

ExitStatus compare_command(const Options& options) {
  const Scenarios scenarios = load_inputs(options);
  const auto spooled = spool_pipes(scenarios);
  std::vector<Run> runs = plan_comparison(scenarios, options);
  const std::vector<Recordings> recordings = recordings_for(runs, options);
  Reports reports(options, runs, recordings);

  const ScratchFile input_so_far;
  std::vector<RunResult> results = run_in_processes(runs.size(), [&](std::size_t i) {
    ProgramOutput written;
    if (runs[i].spec.program) runs[i].spec.program->console = shared_console(input_so_far, written);
    RunResult result = simulate_and_record(runs[i].spec, recordings[i]);
    result.output = std::move(written);
    return result;
  });
  for (std::size_t i = 0; i < runs.size(); ++i) runs[i].result = std::move(results[i]);
  for (const auto& scenario : scenarios)
    show_output_once(runs, *scenario, own_console(!reports.shows_text()));

  // A run that a fault stopped short of a bad line is no reason for a report.
  const bool failed = report_errors(runs);
  if (!failed ||
      std::ranges::count(runs, Status::ok, [](const Run& run) { return run.result.status; }) > 0) {
    reports.write({.text = [&] { return comparison_text(runs); },
                   .json = [&] { return comparison_json(runs); }});
  }
  if (failed) return ExitStatus::bad_input;
  const bool program_failed =
      std::ranges::any_of(runs, [](const Run& run) { return run.result.program_failed(); });
  return report_missed_expectations(runs) || program_failed ? ExitStatus::expectation_failed
                                                            : ExitStatus::done;
}

}  // namespace bytelane
