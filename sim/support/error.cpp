#include "sim/support/error.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstring>
#include <numeric>
#include <vector>

namespace bytelane {
namespace {

constexpr std::size_t kLongestQuote = 60;

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replace = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replace, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

void fail_with(fmt::string_view format, fmt::format_args args) {
  throw UserError(fmt::vformat(format, args));
}

void fail_to(std::string_view what) { fail("cannot {}: {}", what, std::strerror(errno)); }

void print_error(std::string_view message) {
  std::fputs(fmt::format("bytelane: {}\n", message).c_str(), stderr);
}

std::string printable(std::string_view text) {
  if (std::ranges::all_of(text, [](char letter) { return letter >= ' ' && letter <= '~'; }))
    return std::string(text);
  const std::string escaped = fmt::format("{:?}", text);
  std::string result;
  for (std::size_t i = 1; i + 1 < escaped.size(); ++i) {
    // Quotes and backslashes are harmless, so they lose their escapes again.
    if (escaped[i] == '\\' && (escaped[i + 1] == '"' || escaped[i + 1] == '\\')) ++i;
    result += escaped[i];
  }
  return result;
}

std::string quote(std::string_view text) {
  return fmt::format("'{}{}'", printable(text.substr(0, kLongestQuote)),
                     text.size() > kLongestQuote ? "..." : "");
}

std::optional<std::string_view> closest(std::string_view word,
                                        std::span<const std::string_view> known) {
  const std::string typed = lower_case(word.substr(0, kLongestQuote));
  const auto distance = [&](std::string_view other) {
    return edit_distance(typed, lower_case(other));
  };
  const auto nearest = std::ranges::min_element(known, {}, distance);
  const bool is_close =
      nearest != known.end() && distance(*nearest) <= std::min<std::size_t>(2, typed.size() / 2);
  return is_close ? std::optional(*nearest) : std::nullopt;
}

std::string suggest(std::string_view word, std::span<const std::string_view> known,
                    std::string_view otherwise) {
  if (const auto meant = closest(word, known)) return fmt::format("did you mean '{}'?", *meant);
  if (!otherwise.empty()) return std::string(otherwise);
  if (known.size() == 1) return fmt::format("use {}", known.front());
  return fmt::format("use {} or {}", fmt::join(known.first(known.size() - 1), ", "), known.back());
}

}  // namespace bytelane
