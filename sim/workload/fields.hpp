#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "sim/support/numbers.hpp"

namespace bytelane {

/// One word of a line.
struct Field {
  std::string_view text;
  std::string_view key;  ///< The KEY of KEY=VALUE; `text` then holds the value.
  unsigned cell = 0;     ///< How many cell separators stand before it.
  bool is_number = false;
  std::uint64_t value = 0;

  /// The field as a number. An error message calls the field `what`.
  [[nodiscard]] std::uint64_t number(std::string_view what) const {
    return is_number ? value : parse_number(text, what);
  }
};

/// Cuts lines into fields at blanks, tabs, commas and semicolons, drops quotes and comments, and
/// notes which cell of a spreadsheet's row each field is in.
class FieldSplitter {
 public:
  FieldSplitter();

  /// A '\n' must follow the line. The fields last until the next call.
  std::span<const Field> split(std::string_view line);
  /// Whether the last line had a cell separator.
  [[nodiscard]] bool had_cells() const { return cell_ > 0; }

  [[nodiscard]] bool ended_in_quotes() const { return ended_in_quotes_; }

  /// From now on only `separator` ends a cell, so that 8,192 among semicolons is one field.
  void separate_cells_by(char separator);
  /// From now on these cells are passed over, whatever they hold.
  void skip_cells(std::vector<bool> skipped) { skipped_ = std::move(skipped); }

 private:
  /// The kinds up to `equals` are part of a field.
  enum class Letter : std::uint8_t { other, equals, separator, blank, quote, comment, line_end };

  [[nodiscard]] Letter letter_at(const char* cursor) const {
    return letters_[static_cast<unsigned char>(*cursor)];
  }
  void scan_field(const char*& cursor, bool quoted, Field& field) const;
  void pass_skipped_cell(const char*& cursor);

  std::array<Letter, 256> letters_{};
  std::vector<Field> fields_ = std::vector<Field>(8);
  std::vector<bool> skipped_;
  unsigned cell_ = 0;
  bool ended_in_quotes_ = false;
};

}  // namespace bytelane
