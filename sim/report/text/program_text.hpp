#pragma once

#include "sim/report/run.hpp"

namespace bytelane {

/// What is not known is empty.
Site site_of(const Run& run, Address pc);
/// "parse_header, packet.c:21", as far as it is known.
std::string describe(const Site& site);
/// Empty unless the run is of a program.
std::string disassembly(const Run& run, std::optional<std::uint32_t> instruction);

/// The caveats on a program's run: how it ended, its handler, and its build.
std::vector<Note> program_notes(const Run& run);

}  // namespace bytelane
