#pragma once

#include "sim/report/explain/timeline.hpp"
#include "sim/report/html/signal_recorder.hpp"
#include "sim/report/html/svg.hpp"

namespace bytelane {

/// The recorded signals of one access, with those of the memories that it uses. A long one gets an
/// overview, and a close-up of its data. Phase k has the cursor of step k + 1.
Svg timing_diagram(const Setup& setup, const AccessRecord& record, const SignalRecorder& signals,
                   std::span<const Phase> phases);

}  // namespace bytelane
