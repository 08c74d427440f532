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
  bool memory = false;  ///< Beyond what the machines differ in.
  bool policy = false;

  static Axes of(std::span<const Run> runs);

  struct Label {
    std::string heading;
    std::string value;
  };
  /// Each thing that tells `run` from the others.
  [[nodiscard]] std::vector<Label> labels(const Run& run) const;
  /// The same in one phrase, as in "ppc750 bus.lanes=8 trap".
  [[nodiscard]] std::string name(const Run& run) const;
};

/// One simulation as the reports see it: what was asked, and what came of it.
struct Run {
  std::shared_ptr<const Scenario> scenario;
  RunSpec spec;
  Settings varied{};  ///< The same keys in every run of a comparison.
  /// The scenario's expectations hold only for its own machine and settings.
  bool as_written = false;
  std::string memory_option{};  ///< As --memory named it.
  std::shared_ptr<const Walk> walk{};
  Axes axes{};  ///< Of the whole comparison, of which this process may have only a shard.
  RunResult result{};

  [[nodiscard]] const Setup& setup() const { return *spec.setup; }
  /// The path of a user's machine, whose name alone may be another's too.
  [[nodiscard]] std::string machine_label() const;
};

}  // namespace bytelane
