#include "sim/layout/clang/directives.hpp"

#include <algorithm>
#include <span>

#include "sim/layout/clang/text_search.hpp"

namespace bytelane {
namespace {

struct Line {
  Place place;
  std::string_view text;
  std::vector<std::string_view> words;
};

std::vector<Line> directives_in(const Unit& unit) {
  static const Regex directive(R"(^\s*#\s*[a-z]([^/]|/[^/*])*)");
  std::vector<Line> lines;
  for (CXFile file : unit.own_files()) {
    const std::string_view text = unit.text(file);
    for (std::size_t at = 0; (at = text.find('#', at)) != std::string_view::npos;) {
      const std::size_t start = text.find_last_of("\r\n", at) + 1;
      at = std::min(text.find_first_of("\r\n", at), text.size());
      if (const auto line = directive.find(text.substr(start, at - start))) {
        lines.push_back(
            {unit.place_at(file, start), line->substr(line->find('#')), words_of(*line)});
      }
    }
  }
  return lines;
}

/// An include guard is an #ifndef that a #define with no value, or with 1, follows.
bool is_open(std::span<const Line> rest, const std::set<std::string_view>& defined) {
  static const Regex of_compiler("^(defined|__cplusplus|_MSC_VER|_WIN(32|64)|__[A-Za-z0-9_]+__)$");
  const std::vector<std::string_view>& words = rest.front().words;
  if (rest.size() > 1 && rest[1].words.size() >= 2 && rest[1].words[0] == "define" &&
      rest[1].words[1] == words.back() &&
      (rest[1].text.find_last_not_of(" \t1") + 1 ==
       static_cast<std::size_t>(rest[1].words[1].end() - rest[1].text.begin()))) {
    return false;
  }
  return std::any_of(words.begin() + 1, words.end(), [&](std::string_view word) {
    return !defined.contains(word) && !of_compiler.find(word);
  });
}

bool is_condition(std::string_view word) { return word.starts_with("if") || word == "elif"; }

}  // namespace

Directives::Directives(const Unit& unit, const Header& header) {
  std::set<std::string_view> defined;
  for (const std::string_view macro : header.macros)
    defined.insert(macro.substr(0, macro.find_first_of("=(")));
  const std::vector<Line> lines = directives_in(unit);
  std::vector<std::optional<std::size_t>> nest;  // For each #if, its question if it is one.
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const auto& [place, text, words] = lines[i];
    if (words[0].starts_with("if")) nest.emplace_back();
    if (!nest.empty() && !nest.back() && is_condition(words[0]) &&
        is_open(std::span(lines).subspan(i), defined)) {
      nest.back() = questions.size();
      questions.push_back({place, place.offset, text});
    }
    const bool defines = words[0] == "define" && words.size() > 1;
    const bool packs = words[0] == "pragma" && words.size() > 1 && words[1] == "pack";
    for (const std::optional<std::size_t> open : nest) {
      if (!open) continue;
      questions[*open].end = place.offset;
      questions[*open].packs |= packs;
      if (defines) questions[*open].defines.insert(words[1]);
    }
    if (defines) defined.insert(words[1]);
    if (packs && defined.contains(words.back())) packs_by_macro.push_back(place);
    if (words[0] == "endif" && !nest.empty()) nest.pop_back();
  }
}

}  // namespace bytelane
