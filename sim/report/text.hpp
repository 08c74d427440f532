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

class Table {
 public:
  /// One letter for each column: '<' aligns it left and '>' right.
  explicit Table(std::string alignment, std::string indent = "")
      : alignment_(std::move(alignment)), indent_(std::move(indent)) {}

  /// Missing cells are empty.
  void add(std::vector<std::string> row);

  /// Its last cell may run on past its column.
  void add_with_long_end(std::vector<std::string> row);
  /// A line that pays no heed to the columns.
  void add_line(std::string_view line);

  [[nodiscard]] std::size_t width() const;
  [[nodiscard]] std::string text() const;

 private:
  std::string alignment_;
  std::string indent_;
  std::vector<std::size_t> widths_ = std::vector<std::size_t>(alignment_.size());
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace bytelane
