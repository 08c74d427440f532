#include "sim/layout/clang/records/probes.hpp"

#include <fmt/format.h>

#include <utility>

#include "sim/layout/clang/checks/diagnostics.hpp"

namespace bytelane {
namespace {

constexpr std::string_view kPrefix = "bytelane_probe_";

/// Where the statement of a record ends. A macro that makes a record may bring its own semicolon.
std::size_t statement_end(const Unit& unit, const Place& record_end) {
  const std::string_view text = unit.text(record_end.file);
  const std::size_t offset = record_end.offset;
  const std::size_t semicolon = unit.tokens(record_end.file).find(offset, {";"});
  const bool is_own = text[offset - 1] == '}' || semicolon < text.find('\n', offset);
  return is_own && semicolon < text.size() ? semicolon + 1 : offset;
}

}  // namespace

void Probes::add(CXCursor beside, std::string_view keyword, std::string_view body, unsigned pack,
                 Take take) {
  const std::string name = fmt::format("{}{}", kPrefix, takers_.size());
  takers_.push_back(std::move(take));
  const std::string definition =
      fmt::format("\n#pragma pack(push)\n#pragma pack({})\n{}{} {{\n{}}};\n#pragma pack(pop)\n",
                  pack == 0 ? "" : std::to_string(pack), keyword, name, body);
  if (unit_.dialect.is_cpp) {
    const Place end = end_of(beside);
    if (unit_.text(end.file)[end.offset - 1] == '}')
      insertions_[end.file][end.offset - 1] += definition;
    return;
  }
  // In C a probe needs a block of its own, or the enumerators that it defines would clash.
  CXCursor outermost = beside;
  while (is_record(clang_getCursorLexicalParent(outermost)))
    outermost = clang_getCursorLexicalParent(outermost);
  const Place end = end_of(outermost);
  const bool is_local = clang_getCursorSemanticParent(outermost).kind == CXCursor_FunctionDecl;
  insertions_[end.file][statement_end(unit_, end)] +=
      fmt::format(" {}{{{}}}", is_local ? "" : "void " + name + "(void) ", definition);
}

void Probes::compile(std::vector<Record>& records) {
  if (insertions_.empty()) return;
  std::map<std::string, std::string> edited;
  for (const auto& [file, insertions] : std::exchange(insertions_, {})) {
    const std::string_view original = unit_.text(file);
    std::string& text = edited[text_of(clang_getFileName(file))];
    std::size_t copied = 0;
    for (const auto& [offset, insertion] : insertions) {
      text.append(original.substr(copied, offset - copied)).append(insertion);
      copied = offset;
    }
    text.append(original.substr(copied));
  }

  const Unit probed(header_, unit_.dialect, std::move(edited));
  const Diagnostics diagnostics(probed, header_);
  RecordReader reader(probed, header_, records);
  visit_once(probed.root(), [&](CXCursor cursor) {
    if (!is_record(cursor)) return CXChildVisit_Recurse;
    const std::string name = name_of(cursor);
    if (!name.starts_with(kPrefix)) return CXChildVisit_Recurse;
    if (clang_isInvalidDeclaration(cursor) == 0 && diagnostics.in_statement(cursor).empty()) {
      const RecordIndex probe = reader.read(cursor);
      if (records[probe].error.empty()) takers_.at(std::stoul(name.substr(kPrefix.size())))(probe);
    }
    return CXChildVisit_Continue;
  });
}

}  // namespace bytelane
