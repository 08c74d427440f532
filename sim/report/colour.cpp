#include "sim/report/colour.hpp"

#include <fmt/color.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

namespace bytelane {
namespace {

std::string_view variable(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace

std::string styled(Style style, std::string_view text) {
  using enum fmt::terminal_color;
  constexpr std::array<fmt::text_style, 6> kLooks{fmt::text_style{}, fmt::emphasis::bold,
                                                  fmt::fg(green),    fmt::fg(yellow),
                                                  fmt::fg(red),      fmt::fg(cyan)};
  const std::size_t end = text.find_last_not_of('\n') + 1;
  if (end == 0) return std::string(text);
  return fmt::format(kLooks[static_cast<std::size_t>(style)], "{}", text.substr(0, end))
      .append(text.substr(end));
}

std::string coloured_for(int stream, std::string_view report) {
  if (isatty(stream) != 0 && variable("NO_COLOR").empty() && variable("TERM") != "dumb")
    return std::string(report);
  // A user's text has passed through printable(), so every escape sequence is one of ours.
  std::string plain;
  bool in_sequence = false;
  for (const char letter : report) {
    in_sequence = in_sequence || letter == '\x1b';
    if (!in_sequence) plain += letter;
    in_sequence = in_sequence && letter != 'm';
  }
  return plain;
}

}  // namespace bytelane
