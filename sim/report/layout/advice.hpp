#pragma once

#include "sim/report/layout/layout_run.hpp"

namespace bytelane {

/// What packing, reordering or another base would gain for a record, the most useful first.
std::vector<std::string> advice_on(const Analysis& analysis, const LayoutRun& run);

}  // namespace bytelane
