#pragma once

#include "sim/config/setup.hpp"
#include "sim/layout/analysis.hpp"

namespace bytelane {

/// What the `layout` command was asked for, as its reports see it.
struct LayoutRun {
  std::shared_ptr<const Setup> setup;
  Policy policy = Policy::native;
  std::uint64_t count = kDefaultWalkCount;
  Address base = 0;
};

}  // namespace bytelane
