#pragma once

#include "sim/report/run.hpp"

namespace bytelane {

std::string run_text(const Run& run);

}  // namespace bytelane
