#pragma once

#include "sim/layout/study.hpp"

namespace bytelane {

std::string layout_text(std::span<const Studies> records, const Bench& bench);

}  // namespace bytelane
