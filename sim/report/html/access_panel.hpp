#pragma once

#include "sim/report/explain/explanation.hpp"
#include "sim/report/html/signal_recorder.hpp"

namespace bytelane {

struct AccessDrawing {
  std::string html;
  std::string picture;

  auto parts() { return std::tie(html, picture); }
};

/// The drawing of one access that was replayed by itself.
struct AccessPanel : AccessDrawing {
  RunSpec spec;
  Access access;
  std::string name;  ///< The name of the run that the access comes from.
};

/// Draws the access step by step, and adds a timing diagram if there are `signals`.
AccessDrawing draw_access(const Run& run, const Explanation& seen, const SignalRecorder* signals);

}  // namespace bytelane
