#pragma once

#include <regex.h>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

namespace bytelane {

/// A POSIX extended expression. std::regex recurses for each character, and overflows the stack.
class Regex {
 public:
  explicit Regex(const char* pattern, int flags = 0) {
    regcomp(&compiled_, pattern, REG_EXTENDED | flags);
  }
  Regex(const Regex&) = delete;
  Regex& operator=(const Regex&) = delete;
  ~Regex() { regfree(&compiled_); }

  /// The first match, as a part of `text`.
  [[nodiscard]] std::optional<std::string_view> find(std::string_view text) const {
    regmatch_t match{0, static_cast<regoff_t>(text.size())};
    if (text.empty() || regexec(&compiled_, text.data(), 1, &match, REG_STARTEND) != 0)
      return std::nullopt;
    return text.substr(match.rm_so, match.rm_eo - match.rm_so);
  }

 private:
  regex_t compiled_{};
};

/// The identifiers and keywords in a text.
inline std::vector<std::string_view> words_of(std::string_view text) {
  const auto in_word = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_';
  };
  std::vector<std::string_view> words;
  for (const char* start = text.begin();
       (start = std::find_if(start, text.end(), in_word)) != text.end();) {
    const char* const end = std::find_if_not(start, text.end(), in_word);
    if (std::isdigit(static_cast<unsigned char>(*start)) == 0) words.emplace_back(start, end);
    start = end;
  }
  return words;
}

}  // namespace bytelane
