#include "sim/report/table.hpp"

#include <algorithm>
#include <numeric>

#include "sim/report/text.hpp"
#include "sim/support/error.hpp"

namespace bytelane {
namespace {

constexpr std::size_t kGap = 2;
/// A word longer than this may be cut to fit its column. No number is this long.
constexpr std::size_t kLongestWord = 24;

/// Takes a line of at most `width` from the start of `text`, up to a blank if it can.
std::string_view take_line(std::string_view& text, std::size_t width) {
  std::size_t end = prefix_of(text, width).size();
  if (const std::size_t blank = text.rfind(' ', end);
      end < text.size() && blank != std::string_view::npos && blank > text.find_first_not_of(' '))
    end = blank;
  const std::string_view line = text.substr(0, end);
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(' ', end)));
  return line;
}

}  // namespace

void Table::add(std::vector<std::string> row, Style bar_style) {
  row.resize(widths_.size());
  for (std::size_t i = 0; i < row.size(); ++i) {
    row[i] = printable(row[i]);
    widths_[i] = std::max(widths_[i], width_of(row[i]));
  }
  rows_.push_back({std::move(row), bar_style});
}

void Table::add_with_long_end(std::vector<std::string> row) {
  const std::size_t count = row.size();
  const std::string end = printable(row.back());
  row.pop_back();
  add(std::move(row));
  rows_.back().cells.resize(count);
  rows_.back().cells.back() = end;
  rows_.back().has_long_end = true;
}

std::size_t Table::width() const {
  return std::accumulate(widths_.begin(), widths_.end(),
                         indent_.size() + kGap * (widths_.size() - 1));
}

Table::Widths Table::narrowest() const {
  Widths least(widths_.size());
  for (const Row& row : rows_) {
    for (std::size_t i = 0; i + (row.has_long_end ? 1 : 0) < row.cells.size(); ++i) {
      for (std::string_view rest = row.cells[i]; !rest.empty();) {
        const std::string_view word = rest.substr(0, rest.find(' ', rest.find_first_not_of(' ')));
        least[i] = std::max(least[i], std::min(width_of(word), kLongestWord));
        rest.remove_prefix(std::min(rest.size(), word.size() + 1));
      }
    }
  }
  return least;
}

std::string Table::text() const {
  const Widths least = width() <= kTerminalWidth ? widths_ : narrowest();
  std::string text;
  for (std::size_t next = 1; next == 1 || next < widths_.size();) {
    std::vector<std::size_t> columns{0};
    for (std::size_t used = indent_.size() + least[0];
         next < widths_.size() && (used += kGap + least[next]) <= kTerminalWidth;)
      columns.push_back(next++);
    if (!text.empty()) text += '\n';
    text += text_of(columns, least);
    if (columns.size() == 1) break;
  }
  return text;
}

std::string Table::text_of(std::span<const std::size_t> columns, const Widths& least) const {
  Widths widths = widths_;
  std::size_t total = indent_.size() - kGap;
  for (const std::size_t column : columns)
    total += kGap + (widths[column] = std::min(widths[column], kTerminalWidth));
  for (; total > kTerminalWidth; --total) {
    --widths[std::ranges::max(columns, {}, [&](std::size_t column) {
      return widths[column] > least[column] ? widths[column] : 0;
    })];
  }
  std::string text;
  for (const Row& row : rows_) text += lines_of(row, columns, widths);
  return text;
}

std::string Table::lines_of(const Row& row, std::span<const std::size_t> columns,
                            const Widths& widths) const {
  std::vector<std::string_view> left(row.cells.begin(), row.cells.end());
  std::string text;
  for (bool any_left = true; any_left;) {
    any_left = false;
    std::string line = indent_;
    for (const std::size_t i : columns) {
      if (i >= left.size()) break;
      const bool runs_on = row.has_long_end && i + 1 == left.size();
      const std::string_view cell =
          take_line(left[i], runs_on ? kTerminalWidth - width_of(line) : widths[i]);
      const std::size_t padding = runs_on ? 0 : widths[i] - width_of(cell);
      line.append(alignment_[i] == '>' ? padding : 0, ' ')
          .append(styled(alignment_[i] == '=' ? row.bar_style : Style::plain, cell))
          .append(kGap + (alignment_[i] == '>' ? 0 : padding), ' ');
      any_left = any_left || (!cell.empty() && !left[i].empty());
    }
    text += line.erase(line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

}  // namespace bytelane
