#pragma once

#include "sim/cli/commands.hpp"
#include "sim/platform/simulate.hpp"
#include "sim/report/run.hpp"
#include "sim/support/output_file.hpp"

namespace bytelane {

/// The files that are written while one run goes on.
struct Recordings {
  std::optional<std::string> log;
  std::optional<std::string> commands;
  std::optional<std::string> vcd;

  explicit Recordings(const Options& options)
      : log(options.log), commands(options.commands), vcd(options.vcd) {}
  [[nodiscard]] auto paths() { return std::array{&log, &commands, &vcd}; }
};

/// Simulates in this process, and writes the recordings.
RunResult simulate_and_record(const RunSpec& spec, const Recordings& recordings,
                              Watchers watchers = {});

/// The text, JSON and CSV that are written when all runs are over. Making one opens these
/// files, and checks that no output of the command would overwrite an input or another output.
class Reports {
 public:
  Reports(const Options& options, std::span<const Run> runs,
          std::span<const Recordings> recordings);

  using Writer = std::function<std::string()>;
  struct Writers {
    Writer text;
    Writer json;
    Writer csv{};  ///< By default a row for each run.
  };
  void write(const Writers& writers);

  /// An output on standard output takes its place.
  [[nodiscard]] bool shows_text() const { return show_text_; }

 private:
  std::span<const Run> runs_;
  bool show_text_ = true;
  std::optional<OutputFile> json_;
  std::optional<OutputFile> csv_;
};

/// Prints each missed expectation of the scenarios on standard error. True if there was one.
bool report_missed_expectations(std::span<const Run> runs);

}  // namespace bytelane
