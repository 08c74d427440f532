#pragma once

#include "sim/config/setup.hpp"

namespace bytelane {

/// Refuses a machine file that describes no machine, and a memory file that sets a machine's keys.
void check_kinds(const Settings& of_machine, const std::filesystem::path& machine_file,
                 const Settings& of_memory);

/// Refuses the setup unless the condition holds. The error points at whichever of `keys` the user
/// gave, or else at the first.
void require(bool holds, const Setup& setup, const std::vector<std::string_view>& keys,
             std::string_view why);

/// Refuses values that are each in range but impossible together.
void check_consistent(const Setup& setup);

}  // namespace bytelane
