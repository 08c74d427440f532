#include "sim/layout/clang/declaration.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/layout/clang/regex.hpp"

namespace bytelane {
namespace {

std::string attributes_but_packed(CXCursor declaration) {
  static const Regex packed(R"((__attribute__\(\(packed\)\)|\[\[gnu::packed\]\]) )");
  std::string attributes = attributes_of(declaration);
  while (const auto found = packed.find(attributes))
    attributes.erase(found->data() - attributes.data(), found->size());
  return attributes;
}

std::string_view comment_after(std::string_view rest) {
  rest = rest.substr(0, rest.find_first_of("\r\n"));
  rest = rest.substr(std::min(rest.find_first_not_of(" \t"), rest.size()));
  if (rest.starts_with("//") && !rest.ends_with('\\')) return rest;
  return rest.starts_with("/*") && rest.find("*/") != std::string_view::npos
             ? rest.substr(0, rest.find("*/") + 2)
             : "";
}

/// The field's statement as the user wrote it, with its macros and its comment. Empty if the
/// statement declares more than this field, or comes from a macro.
std::string as_written(CXCursor record, std::span<const CXCursor> fields, std::size_t index) {
  const CXCursor field = fields[index];
  const std::string_view text = file_text(record);
  const Place start = start_of(field);
  std::size_t first = start.offset;
  std::size_t last = end_of(field).offset;
  // An anonymous member's extent is only its keyword.
  if (const CXCursor type = clang_getTypeDeclaration(clang_getCursorType(field));
      clang_Cursor_isAnonymousRecordDecl(type) != 0) {
    last = end_of(type).offset;
  }
  for (const CXCursor part : children_of(field)) {
    const bool defines_tag =
        (is_record(part) || part.kind == CXCursor_EnumDecl) && !tag_of(part).empty();
    if (defines_tag || part.kind == CXCursor_PackedAttr) return "";
    if (clang_isAttribute(part.kind) != 0)
      first = std::min<std::size_t>(first, start_of(part).offset);
  }
  last = text.find(';', last);
  const bool is_alone = (index == 0 || end_of(fields[index - 1]).offset <= first) &&
                        (index + 1 == fields.size() || last < start_of(fields[index + 1]).offset);
  const bool is_inside = start.file == start_of(record).file && start_of(record).offset < first &&
                         last < end_of(record).offset;
  // An attribute's extent leaves out the __attribute__(( or __declspec( before it.
  if (!is_alone || !is_inside || first != start.offset) return "";
  const std::string_view comment = comment_after(text.substr(last + 1));
  std::string statement = fmt::format("{};{}{}", text.substr(first, last - first),
                                      comment.empty() ? "" : "  ", comment);
  std::erase(statement, '\r');
  return statement;
}

}  // namespace

Declaration::Declaration(CXCursor record, const std::string& name, bool is_cpp)
    : keyword((record.kind == CXCursor_UnionDecl ? "union " : "struct ") +
              attributes_but_packed(record)),
      tag(tag_of(record)),
      typedef_name(tag.empty() && name != "(unnamed)" ? name : "") {
  const std::vector<CXCursor> fields = fields_of(record);
  for (std::size_t i = 0; i < fields.size(); ++i) {
    std::string text = as_written(record, fields, i);
    members.push_back(text.empty()
                          ? attributes_but_packed(fields[i]) + printed(fields[i], false) + ';'
                          : std::move(text));
  }
  for (const CXCursor part : children_of(record)) {
    const bool is_type = is_record(part) || part.kind == CXCursor_EnumDecl;
    if (is_cpp && !is_type && part.kind != CXCursor_FieldDecl && clang_isAttribute(part.kind) == 0)
      has_more = true;
    if (!is_type || clang_isCursorDefinition(part) == 0 || tag_of(part).empty()) continue;
    const std::size_t end = end_of(part).offset;
    std::string text(file_text(part).substr(start_of(part).offset, end - start_of(part).offset));
    for (const CXCursor attribute : children_of(part)) {
      if (clang_isAttribute(attribute.kind) != 0 && start_of(attribute).offset > end) {
        text += ' ' + attributes_of(part);
        break;
      }
    }
    types.push_back(text + ";\n");
  }
}

std::string Declaration::body(std::span<const std::size_t> order) const {
  std::string text;
  for (const std::size_t index : order) text += "    " + members[index] + '\n';
  return text;
}

std::string Declaration::text(std::span<const std::size_t> order, bool is_cpp) const {
  // In C, a type that is defined inside a struct belongs to the scope around it.
  std::string before;
  std::string inside = has_more ? "    // ... its other declarations, as they were\n" : "";
  for (const std::string& type : types) is_cpp ? inside += "    " + type : before += type;
  return fmt::format("{}{}{}{}{}{{\n{}{}}}{}{};\n", before, typedef_name.empty() ? "" : "typedef ",
                     keyword, tag, tag.empty() ? "" : " ", inside, body(order),
                     typedef_name.empty() ? "" : " ", typedef_name);
}

}  // namespace bytelane
