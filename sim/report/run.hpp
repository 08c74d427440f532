#pragma once

#include "sim/config/scenario.hpp"
#include "sim/layout/walk.hpp"
#include "sim/platform/run_result.hpp"
#include "sim/platform/run_spec.hpp"

namespace bytelane {

struct Run;

/// What differs between the runs of a comparison, beside the varied settings.
struct Axes {
  bool input = false;
  bool machine = false;
  bool memory = false;  ///< --memory names several; the machines' own memories do not count.
  bool clock = false;   ///< A cycle is not equally long in all runs.
  bool policy = false;

  static Axes of(std::span<const Run> runs);

  struct Label {
    std::string heading;
    std::string value;
  };
  /// Each thing that tells `run` from the others.
  [[nodiscard]] std::vector<Label> labels(const Run& run) const;
  /// The labels in one phrase, as in "ppc750 bus.lanes=8 trap".
  [[nodiscard]] std::string name(const Run& run) const;
};

/// One simulation as the reports see it: what was asked, and what came of it.
struct Run {
  std::shared_ptr<const Scenario> scenario;
  RunSpec spec;
  Settings varied{};  ///< The run's point of the --vary grid.
  /// The scenario's expectations hold only for its own machine and settings.
  bool as_written = false;
  std::string memory_option{};  ///< The memory as --memory named it.
  std::shared_ptr<const Walk> walk{};
  Axes axes{};  ///< Those of the whole comparison, even if this process runs only a shard.
  std::vector<Note> notes{};  ///< What the command assumed, or noticed, before the run.
  RunResult result{};

  [[nodiscard]] const Setup& setup() const { return *spec.setup; }
  /// A built-in machine's name, or the path of a user's, as two files may give the same name.
  [[nodiscard]] std::string machine_label() const;
};

/// The names of the first few runs, as in "native, split, rotate*". A star marks a what-if.
std::string names_of(std::span<const Run* const> runs);

}  // namespace bytelane
