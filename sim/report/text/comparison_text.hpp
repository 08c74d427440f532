#pragma once

#include "sim/report/run.hpp"

namespace bytelane {

std::string comparison_text(std::span<const Run> runs);

}  // namespace bytelane
