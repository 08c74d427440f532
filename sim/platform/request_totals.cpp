#include "sim/platform/request_totals.hpp"

namespace bytelane {

std::optional<LatencySummary> LatencySummary::of(const Histogram& latency) {
  if (latency.count() == 0) return std::nullopt;
  LatencySummary summary{.mean = latency.mean(), .max = static_cast<double>(latency.max())};
  for (std::size_t i = 0; i < kPercentiles.size(); ++i)
    summary.percentiles[i] = static_cast<double>(latency.percentile(kPercentiles[i]));
  return summary;
}

LatencySummary LatencySummary::in_ns(double clock_ns) const {
  LatencySummary scaled{mean * clock_ns, percentiles, max * clock_ns};
  for (double& percentile : scaled.percentiles) percentile *= clock_ns;
  return scaled;
}

}  // namespace bytelane
