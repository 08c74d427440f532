#pragma once

#include "sim/layout/study.hpp"

namespace bytelane {

std::string layout_json(std::span<const Studies> records, const Bench& bench,
                        std::span<const std::string> errors);

/// A row for each field in each arrangement and reach.
std::string layout_csv(std::span<const Studies> records);

}  // namespace bytelane
