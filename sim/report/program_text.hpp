#pragma once

#include "sim/report/run.hpp"

namespace bytelane {

/// What is not known is empty.
Site site_of(const Run& run, Address pc);
/// "parse_header, packet.c:21", as far as it is known.
std::string describe(const Site& site);
/// Empty unless the run is of a program.
std::string disassembly(const Run& run, std::optional<std::uint32_t> instruction);

/// How a program ended, unless by exit(0) or an alignment fault.
std::string ending_note(const Run& run);
/// The caveats on a program's run: how it ended, its handler, and its build.
std::vector<Note> program_notes(const Run& run);
/// What was unusual about the program's handler.
std::string handler_note(const Run& run);
/// For a program with no misaligned access.
std::string strict_build_note(const Run& run);

}  // namespace bytelane
