#pragma once

#include "sim/report/explain/explanation.hpp"

namespace bytelane {

/// A step of an access, or all the handler's steps with one purpose.
struct Phase {
  CpuCycle start;
  CpuCycle end;
  std::string what;
  std::optional<BusEvent> transaction{};
  std::vector<std::string> details{};  ///< What the memory did, such as its DRAM commands.
};

/// The phases of the access. If there are too many, the last stands for all the rest.
std::vector<Phase> phases_of(const Run& run, const Explanation& seen);

/// The access's steps in time: each transaction with its lanes and its DRAM commands.
std::string timeline(const Run& run, const Explanation& seen);

}  // namespace bytelane
