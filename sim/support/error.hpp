#pragma once

#include <fmt/core.h>

#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "bytelane/base/names.hpp"
#include "sim/support/strings.hpp"

namespace bytelane {

/// Bad usage or bad input. The text is for the user.
struct UserError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

[[noreturn]] void fail_with(fmt::string_view format, fmt::format_args args);

template <typename... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  fail_with(format, fmt::make_format_args(args...));
}

/// Throws an error with the text of errno, after a system call has failed.
[[noreturn]] void fail_to(std::string_view what);

void print_error(std::string_view message);

/// A user's text, made safe for a terminal: control characters and broken UTF-8 are escaped.
std::string printable(std::string_view text);
/// Like printable(), but in quotes, and cut short if the text is long.
std::string quote(std::string_view text);

/// The known word that `word` is, or may be a slip for.
std::optional<std::string_view> closest(std::string_view word,
                                        std::span<const std::string_view> known);
/// "did you mean 'x'?" if a known word is close to `word`, else "use a, b or c". If there are too
/// many to list, `otherwise`.
std::string suggest(std::string_view word, std::span<const std::string_view> known,
                    std::string_view otherwise = {});

/// The enum value of that name in any letter case, or an error that calls it a `what`.
template <typename Enum>
Enum parse_name(std::string_view text, std::string_view what) {
  if (const auto value = from_name<Enum>(lower_case(text))) return *value;
  fail("unknown {} {}; {}", what, quote(text), suggest(text, kNames<Enum>));
}

}  // namespace bytelane
