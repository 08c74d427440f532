#pragma once

#include <functional>

#include "bytelane/base/probe.hpp"
#include "bytelane/cpu/cpu_observer.hpp"
#include "bytelane/memory/timing/command.hpp"

namespace bytelane {

/// A request of a DRAM trace, once it is done.
struct ServedRequest {
  Direction direction = Direction::load;
  PhysicalAddress address = 0;
  std::uint32_t size = 0;
  std::vector<std::uint8_t> data;  ///< Empty if it is long and none was given.
  BusCycle arrival{};
  BusCycle done = kNever;
};

/// Those who watch a run.
struct Watchers {
  std::vector<CpuObserver*> cpu{};
  std::vector<CommandObserver*> commands{};
  SignalCatalog* signals = nullptr;
  std::function<void(const ServedRequest&)> requests{};  ///< In the trace's order.
};

}  // namespace bytelane
