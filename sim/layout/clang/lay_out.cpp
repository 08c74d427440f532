#include "sim/layout/clang/lay_out.hpp"

#include <algorithm>
#include <filesystem>

#include "sim/layout/clang/arrangements.hpp"
#include "sim/layout/clang/record_reader.hpp"
#include "sim/support/error.hpp"

namespace bytelane {
namespace {

std::unique_ptr<Definitions> compile_as(const Header& header, const Dialect& dialect) {
  return std::make_unique<Definitions>(Unit::with_prelude(header, dialect), header);
}

std::ptrdiff_t sound_records(Definitions& definitions) {
  return std::ranges::count(definitions.listed(), "",
                            [&](CXCursor record) { return definitions.flaw(record); });
}

/// As C23, clang 14 never ends on a line such as "using std::size_t;".
bool may_be_c23(const Unit& unit) {
  bool has_attribute = false;
  for (CXFile file : unit.own_files()) {
    const std::string_view text = unit.text(file);
    has_attribute = has_attribute || text.find("[[") != std::string_view::npos;
    for (std::size_t at = 0; (at = text.find("::", at)) != std::string_view::npos; at += 2) {
      const std::size_t bracket = text.find_last_of("[];", at);
      if (bracket == std::string_view::npos || !text.substr(0, bracket + 1).ends_with("[["))
        return false;
    }
  }
  return has_attribute;
}

/// A .h file or a snippet is C, unless it compiles only as C++, or more of it is sound as that.
std::unique_ptr<Definitions> compile(const Header& header) {
  constexpr std::array kCppEndings =
      name_list(".cpp", ".cc", ".cxx", ".c++", ".hpp", ".hh", ".hxx");
  const std::string ending = lower_case(std::filesystem::path(header.name).extension().string());
  if (std::ranges::count(kCppEndings, ending) != 0) return compile_as(header, {.is_cpp = true});
  std::unique_ptr<Definitions> as_c = compile_as(header, {});
  if (!as_c->warnings.first_error().empty() && may_be_c23(as_c->unit))
    as_c = compile_as(header, {.is_c23 = true});
  if (as_c->warnings.first_error().empty()) return as_c;
  if (ending == ".c" && sound_records(*as_c) == std::ssize(as_c->listed()) &&
      as_c->errors().empty())
    return as_c;
  std::unique_ptr<Definitions> as_cpp = compile_as(header, {.is_cpp = true});
  return as_cpp->warnings.first_error().empty() || sound_records(*as_cpp) > sound_records(*as_c)
             ? std::move(as_cpp)
             : std::move(as_c);
}

}  // namespace

Layouts lay_out(const Header& header) {
  const std::unique_ptr<Definitions> definitions = compile(header);
  Layouts layouts;
  RecordReader reader(layouts.records);
  for (const CXCursor cursor : definitions->listed()) {
    const std::string flaw = definitions->flaw(cursor);
    if (!flaw.empty()) layouts.records.push_back(heading_of(cursor));
    const RecordIndex index = layouts.listed.emplace_back(
        flaw.empty() ? reader.read(cursor) : layouts.records.size() - 1);
    Record& record = layouts.records[index];
    record.name = definitions->name(cursor);
    record.flaw = flaw;
    if (flaw.empty()) record.align = clang_Type_getAlignOf(definitions->named_type(cursor));
    record.arranged[Arrangement::declared] = index;
  }
  layouts.errors = definitions->errors();
  layouts.files = definitions->unit.included_files();
  add_arrangements(header, *definitions, layouts);
  return layouts;
}

}  // namespace bytelane
