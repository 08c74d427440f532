#pragma once

#include <span>
#include <string>
#include <vector>

#include "sim/report/text.hpp"

// In this folder, a string that is called `html` or `svg` is markup, and any other is plain text.

namespace bytelane {

/// page.css and page.js, which the build puts into the program.
extern const std::string_view kPageStyle;
extern const std::string_view kPageScript;

/// Markup that shows the text as it is. A longer text is cut, so that a page's size has a bound.
std::string escaped(std::string_view text, std::size_t most_characters = 2000);

std::string paragraph_html(std::string_view text, bool is_quiet = false);
std::string preformatted_html(std::string_view text);
/// Says how many items of a list were left out, if any were.
std::string rest_html(std::size_t all, std::size_t shown);
std::string details_html(std::string_view summary, std::string_view html, bool is_open = false);
/// A wide picture scrolls on a narrow screen, and any other shrinks.
std::string figure_html(std::string_view svg, std::string_view caption = "", bool is_wide = false);

/// The first row heads the columns. Each has a letter in `columns`: '<' for left, '>' for right, or
/// 'c' for code. It shows the first `most_rows`, and says if there are more.
std::string table_html(std::string_view columns, std::span<const Cells> rows,
                       std::size_t most_rows = 200);

/// A report that needs no other file.
struct Page {
  std::string title;
  std::string verdict{};
  std::string body_html{};
  std::string picture{};  ///< The main picture, as an SVG file.
  std::vector<Cells> settings{};

  /// A section whose `html` is empty is left out.
  void add_section(std::string_view heading, std::string_view html);
  [[nodiscard]] std::string html(std::string_view command_line) const;
};

}  // namespace bytelane
