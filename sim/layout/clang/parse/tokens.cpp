#include "sim/layout/clang/parse/tokens.hpp"

#include <algorithm>
#include <utility>

namespace bytelane {
namespace {

bool has_line_end(std::string_view blanks) {
  bool is_escaped = false;
  for (std::size_t at = 0; at < blanks.size(); ++at) {
    if (blanks[at] == '\\') is_escaped = true;
    const bool ends = blanks[at] == '\n' || (blanks[at] == '\r' && blanks.substr(at, 2) != "\r\n");
    if (ends && !std::exchange(is_escaped, false)) return true;
  }
  return false;
}

}  // namespace

FileTokens::FileTokens(CXTranslationUnit unit, CXFile file, std::string_view text)
    : file_size_(text.size()) {
  if (text.empty()) return;
  CXToken* all = nullptr;
  unsigned count = 0;
  clang_tokenize(unit,
                 clang_getRange(clang_getLocationForOffset(unit, file, 0),
                                clang_getLocationForOffset(unit, file, text.size())),
                 &all, &count);
  tokens_.reserve(count);
  unsigned end = 0;
  bool starts_line = true;
  for (const CXToken& token : std::span(all, count)) {
    const CXSourceRange extent = clang_getTokenExtent(unit, token);
    unsigned start = 0;
    clang_getFileLocation(clang_getRangeStart(extent), nullptr, nullptr, nullptr, &start);
    starts_line = starts_line || has_line_end(text.substr(end, start - end));
    clang_getFileLocation(clang_getRangeEnd(extent), nullptr, nullptr, nullptr, &end);
    const CXTokenKind kind = clang_getTokenKind(token);
    if (kind == CXToken_Comment) continue;
    tokens_.push_back({text_of(clang_getTokenSpelling(unit, token)), start,
                       kind == CXToken_Identifier || kind == CXToken_Keyword,
                       std::exchange(starts_line, false)});
  }
  clang_disposeTokens(unit, all, count);
}

TokenSpan FileTokens::between(std::size_t first, std::size_t end) const {
  const auto at = [&](std::size_t offset) {
    return std::ranges::lower_bound(tokens_, offset, std::less(), &Token::offset);
  };
  return {at(first), at(std::max(first, end))};
}

TokenSpan FileTokens::line_at(std::size_t offset) const {
  const TokenSpan rest = between(offset);
  if (rest.empty()) return rest;
  std::size_t first = tokens_.size() - rest.size();
  while (!tokens_[first].starts_line) --first;
  return first_line(TokenSpan(tokens_).subspan(first));
}

std::size_t FileTokens::find(std::size_t offset,
                             std::initializer_list<std::string_view> texts) const {
  const TokenSpan rest = between(offset);
  const auto found = std::ranges::find_first_of(rest, texts, {}, &Token::text);
  return found == rest.end() ? file_size_ : found->offset;
}

TokenSpan first_line(TokenSpan tokens) {
  if (tokens.empty()) return tokens;
  return {tokens.begin(), std::ranges::find_if(tokens.subspan(1), &Token::starts_line)};
}

bool starts_with(TokenSpan tokens, std::initializer_list<std::string_view> texts) {
  return contains(tokens.first(std::min(tokens.size(), texts.size())), texts);
}

bool contains(TokenSpan tokens, std::initializer_list<std::string_view> texts) {
  return std::search(tokens.begin(), tokens.end(), texts.begin(), texts.end(),
                     [](const Token& token, std::string_view text) {
                       return token.text == text;
                     }) != tokens.end();
}

}  // namespace bytelane
