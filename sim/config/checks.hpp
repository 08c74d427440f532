#pragma once

#include "sim/config/setup.hpp"

namespace bytelane {

/// Refuses a machine file that is none, and a memory file that reaches beyond its chips.
void check_kinds(const Settings& of_machine, const std::filesystem::path& machine_file,
                 const Settings& of_memory);

/// Blames the one of `keys` that the user gave, or else the first.
void require(bool holds, const Setup& setup, const std::vector<std::string_view>& keys,
             std::string_view why);

/// Refuses values that are each in range but impossible together.
void check_consistent(const Setup& setup);

}  // namespace bytelane
