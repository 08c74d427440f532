#include "sim/cli/outputs.hpp"

#include <set>

#include <unistd.h>
#include "sim/report/colour.hpp"
#include "sim/report/expectations.hpp"
#include "sim/report/save_file.hpp"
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
    if (!is_standard && fs::is_directory(status))
      fail("cannot write {}: it is a directory", printable(output));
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

}  // namespace

Reports::Reports(const Options& options, std::span<const Run> runs,
                 std::span<const Recordings> recordings)
    : command_line_(options.command_line),
      of_program_(
          std::ranges::any_of(runs, [](const Run& run) { return run.spec.program.has_value(); })) {
  std::vector<std::string> outputs;
  const auto note = [&](const std::optional<std::string>& path) {
    if (path) outputs.push_back(*path);
    show_text_ = show_text_ && path != kStandardStream;
  };
  const std::array reports{std::pair(&options.json, &json_), std::pair(&options.csv, &csv_),
                           std::pair(&options.html, &html_), std::pair(&options.svg, &svg_)};
  for (const auto& [path, file] : reports) note(*path);
  for (Recordings of_run : recordings) {
    for (const auto* path : of_run.paths()) note(*path);
    if (of_run.vcd && !of_run.vcd->empty()) note(save_file_for(*of_run.vcd));
  }
  check_outputs(outputs, runs);
  if (!recordings.empty()) catch_interrupt();
  for (const auto& [path, file] : reports) {
    if (*path) file->emplace(**path);
  }
}

void Reports::write(const Writers& writers) {
  const auto save = [](std::optional<OutputFile>& file, const std::string& text) {
    file->write(text);
    file->commit();
  };
  if (json_) save(json_, writers.json());
  if (csv_) save(csv_, writers.csv());
  if (wants_page()) {
    const Page page = writers.page();
    if (html_) save(html_, page.html(command_line_));
    if (svg_ && page.picture.empty()) print_error("there is nothing to draw for --svg");
    if (svg_ && !page.picture.empty()) save(svg_, page.picture);
  }
  if (!show_text_) return;
  // A program has standard output to itself.
  if (!of_program_) return print_text(coloured_for(STDOUT_FILENO, writers.text()));
  if (std::fputs(coloured_for(STDERR_FILENO, writers.text()).c_str(), stderr) == EOF)
    fail_to("write the report to standard error");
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
