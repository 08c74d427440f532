#pragma once

#include "sim/report/explain/explanation.hpp"
#include "sim/report/html/signal_recorder.hpp"

namespace bytelane {

struct AccessDrawing {
  std::string html;
  std::string picture;

  auto parts() { return std::tie(html, picture); }
};

/// One access by itself, drawn.
struct AccessPanel : AccessDrawing {
  RunSpec spec;
  Access access;
  std::string name;  ///< Of its run.
};

/// The steps to go through, and with `signals` the timing diagram.
AccessDrawing draw_access(const Run& run, const Explanation& seen, const SignalRecorder* signals);

}  // namespace bytelane
