#pragma once

#include "sim/report/explain/explanation.hpp"
#include "sim/report/html/signal_recorder.hpp"

namespace bytelane {

/// One access by itself, drawn.
struct AccessPanel {
  RunSpec spec;
  Access access;
  std::string name;  ///< Of its run.
  std::string html;
  std::string picture;
};

/// The steps to go through, and with `signals` the timing diagram. Only `html` and `picture` are
/// set.
AccessPanel draw_access(const Run& run, const Explanation& seen, const SignalRecorder* signals);

}  // namespace bytelane
