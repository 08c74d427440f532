#pragma once

#include "sim/report/text/comparison.hpp"

namespace bytelane {

// The sentence that a page starts with.
std::string verdict_on(const Run& run);
std::string verdict_on(const Comparison& comparison);

}  // namespace bytelane
