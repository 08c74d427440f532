#pragma once

#include <map>

#include "sim/cli/inputs.hpp"
#include "sim/support/scratch_file.hpp"

namespace bytelane {

/// A pipe can be read only once, so this points the scenarios at copies, which it returns.
std::map<std::string, ScratchFile> spool_pipes(const Scenarios& scenarios);

}  // namespace bytelane
