#pragma once

#include "sim/report/layout/layout_run.hpp"

namespace bytelane {

std::string layout_json(std::span<const Analyses> records, const LayoutRun& run,
                        std::span<const std::string> errors);

/// A row for each field in each arrangement and access method.
std::string layout_csv(std::span<const Analyses> records, const LayoutRun& run);

}  // namespace bytelane
