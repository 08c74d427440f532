#pragma once

#include "sim/report/explain/timeline.hpp"
#include "sim/report/html/svg.hpp"

namespace bytelane {

/// The chips, the lanes, the shifter and the register after the phases `done`. The last of those
/// is shown at work; with `sums_up`, all are.
Svg lanes_picture(const Setup& setup, const AccessRecord& record, std::span<const Phase> done,
                  bool sums_up);

}  // namespace bytelane
