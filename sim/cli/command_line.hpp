#pragma once

#include "sim/cli/commands.hpp"

namespace bytelane {

/// Parses the arguments, and runs the command that they name.
ExitStatus run_command_line(int argc, char** argv);

}  // namespace bytelane
