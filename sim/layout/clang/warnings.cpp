#include "sim/layout/clang/warnings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "sim/layout/clang/text_search.hpp"

namespace bytelane {
namespace {

constexpr std::size_t kLongestHead = 400;

std::string at_line(const Place& place, std::string_view text) {
  const std::string file = place.file_name();
  return fmt::format("{} ({}:{})", text, file.substr(file.rfind('/') + 1), place.line);
}

std::string header_named_in(const Diagnostic& missing) {
  return missing.text.substr(0, missing.text.find('\'', 1) + 1);
}

/// Such a header defines no macro on which a member could hang.
bool is_harmless(const Diagnostic& missing) {
  static const Regex usual(
      "^'(c?(assert|ctype|errno|inttypes|math|signal|std[a-z]+|string|time)(\\.h)?|"
      "(stdafx|pch|tchar|conio|unistd)\\.h|[a-z_]+)'");
  return usual.find(missing.text).has_value();
}

bool is_in_method(CXCursor record, unsigned offset) {
  return is_record(record) && std::ranges::any_of(children_of(record), [&](CXCursor child) {
           const bool has_code =
               child.kind == CXCursor_CXXMethod || child.kind == CXCursor_Constructor ||
               child.kind == CXCursor_Destructor || child.kind == CXCursor_ConversionFunction ||
               child.kind == CXCursor_FriendDecl;
           return has_code && start_of(child).offset <= offset && offset < end_of(child).offset;
         });
}

}  // namespace

Warnings::Warnings(const Unit& unit, const Header& header) : unit_(unit), header_(header) {
  for (const Diagnostic& diagnostic : unit.diagnostics) classify(diagnostic);
  read_directives();
}

void Warnings::read_directives() {
  const Directives directives(unit_, header_);
  for (const Place& place : directives.packs_by_macro) {
    if (!is_msvc(header_.abi))
      doubt_packing(place, "GCC expands no macro in #pragma pack; write the number");
  }
  for (const Directives::OpenQuestion& question : directives.questions) {
    const auto missing = std::ranges::find_if(missing_headers_, [&](const Diagnostic* diagnostic) {
      return !is_harmless(*diagnostic) &&
             unit_.position(diagnostic->place) < unit_.position(question.start);
    });
    if (missing == missing_headers_.end()) continue;
    const std::string why =
        at_line(question.start, fmt::format("it depends on '{}'", question.line)) +
        fmt::format(", and {} was not found; add its folder with -I, or an empty file of that name",
                    header_named_in(**missing));
    questions_.emplace_back(question, why);
    if (question.packs) stretches_.push_back({unit_.position(question.start), {~0U}, why});
  }
}

void Warnings::classify(const Diagnostic& diagnostic) {
  static const Regex packing_header(
      "(psh|push|pop)pack|['/]pack(ed|ing)?[0-9.]|"
      "pack_?(on|off|begin|start|end|push|pop)|[be]pstruct",
      REG_ICASE);
  static const Regex packing_word("pack|align|_struct", REG_ICASE);
  static const Regex condition(R"(^\s*#\s*(if|elif|error|[a-z]*\s+pack))", REG_ICASE);
  static const Regex packing_starts(
      R"(pack(ed)?(_\w*(begin|start|push)|\s*\(\s*(push|[0-9]))|(begin|start)_pack)", REG_ICASE);
  const std::string_view line = line_of(diagnostic.place);

  if (diagnostic.text.find("' file not found") != std::string::npos) {
    missing_headers_.push_back(&diagnostic);
    if (packing_header.find(diagnostic.text)) {
      doubt_packing(diagnostic.place,
                    header_named_in(diagnostic) +
                        " was not found; add its folder with -I, or use #pragma pack");
    }
  } else if (diagnostic.option.ends_with("pragmas")) {
    // A pop with nothing to pop changes nothing, unless a missing header should have pushed.
    if (diagnostic.text.ends_with("stack empty")) {
      if (!stretches_.empty() ||
          std::ranges::all_of(missing_headers_, [](auto* m) { return is_harmless(*m); }))
        return;
      stretches_.push_back(
          {{},
           unit_.position(diagnostic.place),
           at_line(diagnostic.place, "its packing may be lost: a #pragma pack(pop) has no push") +
               hint()});
    } else if (packing_word.find(line)) {
      doubt_packing(
          diagnostic.place,
          fmt::format(
              "the compiler ignores '{}'; write it like #pragma pack(1), with 1, 2, 4, 8 or 16",
              line));
    }
  } else if (diagnostic.option.empty() &&
             (diagnostic.place.file == nullptr || condition.find(line))) {
    stretches_.push_back(
        {unit_.position(diagnostic.place),
         {~0U},
         at_line(diagnostic.place, "the preprocessor failed: " + diagnostic.text)});
  } else if (diagnostic.option.empty() && packing_starts.find(line)) {
    Place start = diagnostic.place;
    start.offset = line.data() - unit_.text(start.file).data();
    doubt_packing(
        start,
        fmt::format(
            "the compiler does not understand '{}'; define that macro with -D, or use #pragma pack",
            line));
  } else if (diagnostic.option.empty() || diagnostic.option == "-Wunknown-attributes" ||
             packing_word.find(diagnostic.text)) {
    by_place_.emplace(std::pair(diagnostic.place.file, diagnostic.place.offset), &diagnostic);
  }
}

/// Up to the line that would have ended the packing.
void Warnings::doubt_packing(const Place& place, const std::string& why) {
  static const Regex ending(
      R"(^.*(pack\s*\(\s*(pop|\))|poppack|pack_?(off|pop)|pack\w*_end|end_pack|epstruct).*$)",
      REG_ICASE | REG_NEWLINE);
  const Position from = unit_.position(place);
  if (!stretches_.empty() && stretches_.back().from <= from && from <= stretches_.back().to) return;

  const std::string_view text = unit_.text(place.file);
  Place end = place;
  const auto found = ending.find(text.substr(std::min(text.find('\n', end.offset), text.size())));
  if (found) end.offset = found->end() - text.begin();
  stretches_.push_back({from, found ? unit_.position(end) : Position{~0U},
                        at_line(place, "its packing is lost: " + why)});
}

std::string Warnings::in_statement(CXCursor declaration) const {
  if (by_place_.empty()) return "";
  const Place start = start_of(declaration);
  const std::string_view text = unit_.text(start.file);
  const std::size_t first = start.offset == 0 ? 0 : text.find_last_of(";{}", start.offset - 1) + 1;
  const std::size_t last =
      std::min(text.find_first_of(";=", end_of(declaration).offset), text.size());

  const auto end = by_place_.upper_bound({start.file, last});
  for (auto next = by_place_.lower_bound({start.file, first}); next != end; ++next) {
    const Diagnostic& found = *next->second;
    if (is_in_method(declaration, found.place.offset)) continue;
    if (found.option.empty()) return at_line(found.place, found.text) + hint();
    return at_line(found.place, "the compiler drops an attribute: " + found.text);
  }
  return "";
}

std::string Warnings::in_preprocessing(CXCursor declaration) const {
  static const Regex inner_pack(R"(^\s*#\s*pragma\s+pack)", REG_NEWLINE);
  const Place start = start_of(declaration);
  const unsigned end = end_of(declaration).offset;
  const std::string_view source = source_of(declaration);
  for (const auto& [question, why] : questions_) {
    const bool overlaps = question.start.file == start.file && question.start.offset < end &&
                          start.offset < question.end;
    // An attribute after the brace lies beyond the extent.
    const std::string_view statement =
        unit_.text(start.file)
            .substr(start.offset, unit_.text(start.file).find(';', end) - start.offset);
    const auto is_defined_there = [&defines = question.defines](std::string_view word) {
      return defines.contains(word);
    };
    if (overlaps ||
        (!question.defines.empty() && std::ranges::any_of(words_of(statement), is_defined_there)))
      return why;
  }
  if (!is_record(declaration)) return "";

  const Position position = unit_.position(start);
  for (const Stretch& stretch : stretches_) {
    if (stretch.from <= position && position <= stretch.to) return stretch.why;
  }
  if (source.find('#') == std::string_view::npos) return "";
  const auto is_inside = [&](const Diagnostic* missing) {
    return missing->place.file == start.file &&
           missing->place.offset - start.offset < source.size();
  };
  if (const auto missing = std::ranges::find_if(missing_headers_, is_inside);
      missing != missing_headers_.end()) {
    return at_line((*missing)->place, (*missing)->text);
  }
  return inner_pack.find(source)
             ? "compilers differ on a #pragma pack between its braces; move that above it"
             : "";
}

std::vector<std::string> Warnings::lost_definitions(const std::vector<CXCursor>& records) const {
  static const Regex head(R"(^[^;{}]*(struct|union|class)([^;{}=*,]*[^;{}=*,) ])?\s*\{)",
                          REG_ICASE);
  std::set<std::pair<CXFile, unsigned>> accounted_for;
  for (const CXCursor record : records)
    accounted_for.emplace(start_of(record).file, start_of(record).offset);

  std::vector<std::string> messages;
  for (const auto& [place, error] : by_place_) {
    const std::string_view text = unit_.text(place.first);
    const unsigned from = line_of(error->place).data() - text.data();
    const auto found =
        error->option.empty() ? head.find(text.substr(from, kLongestHead)) : std::nullopt;
    if (!found || accounted_for.lower_bound({place.first, from}) !=
                      accounted_for.lower_bound({place.first, from + found->size()}))
      continue;
    accounted_for.emplace(place.first, from);
    messages.push_back(fmt::format(
        "{}:{}: a definition could not be read: {}; if a word there is a macro, define it with -D",
        error->place.file_name(), error->place.line, error->text));
  }
  return messages;
}

std::string Warnings::first_error() const {
  const auto error = std::ranges::find(unit_.diagnostics, "", &Diagnostic::option);
  return error == unit_.diagnostics.end() ? "" : at_line(error->place, error->text) + hint();
}

std::string_view Warnings::line_of(const Place& place) const {
  const std::string_view text = unit_.text(place.file);
  if (text.empty()) return text;
  const std::size_t first = place.offset == 0 ? 0 : text.find_last_of("\r\n", place.offset - 1) + 1;
  return text.substr(first, text.find_first_of("\r\n", first) - first);
}

std::string Warnings::hint() const {
  if (missing_headers_.empty()) return "";
  const auto likeliest =
      std::ranges::min(missing_headers_, {}, [](auto* missing) { return is_harmless(*missing); });
  return fmt::format(
      "; {} was not found: add its folder with -I, or define what is lacking with -D{}",
      header_named_in(*likeliest),
      !Unit::has_system_headers(header_.abi) &&
              line_of(likeliest->place).find('<') != std::string_view::npos
          ? "; only the host's --abi has the system's headers"
          : "");
}

}  // namespace bytelane
