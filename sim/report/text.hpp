#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace bytelane {

inline constexpr std::size_t kTerminalWidth = 100;

/// Lines that fit the terminal, each after `indent`. Line ends within `text` count as blanks.
std::string paragraph(std::string_view text, std::string_view indent = "");

/// "1 trap", "2 traps". `many` is needed only if it is not `one` and an s.
std::string counted(std::uint64_t count, std::string_view one, std::string_view many = {});

/// `share` of `width` cells, and at least one if it is above zero.
std::string bar(double share, std::size_t width);

/// A row of a table.
using Cells = std::vector<std::string>;

/// In characters.
std::size_t width_of(std::string_view text);
std::string_view prefix_of(std::string_view text, std::size_t width);

}  // namespace bytelane
