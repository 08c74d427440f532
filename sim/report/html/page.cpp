#include "sim/report/html/page.hpp"

#include <fmt/format.h>

#include "sim/report/text.hpp"
#include "sim/support/error.hpp"

namespace bytelane {
namespace {

constexpr std::size_t kLongestCell = 200;
constexpr std::size_t kLongestListing = 10'000;
constexpr std::size_t kLargestTable = 150'000;

/// Wraps wide content in a box that scrolls, and takes the focus so that the keyboard can scroll
/// it.
std::string scrolling(std::string_view html) {
  return fmt::format(R"(<div class="scroll" tabindex="0">{}</div>)", html);
}

std::string row_html(std::string_view columns, const Cells& cells, bool is_head) {
  std::string html = "<tr>";
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const std::string_view style = columns[i] == '>'               ? R"( class="r")"
                                   : columns[i] == 'c' && !is_head ? R"( class="c")"
                                                                   : "";
    html += fmt::format("<{0}{1}>{2}</{0}>", is_head ? "th" : "td", style,
                        i < cells.size() ? escaped(cells[i], kLongestCell) : "");
  }
  return html + "</tr>\n";
}

}  // namespace

std::string escaped(std::string_view text, std::size_t most_characters) {
  std::string_view rest = prefix_of(text, most_characters).substr(0, 4 * most_characters);
  const bool is_cut = rest.size() < text.size();
  std::string html;
  while (!rest.empty()) {
    const std::size_t end = std::min(rest.find_first_of("\n\t\r"), rest.size());
    for (const char letter : printable(rest.substr(0, end))) {
      constexpr std::string_view kSpecial = "&<>\"";
      const std::size_t special = kSpecial.find(letter);
      special == std::string_view::npos
          ? html += letter
          : html += name_list("&amp;", "&lt;", "&gt;", "&quot;")[special];
    }
    html += rest.substr(end, 1);
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
  return is_cut ? html + "…" : html;
}

std::string paragraph_html(std::string_view text, bool is_quiet) {
  return text.empty()
             ? ""
             : fmt::format("<p{}>{}</p>\n", is_quiet ? R"( class="quiet")" : "", escaped(text));
}

std::string preformatted_html(std::string_view text) {
  return text.empty() ? "" : fmt::format("<pre>{}</pre>\n", escaped(text, kLongestListing));
}

std::string details_html(std::string_view summary, std::string_view html, bool is_open) {
  return fmt::format("<details{}><summary>{}</summary>\n{}</details>\n", is_open ? " open" : "",
                     escaped(summary, kLongestCell), html);
}

std::string figure_html(std::string_view svg, std::string_view caption, bool is_wide) {
  return fmt::format(
      "<figure{}>{}{}</figure>\n", is_wide ? R"( class="wide")" : "",
      is_wide ? scrolling(svg) : svg,
      caption.empty() ? "" : fmt::format("<figcaption>{}</figcaption>", escaped(caption)));
}

std::string table_html(std::string_view columns, std::span<const Cells> rows,
                       std::size_t most_rows) {
  if (rows.size() < 2) return "";
  std::string html = "<table><thead>" + row_html(columns, rows.front(), true) + "</thead><tbody>\n";
  std::size_t next = 1;
  while (next < rows.size() && next <= most_rows && html.size() < kLargestTable)
    html += row_html(columns, rows[next++], false);
  return scrolling(html + "</tbody></table>") + rest_html(rows.size(), next);
}

std::string rest_html(std::size_t all, std::size_t shown) {
  return all <= shown
             ? ""
             : paragraph_html(fmt::format("And {} more; --json has all.", all - shown), true);
}

void Page::add_section(std::string_view heading, std::string_view html) {
  if (!html.empty())
    body_html +=
        fmt::format("<section><h2>{}</h2>\n{}</section>\n", escaped(heading, kLongestCell), html);
}

std::string Page::html(std::string_view command_line) const {
  const std::string all_settings =
      settings.empty() ? "" : details_html("All settings", table_html("cc<", settings));
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>{0}</title>
<style>
{1}</style>
</head>
<body>
<main>
<h1>{0}</h1>
<p class="verdict">{2}</p>
{3}<section><h2>To reproduce this</h2>
{4}{5}{6}</section>
</main>
<script>
{7}</script>
</body>
</html>
)",
                     escaped(title), kPageStyle, escaped(verdict), body_html,
                     preformatted_html(command_line), all_settings,
                     paragraph_html("Made by bytelane " BYTELANE_VERSION ".", true), kPageScript);
}

}  // namespace bytelane
