#pragma once

#include <initializer_list>
#include <span>

#include "sim/layout/clang/parse/cursors.hpp"

namespace bytelane {

struct Token {
  std::string text;
  unsigned offset = 0;
  bool is_word = false;      ///< Whether it is an identifier or a keyword.
  bool starts_line = false;  ///< A line that ends in a backslash goes on in the next.
};
using TokenSpan = std::span<const Token>;

/// The tokens of one file before preprocessing, without its comments.
class FileTokens {
 public:
  FileTokens(CXTranslationUnit unit, CXFile file, std::string_view text);

  /// The tokens that start at `first` or later, and before `end`.
  [[nodiscard]] TokenSpan between(std::size_t first, std::size_t end = SIZE_MAX) const;
  /// The line of the first token that starts at `offset` or later.
  [[nodiscard]] TokenSpan line_at(std::size_t offset) const;
  /// The offset of the first of `texts` from `offset` on, or the size of the file.
  [[nodiscard]] std::size_t find(std::size_t offset,
                                 std::initializer_list<std::string_view> texts) const;

 private:
  std::vector<Token> tokens_;
  std::size_t file_size_;
};

TokenSpan first_line(TokenSpan tokens);
bool starts_with(TokenSpan tokens, std::initializer_list<std::string_view> texts);
/// Whether the texts stand in a row somewhere among the tokens.
bool contains(TokenSpan tokens, std::initializer_list<std::string_view> texts);

}  // namespace bytelane
