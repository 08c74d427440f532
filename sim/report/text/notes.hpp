#pragma once

#include "sim/report/run.hpp"

namespace bytelane {

/// "textbook (4 lanes, little-endian, sdr-133, no cache)".
std::string describe(const Setup& setup);

/// The name of a cause of cycles, in the words that suit this setup's cache and memory.
std::string cost_label(Cost cost, const Setup& setup);

}  // namespace bytelane
