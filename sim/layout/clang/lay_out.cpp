#include "sim/layout/clang/lay_out.hpp"

#include <algorithm>
#include <filesystem>

#include "sim/layout/clang/arrangements.hpp"
#include "sim/layout/clang/record_reader.hpp"
#include "sim/support/error.hpp"

namespace bytelane {
namespace {

std::unique_ptr<Definitions> compile_as(const Header& header, bool is_cpp) {
  return std::make_unique<Definitions>(Unit::with_prelude(header, is_cpp), header);
}

std::ptrdiff_t sound_records(Definitions& definitions) {
  return std::ranges::count(definitions.listed(), "",
                            [&](CXCursor record) { return definitions.flaw(record); });
}

/// A .h file or a snippet is C, unless more of it is sound as C++.
std::unique_ptr<Definitions> compile(const Header& header) {
  constexpr std::array kCppEndings =
      name_list(".cpp", ".cc", ".cxx", ".c++", ".hpp", ".hh", ".hxx");
  const std::string ending = lower_case(std::filesystem::path(header.name).extension().string());
  if (std::ranges::count(kCppEndings, ending) != 0) return compile_as(header, true);
  std::unique_ptr<Definitions> as_c = compile_as(header, false);
  if (as_c->warnings.first_error().empty()) return as_c;
  if (ending == ".c" && sound_records(*as_c) == std::ssize(as_c->listed()) &&
      as_c->errors().empty())
    return as_c;
  std::unique_ptr<Definitions> as_cpp = compile_as(header, true);
  return sound_records(*as_cpp) > sound_records(*as_c) ? std::move(as_cpp) : std::move(as_c);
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
