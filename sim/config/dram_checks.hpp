#pragma once

#include "sim/config/setup.hpp"

namespace bytelane {

/// Refuses a memory file that leaves out a fact which its kind of chip needs.
void check_complete(const Settings& settings, const std::filesystem::path& memory_file);

/// Refuses a DRAM that cannot be built, or cannot serve this machine.
void check_dram(const Setup& setup);

}  // namespace bytelane
