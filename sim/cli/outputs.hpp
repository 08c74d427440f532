#pragma once

#include <variant>

#include "sim/cli/recordings.hpp"
#include "sim/report/data/json.hpp"
#include "sim/report/html/page.hpp"
#include "sim/support/output_file.hpp"

namespace bytelane {

/// The reports that are written when all runs are over. Making one opens their files, and checks
/// that no output of the command would overwrite an input or another output.
class Reports {
 public:
  Reports(const Options& options, std::span<const Run> runs,
          std::span<const Recordings> recordings);

  using Writer = std::function<std::string()>;
  struct Writers {
    Writer text;
    std::function<std::variant<std::string, JsonStream>()> json;
    Writer csv;
    std::function<Page()> page;
  };
  /// Writes the reports that were asked for. The files appear only once all are written.
  void write(const Writers& writers);

  /// The text report is left out when another output goes to standard output.
  [[nodiscard]] bool shows_text() const { return show_text_; }
  [[nodiscard]] bool wants_page() const { return html_ || svg_; }

 private:
  std::span<const Run> runs_;
  std::string command_line_;
  bool of_program_;
  bool show_text_ = true;
  std::optional<OutputFile> json_;
  std::optional<OutputFile> csv_;
  std::optional<OutputFile> html_;
  std::optional<OutputFile> svg_;
};

/// Prints each missed expectation of the scenarios on standard error. True if there was one.
bool report_missed_expectations(std::span<const Run> runs);

}  // namespace bytelane
