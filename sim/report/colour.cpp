#include "sim/report/colour.hpp"

#include <fmt/color.h>
#include <unistd.h>

#include <cstdlib>
#include <sstream>

namespace bytelane {
namespace {

std::string_view variable(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

void paint(std::string& line, std::size_t from, std::size_t to, fmt::text_style style) {
  line.replace(from, to - from, fmt::format(style, "{}", line.substr(from, to - from)));
}

}  // namespace

std::string coloured_for(int stream, std::string report) {
  if (isatty(stream) == 0 || !variable("NO_COLOR").empty() || variable("TERM") == "dumb")
    return report;
  constexpr std::string_view kBlock = "\xE2\x96";  // How the characters of a bar start.
  std::istringstream lines(report);
  report.clear();
  for (std::string line; std::getline(lines, line); report += line + '\n') {
    const auto starts = [&](std::string_view lead) { return line.starts_with(lead); };
    if (report.empty()) {
      paint(line, 0, line.size(), fmt::emphasis::bold);
    } else if (starts("Stopped by") || starts("Wrong data") || starts("The program crashed")) {
      paint(line, 0, line.size(), fmt::fg(fmt::terminal_color::red));
    } else if (starts("Cheapest with") || starts("Fastest:")) {
      paint(line, 0, line.size(), fmt::fg(fmt::terminal_color::green));
    } else if (const std::size_t bar = line.find(kBlock); bar != std::string::npos) {
      paint(line, bar, line.rfind(kBlock) + kBlock.size() + 1, fmt::fg(fmt::terminal_color::cyan));
    }
  }
  return report;
}

}  // namespace bytelane
