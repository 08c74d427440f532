#include "sim/workload/fields.hpp"

#include "sim/support/error.hpp"

namespace bytelane {
namespace {

/// A formula that failed is saved like a comment, and its cell would seem empty.
void refuse_spreadsheet_error(std::string_view rest) {
  for (const std::string_view error :
       {"#REF!", "#N/A", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!"}) {
    if (rest.starts_with(error))
      fail("a cell holds the spreadsheet's error {}; mend its formula", error);
  }
}

}  // namespace

FieldSplitter::FieldSplitter() {
  letters_['='] = Letter::equals;
  letters_[','] = letters_[';'] = Letter::separator;
  letters_[' '] = letters_['\t'] = Letter::blank;
  letters_['"'] = Letter::quote;
  letters_['#'] = Letter::comment;
  letters_['\n'] = Letter::line_end;
}

void FieldSplitter::separate_cells_by(char separator) {
  letters_[','] = letters_[';'] = Letter::other;
  letters_[static_cast<unsigned char>(separator)] = Letter::separator;
}

std::span<const Field> FieldSplitter::split(std::string_view line) {
  std::size_t count = 0;
  bool quoted = false;
  const char* cursor = line.data();
  cell_ = 0;
  ended_in_quotes_ = false;

  if (*cursor != '#') pass_skipped_cell(cursor);
  for (Letter letter{}; (letter = letter_at(cursor)) != Letter::line_end;) {
    if (letter <= (quoted ? Letter::separator : Letter::equals)) {
      if (count == fields_.size()) fields_.resize(2 * count);
      scan_field(cursor, quoted, fields_[count++]);
    } else if (letter == Letter::comment) {
      refuse_spreadsheet_error({cursor, line.end()});
      while (*cursor != '\n' && (!quoted || *cursor != '"')) ++cursor;
    } else {
      ++cursor;
      quoted = quoted != (letter == Letter::quote);
      if (letter != Letter::separator) continue;
      ++cell_;
      pass_skipped_cell(cursor);
    }
  }
  ended_in_quotes_ |= quoted;
  return {fields_.data(), count};
}

/// Within quotes a separator is part of the field, so that "1,024" is not read as two numbers.
void FieldSplitter::scan_field(const char*& cursor, bool quoted, Field& field) const {
  const Letter last_inside = quoted ? Letter::separator : Letter::equals;
  const char* start = cursor;
  field.key = {};
  field.cell = cell_;
  field.is_number = scan_plain_number(cursor, field.value);
  while (letter_at(cursor) <= last_inside) {
    field.is_number = false;
    if (*cursor++ != '=' || !field.key.empty() || cursor - 1 == start) continue;
    field.key = {start, cursor - 1};
    start = cursor;
    field.is_number = scan_plain_number(cursor, field.value);
  }
  field.text = {start, cursor};
}

void FieldSplitter::pass_skipped_cell(const char*& cursor) {
  if (cell_ >= skipped_.size() || !skipped_[cell_]) return;
  const char* const start = cursor;
  bool quoted = false;
  while (letter_at(cursor) == Letter::blank) ++cursor;
  const bool starts_quoted = *cursor == '"';
  for (; *cursor != '\n' && (quoted || letter_at(cursor) != Letter::separator); ++cursor) {
    quoted = quoted != (*cursor == '"' && starts_quoted);
  }
  ended_in_quotes_ = quoted;
  // A line with no separator at all is no row. The parser will say so.
  if (cell_ == 0 && *cursor == '\n') cursor = start;
}

}  // namespace bytelane
