#pragma once

#include <regex.h>

#include <optional>
#include <string_view>

namespace bytelane {

/// A POSIX extended expression, for the text that libclang has no tokens of: its messages and its
/// names for types. std::regex recurses for each character, and overflows the stack.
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

}  // namespace bytelane
