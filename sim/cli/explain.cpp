#include <fmt/format.h>

#include "sim/cli/one_access.hpp"
#include "sim/cli/outputs.hpp"
#include "sim/cli/plan.hpp"
#include "sim/config/crash_dump.hpp"
#include "sim/report/data/csv.hpp"
#include "sim/report/data/json.hpp"
#include "sim/report/explain/explanation.hpp"
#include "sim/report/html/run_page.hpp"
#include "sim/report/text/caveats.hpp"

namespace bytelane {
namespace {

/// Takes the one access of a trace line, and refuses any other record.
class OneAccess final : public TraceSink {
 public:
  TraceAccess record;

  std::uint64_t access(TraceAccess& found) override {
    if (record.line != 0) refuse();
    record = found;
    return 0;
  }
  void idle(std::uint64_t /*cycles*/) override { refuse(); }
  void init(Address /*address*/, std::span<const std::uint8_t> /*bytes*/) override { refuse(); }
  void region(const Region& /*region*/) override { refuse(); }
  void request(const TraceRequest& /*record*/) override { refuse(); }

 private:
  [[noreturn]] static void refuse() {
    fail("explain takes one load or store, as in: bytelane explain load 0x1 4");
  }
};

Reconstruction read_access(const std::vector<std::string>& words, const Setup& setup) {
  const std::string line = fmt::to_string(fmt::join(words, " "));
  if (line.find_first_of("=:") < line.find_first_of(" \t,;")) return read_crash_dump(line, setup);
  OneAccess sink;
  play_trace({.name = "", .text = line, .format = TraceFormat::native}, sink);
  Reconstruction found{sink.record, ""};
  if (!found.record.has_class && found.record.access.size > setup.cpu.word) {
    found.remarks =
        fmt::format("It is wider than a register and names no class, so {} gives it the class {}.",
                    setup.machine_name, name_of(setup.cpu.wide_class));
  }
  return found;
}

}  // namespace

ExitStatus explain_command(const Options& options) {
  const auto scenario = std::make_shared<Scenario>();
  scenario->settings.set({"cache.size", {"0"}});  // The cache would hide the bus.
  Run run = plan_run(scenario, options);
  if (run.setup().pattern || run.setup().walk)
    fail("explain takes one access, and no pattern or walk");
  const Reconstruction found = read_access(options.arguments, run.setup());
  if (found.needs_fault_policy && options.policies.empty()) run.spec.policy = Policy::fault;
  if (!found.remarks.empty()) run.notes.push_back({std::string(kAssumedAccess), found.remarks});
  const Recordings recordings(options);
  const std::span runs(&run, 1);
  Reports reports(options, runs, {&recordings, 1});
  const std::vector<AccessPanel> panels =
      reports.wants_page() ? std::vector{access_panel(run, found)} : std::vector<AccessPanel>{};

  const Explanation seen = watch_access(run, found, recordings);
  reports.write({.text = [&] { return explanation_text(run, seen); },
                 .json = [&] { return run_json(run); },
                 .csv = [&] { return runs_csv(runs, runs); },
                 .page = [&] { return explanation_page(run, seen, panels.front()); }});
  return ExitStatus::done;
}

}  // namespace bytelane
