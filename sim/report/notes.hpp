#pragma once

#include "sim/report/run.hpp"

namespace bytelane {

// The parts that the text reports share.

/// "textbook (4 lanes, little-endian, sdr-133, no cache)".
std::string describe(const Setup& setup);

std::string cost_label(Cost cost, const Setup& setup);

/// Each of these is some lines, or nothing if the run has nothing of the kind.
std::string fault_note(const Run& run);
std::string trap_note(const Run& run);
std::string wrong_data_note(const Run& run);
std::string missed_value_note(const Run& run);
std::string pins_note(const Run& run);
std::string wrap_note(const Run& run);

}  // namespace bytelane
