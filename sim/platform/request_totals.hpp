#pragma once

#include "bytelane/base/cycles.hpp"

namespace bytelane {

/// Of a DRAM trace.
struct RequestTotals {
  std::uint64_t count = 0;
  std::uint64_t wrapped = 0;  ///< Beyond the capacity.
  bool is_timed = false;
  BusCycle most_late;  ///< From a request's time in the trace until the queue had taken it.
};

}  // namespace bytelane
