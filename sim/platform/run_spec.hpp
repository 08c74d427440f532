#pragma once

#include <functional>
#include <memory>

#include "bytelane/board_config.hpp"
#include "sim/config/setup.hpp"
#include "sim/workload/program/program.hpp"
#include "sim/workload/trace_sink.hpp"

namespace bytelane {

/// Everything that determines the result of one simulation.
struct RunSpec {
  std::shared_ptr<const Setup> setup;
  Policy policy = Policy::native;
  Engine engine = Engine::fast;
  std::function<void(TraceSink&)> workload{};
  std::optional<Program> program{};  ///< Runs in place of `workload`.
};

}  // namespace bytelane
