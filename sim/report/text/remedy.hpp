#pragma once

#include "sim/report/run.hpp"

namespace bytelane {

/// How to mend the code that made an access which trapped, or got the wrong data.
std::string remedy_for(const Run& run, const Access& access, const Verdict& verdict);

}  // namespace bytelane
