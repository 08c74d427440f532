#include "sim/cli/outputs.hpp"

#include <set>

#include "sim/report/access_log.hpp"
#include "sim/report/command_log.hpp"
#include "sim/report/csv.hpp"
#include "sim/report/expectations.hpp"
#include "sim/report/vcd_writer.hpp"
#include "sim/support/interrupt.hpp"

namespace bytelane {
namespace {

namespace fs = std::filesystem;

void check_outputs(const std::vector<std::string>& outputs, std::span<const Run> runs) {
  std::set<fs::path> inputs;
  for (const Run& run : runs) {
    inputs.insert(run.scenario->files.begin(), run.scenario->files.end());
    inputs.insert(run.setup().files.begin(), run.setup().files.end());
    if (run.walk) inputs.insert(run.walk->files.begin(), run.walk->files.end());
  }
  std::set<fs::path> taken;
  std::error_code ignored;
  for (const std::string& output : outputs) {
    if (output.empty()) fail("an output has an empty name; name a file, or - for standard output");
    const bool is_standard = output == kStandardStream;
    const fs::file_status status = fs::status(output, ignored);
    if (!is_standard && fs::is_character_file(status)) continue;
    if (!taken
             .insert(is_standard ? fs::path(output)
                                 : fs::weakly_canonical(fs::absolute(output), ignored))
             .second) {
      fail("two outputs would go to {}; give each a file of its own",
           is_standard ? "standard output" : quote(output));
    }
    if (is_standard || !fs::is_regular_file(status)) continue;
    for (const fs::path& input : inputs) {
      if (fs::equivalent(input, output, ignored))
        fail("{} is an input; write the output to another file", quote(output));
    }
  }
}

bool is_of_program(const Run& run) { return run.spec.program.has_value(); }

void write_whole(std::optional<OutputFile>& file, const Reports::Writer& writer) {
  if (!file) return;
  file->write(writer());
  file->commit();
}

}  // namespace

RunResult simulate_and_record(const RunSpec& spec, const Recordings& recordings,
                              Watchers watchers) {
  const CpuConfig& cpu = spec.setup->cpu;
  std::optional<OutputFile> log_file;
  std::optional<AccessRecorder> recorder;
  if (recordings.log) {
    OutputFile& file = log_file.emplace(*recordings.log);
    watchers.cpu.push_back(&recorder.emplace(
        cpu.byte_order, [&](const AccessRecord& record) { log_access(record, cpu, file); }));
    watchers.requests = [&](const ServedRequest& request) { log_request(request, file); };
  }
  std::optional<OutputFile> command_file;
  std::optional<CommandLog> commands;
  if (recordings.commands)
    watchers.commands.push_back(
        &commands.emplace(spec.setup->memory.dram, command_file.emplace(*recordings.commands)));
  std::optional<OutputFile> vcd_file;
  std::optional<VcdWriter> vcd;
  if (recordings.vcd) watchers.signals = &vcd.emplace(vcd_file.emplace(*recordings.vcd));

  RunResult result = simulate(spec, watchers);
  if (vcd) vcd->finish();
  for (auto* file : {&vcd_file, &log_file, &command_file}) {
    if (*file) (*file)->commit();
  }
  return result;
}

Reports::Reports(const Options& options, std::span<const Run> runs,
                 std::span<const Recordings> recordings)
    : runs_(runs) {
  std::vector<std::string> outputs;
  const auto note = [&](const std::optional<std::string>& path) {
    if (path) outputs.push_back(*path);
    show_text_ = show_text_ && path != kStandardStream;
  };
  note(options.json);
  note(options.csv);
  for (Recordings of_run : recordings) {
    for (const auto* path : of_run.paths()) note(*path);
  }
  check_outputs(outputs, runs);
  if (std::ranges::any_of(runs, is_of_program)) catch_interrupt();
  if (options.json) json_.emplace(*options.json);
  if (options.csv) csv_.emplace(*options.csv);
}

void Reports::write(const Writers& writers) {
  write_whole(json_, writers.json);
  write_whole(
      csv_, writers.csv ? writers.csv : [&] { return runs_csv(runs_); });
  if (!show_text_) return;
  // A program has standard output to itself.
  std::ranges::any_of(runs_, is_of_program)
      ? static_cast<void>(std::fputs(writers.text().c_str(), stderr))
      : print_text(writers.text());
}

bool report_missed_expectations(std::span<const Run> runs) {
  bool any = false;
  for (const Run& run : runs) {
    for (const std::string& message : missed_expectations(run)) {
      print_error(message);
      any = true;
    }
  }
  return any;
}

}  // namespace bytelane
