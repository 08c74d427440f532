#pragma once

#include <array>
#include <optional>

#include "bytelane/base/address.hpp"
#include "bytelane/base/cycles.hpp"
#include "bytelane/base/histogram.hpp"

namespace bytelane {

inline constexpr std::array kPercentiles{50U, 95U, 99U};

/// What the reports tell of a histogram of latencies.
struct LatencySummary {
  double mean = 0;
  std::array<double, kPercentiles.size()> percentiles{};
  double max = 0;

  /// In clocks. Nothing if it is empty.
  static std::optional<LatencySummary> of(const Histogram& latency);
  [[nodiscard]] LatencySummary in_ns(double clock_ns) const;
};

/// Of a DRAM trace.
struct RequestTotals {
  std::uint64_t count = 0;
  std::uint64_t wrapped = 0;    ///< Beyond the capacity.
  std::uint64_t long_data = 0;  ///< Writes with more data than their length.
  bool is_timed = false;
  bool is_relative = false;
  BusCycle most_late;  ///< From a request's time in the trace until the queue had taken it.
  /// From a request's time in the trace to its last data. At saturation its histogram is as long as
  /// the run, too much to keep for each point of a sweep.
  EnumArray<Direction, std::optional<LatencySummary>> offered_latency;
};

}  // namespace bytelane
