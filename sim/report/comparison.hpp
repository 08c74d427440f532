#pragma once

#include "sim/report/run.hpp"

namespace bytelane {

double nanoseconds(const Totals& totals, const Setup& setup);

/// What the runs of a comparison come to, for the text and the page.
class Comparison {
 public:
  explicit Comparison(std::span<const Run> all_runs);

  /// A run, or the aligned baseline of all.
  struct Row {
    std::vector<std::string> labels;
    Totals totals;
    const Run* run = nullptr;  ///< Null for the baseline.
    double length = 0;         ///< Of its bar, up to 1.
    std::string flaw{};        ///< A word that stands in place of the bar.
  };

  /// Cycles of different inputs, machines or clocks are not alike.
  enum class Measure : std::uint8_t { cycles, time, ratio };

  std::span<const Run> runs;
  Axes axes;
  std::vector<Row> rows;
  bool of_requests = false;  ///< All inputs are DRAM traces.
  Measure bars_show = Measure::cycles;

  [[nodiscard]] std::string title() const;
  /// "400 accesses, 300 misaligned.", if that holds for all.
  [[nodiscard]] std::string counts() const;
  [[nodiscard]] std::string verdict() const;
  /// The runs to show hot spots for, that whose misaligned accesses cost most first.
  [[nodiscard]] std::vector<const Run*> runs_for_hot_spots() const;
  /// Each with the names of the runs that it is about.
  [[nodiscard]] std::vector<std::pair<std::string, std::string>> notes() const;
  [[nodiscard]] bool walks_differ() const;

 private:
  [[nodiscard]] const Run* baseline_run() const;
  [[nodiscard]] bool work_differs() const;
  [[nodiscard]] double measure(const Totals& totals, const Setup& setup) const;

  bool one_setup_ = true;
  std::vector<const Run*> sound_;  ///< Cheapest first.
};

}  // namespace bytelane
