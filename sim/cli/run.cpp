#include "sim/cli/consoles.hpp"
#include "sim/cli/one_access.hpp"
#include "sim/cli/outputs.hpp"
#include "sim/cli/plan.hpp"
#include "sim/platform/processes.hpp"
#include "sim/report/data/csv.hpp"
#include "sim/report/data/json.hpp"
#include "sim/report/html/run_page.hpp"
#include "sim/report/text/caveats.hpp"
#include "sim/report/text/run_text.hpp"

namespace bytelane {

ExitStatus run_command(const Options& options) {
  Run run = plan_run(load_inputs(options).front(), options);
  const Recordings recordings(options);
  Reports reports(options, {&run, 1}, {&recordings, 1});
  if (run.spec.program) run.spec.program->console = own_console(!reports.shows_text());
  // A page replays an access, for which this process must not have built a board yet.
  const auto simulate_run = [&](std::size_t) { return simulate_and_record(run.spec, recordings); };
  run.result = reports.wants_page() ? run_in_processes(1, simulate_run).front() : simulate_run(0);
  if (run.result.status == Status::error) fail("{}", run.result.error);
  const std::span runs(&run, 1);
  reports.write({.text = [&] { return run_text(run); },
                 .json = [&] { return run_json(run); },
                 .csv = [&] { return runs_csv(runs, runs); },
                 .page = [&] { return comparison_page(runs, access_panels(runs)); }});

  // With no text report, the exit status would otherwise come with no reason.
  for (const Caveat& caveat : caveats_of(run)) {
    if (!reports.shows_text() && caveat.severity == Severity::failure)
      std::fputs(caveat.paragraphs().c_str(), stderr);
  }
  if (report_missed_expectations({&run, 1})) return ExitStatus::failed;
  if (run.result.fault) return ExitStatus::alignment_fault;
  return run.result.missed_values > 0 || run.result.program_failed() ? ExitStatus::failed
                                                                     : ExitStatus::done;
}

}  // namespace bytelane
