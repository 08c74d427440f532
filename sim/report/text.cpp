#include "sim/report/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <sstream>
#include <utility>

#include "sim/support/error.hpp"

namespace bytelane {
namespace {

constexpr std::size_t kGap = 2;

std::size_t width_of(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

}  // namespace

std::string paragraph(std::string_view text, std::string_view indent) {
  std::string lines;
  std::string line;
  std::istringstream words{std::string(text)};
  for (std::string word; words >> word;) {
    word = printable(word);
    if (!line.empty() && width_of(line) + 1 + width_of(word) > kTerminalWidth) {
      lines += line + '\n';
      line.clear();
    }
    line += (line.empty() ? std::string(indent) : " ") + word;
  }
  return line.empty() ? lines : lines + line + '\n';
}

std::string counted(std::uint64_t count, std::string_view one, std::string_view many) {
  if (count == 1) return fmt::format("1 {}", one);
  return many.empty() ? fmt::format("{} {}s", count, one) : fmt::format("{} {}", count, many);
}

std::string bar(double share, std::size_t width) {
  constexpr std::array kEighths = name_list("", "▏", "▎", "▍", "▌", "▋", "▊", "▉");
  const long eighths =
      std::max(std::lround(share * 8 * static_cast<double>(width)), share > 0 ? 1L : 0L);
  std::string text;
  for (long cell = 0; cell < eighths / 8; ++cell) text += "█";
  return text += kEighths[eighths % 8];
}

void Table::add(std::vector<std::string> row) {
  row.resize(widths_.size());
  for (std::size_t i = 0; i < row.size(); ++i) {
    row[i] = printable(row[i]);
    widths_[i] = std::max(widths_[i], width_of(row[i]));
  }
  rows_.push_back(std::move(row));
}

void Table::add_with_long_end(std::vector<std::string> row) {
  const std::size_t last = row.size() - 1;
  const std::string end = std::exchange(row[last], "");
  add(std::move(row));
  rows_.back()[last] = printable(end);
}

void Table::add_line(std::string_view line) { add_with_long_end({std::string(line)}); }

std::size_t Table::width() const {
  std::size_t total = indent_.size();
  for (const std::size_t width : widths_) total += width + kGap;
  return total - kGap;
}

std::string Table::text() const {
  std::string text;
  for (const std::vector<std::string>& row : rows_) {
    std::string line = indent_;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths_[i] - std::min(widths_[i], width_of(row[i])), ' ');
      line += alignment_[i] == '<' ? row[i] + padding : padding + row[i];
      line.append(kGap, ' ');
    }
    text += line.erase(line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

}  // namespace bytelane
