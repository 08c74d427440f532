#pragma once

#include "sim/report/layout/layout_run.hpp"

namespace bytelane {

std::string layout_text(std::span<const Analyses> records, const LayoutRun& run);

}  // namespace bytelane
