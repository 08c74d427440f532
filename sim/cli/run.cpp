#include "sim/cli/consoles.hpp"
#include "sim/cli/outputs.hpp"
#include "sim/cli/plan.hpp"
#include "sim/report/json.hpp"
#include "sim/report/notes.hpp"
#include "sim/report/program_text.hpp"
#include "sim/report/run_text.hpp"

namespace bytelane {

ExitStatus run_command(const Options& options) {
  Run run = plan_run(load_inputs(options).front(), options);
  const Recordings recordings(options);
  Reports reports(options, {&run, 1}, {&recordings, 1});
  if (run.spec.program) run.spec.program->console = own_console(!reports.shows_text());
  run.result = simulate_and_record(run.spec, recordings);
  reports.write({.text = [&] { return run_text(run); }, .json = [&] { return run_json(run); }});

  // With no text report, the exit status would otherwise come with no reason.
  if (!reports.shows_text())
    std::fputs((fault_note(run) + missed_value_note(run) +
                (run.result.status == Status::crashed ? ending_note(run) : ""))
                   .c_str(),
               stderr);
  if (report_missed_expectations({&run, 1})) return ExitStatus::expectation_failed;
  if (run.result.fault) return ExitStatus::alignment_fault;
  return run.result.missed_values > 0 || run.result.program_failed()
             ? ExitStatus::expectation_failed
             : ExitStatus::done;
}

}  // namespace bytelane
