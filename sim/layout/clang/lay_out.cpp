#include "sim/layout/clang/lay_out.hpp"

#include <algorithm>
#include <filesystem>

#include "sim/layout/clang/records/arrangements.hpp"
#include "sim/layout/clang/records/record_reader.hpp"
#include "sim/support/error.hpp"

namespace bytelane {
namespace {

std::unique_ptr<Definitions> compile_as(const Header& header, const Dialect& dialect) {
  return std::make_unique<Definitions>(Unit::with_prelude(header, dialect), header);
}

std::ptrdiff_t valid_records(Definitions& definitions) {
  return std::ranges::count(definitions.listed(), "",
                            [&](CXCursor record) { return definitions.error(record); });
}

/// Whether the source has [[attributes]] and no :: outside them. In C23 mode, clang 14 loops for
/// ever on a line such as "using std::size_t;".
bool may_be_c23(const Unit& unit) {
  bool has_attribute = false;
  for (CXFile file : unit.own_files()) {
    bool in_attribute = false;
    for (TokenSpan rest = unit.tokens(file).between(0); !rest.empty(); rest = rest.subspan(1)) {
      if (starts_with(rest, {"[", "["})) in_attribute = has_attribute = true;
      if (rest.front().text == "]" || rest.front().text == ";") in_attribute = false;
      if (!in_attribute && (starts_with(rest, {":", ":"}) || rest.front().text == "::"))
        return false;
    }
  }
  return has_attribute;
}

/// A .h file or a snippet is C, unless it compiles only as C++, or has more valid records as that.
std::unique_ptr<Definitions> compile(const Header& header) {
  constexpr std::array kCppEndings =
      name_list(".cpp", ".cc", ".cxx", ".c++", ".hpp", ".hh", ".hxx");
  const std::string ending = lower_case(std::filesystem::path(header.name).extension().string());
  if (std::ranges::count(kCppEndings, ending) != 0) return compile_as(header, {.is_cpp = true});
  std::unique_ptr<Definitions> as_c = compile_as(header, {});
  if (!as_c->diagnostics.first_error().empty() && may_be_c23(as_c->unit))
    as_c = compile_as(header, {.is_c23 = true});
  if (as_c->diagnostics.first_error().empty()) return as_c;
  if (ending == ".c" && valid_records(*as_c) == std::ssize(as_c->listed()) &&
      as_c->errors().empty())
    return as_c;
  std::unique_ptr<Definitions> as_cpp = compile_as(header, {.is_cpp = true});
  return as_cpp->diagnostics.first_error().empty() || valid_records(*as_cpp) > valid_records(*as_c)
             ? std::move(as_cpp)
             : std::move(as_c);
}

}  // namespace

Layouts lay_out(const Header& header) {
  const std::unique_ptr<Definitions> definitions = compile(header);
  Layouts layouts;
  RecordReader reader(definitions->unit, header, layouts.records);
  for (const CXCursor cursor : definitions->listed()) {
    const std::string error = definitions->error(cursor);
    if (!error.empty()) layouts.records.push_back(heading_of(cursor));
    const RecordIndex index = layouts.listed.emplace_back(
        error.empty() ? reader.read(cursor) : layouts.records.size() - 1);
    Record& record = layouts.records[index];
    record.name = definitions->name(cursor);
    if (!error.empty()) record.error = error;
    if (error.empty()) record.align = definitions->typedef_alignment(cursor).value_or(record.align);
    record.arranged[Arrangement::declared] = index;
  }
  layouts.errors = definitions->errors();
  layouts.files = definitions->unit.included_files();
  add_arrangements(header, *definitions, layouts);
  return layouts;
}

}  // namespace bytelane
