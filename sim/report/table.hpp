#pragma once

#include <span>
#include <string>
#include <vector>

#include "sim/report/colour.hpp"

namespace bytelane {

/// Columns of text that fit the terminal: long cells wrap, and if that is not enough the table is
/// cut into several, each with the first column.
class Table {
 public:
  /// One letter for each column: '<' aligns it left, '>' right, and '=' marks a column of bars.
  explicit Table(std::string alignment, std::string indent = "")
      : alignment_(std::move(alignment)), indent_(std::move(indent)) {}

  /// Missing cells are empty. `bar_style` is that of the row's cell in a column of bars.
  void add(std::vector<std::string> row, Style bar_style = Style::bar);
  /// Adds a row whose last cell may run on past its column.
  void add_with_long_end(std::vector<std::string> row);
  /// Adds a line that ignores the columns.
  void add_line(std::string_view line) { add_with_long_end({std::string(line)}); }

  /// The width that the table would have if no cell wrapped.
  [[nodiscard]] std::size_t width() const;
  [[nodiscard]] std::string text() const;

 private:
  using Widths = std::vector<std::size_t>;

  struct Row {
    std::vector<std::string> cells;
    Style bar_style = Style::bar;
    bool has_long_end = false;
  };

  [[nodiscard]] Widths narrowest() const;
  [[nodiscard]] std::string text_of(std::span<const std::size_t> columns,
                                    const Widths& least) const;
  [[nodiscard]] std::string lines_of(const Row& row, std::span<const std::size_t> columns,
                                     const Widths& widths) const;

  std::string alignment_;
  std::string indent_;
  Widths widths_ = Widths(alignment_.size());
  std::vector<Row> rows_;
};

}  // namespace bytelane
