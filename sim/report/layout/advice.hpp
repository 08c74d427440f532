#pragma once

#include "sim/layout/study.hpp"

namespace bytelane {

/// What to make of it all, the most useful first.
std::vector<std::string> advice_on(const Study& study, const Bench& bench);
/// What holds for the whole report.
std::vector<std::string> layout_notes(std::span<const Studies> records, const Bench& bench);

}  // namespace bytelane
