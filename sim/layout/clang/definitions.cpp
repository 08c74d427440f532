#include "sim/layout/clang/definitions.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/layout/clang/differences.hpp"
#include "sim/layout/clang/text_search.hpp"
#include "sim/support/error.hpp"

namespace bytelane {
namespace {

bool is_template(CXCursor cursor) {
  return cursor.kind == CXCursor_ClassTemplate || cursor.kind == CXCursor_FunctionTemplate ||
         cursor.kind == CXCursor_ClassTemplatePartialSpecialization;
}

/// Where PACKED is no macro, `struct PACKED {...}` has it as its tag, and `struct {...} PACKED;` is
/// a valid declaration of a variable. Empty if the name does not look like that.
std::string undefined_macro(const std::string& name) {
  static const Regex macro(
      "^(_+[a-z_]*(pack(ed)?|aligned)(_[a-z_]*)?|"
      "([A-Z_]*_)?(PACKED|ALIGNED)[0-9]*(_(STRUCT|ATTR[A-Z]*|END|[0-9]+))?_*|"
      "_*PACK(_STRUCT[A-Z_]*)?)$");
  if (!macro.find(name)) return "";
  return fmt::format(
      "its packing is lost: {0} is not a macro here; define it, as with "
      "-D'{0}=__attribute__((packed))'",
      name);
}

std::string because_of(std::string_view part, const std::string& cause) {
  return cause.starts_with("it needs") ? cause : fmt::format("it needs '{}': {}", part, cause);
}

/// libclang shows neither where a base lies nor the vtable pointer.
bool has_hidden_parts(CXCursor record) {
  return std::ranges::any_of(children_of(record), [](CXCursor child) {
    return child.kind == CXCursor_CXXBaseSpecifier || clang_CXXMethod_isVirtual(child) != 0;
  });
}

std::vector<CXCursor> bases_of(CXCursor declaration, bool is_cpp) {
  if (!is_cpp || !is_record(declaration)) return {};
  std::vector<CXCursor> bases = children_of(declaration);
  std::erase_if(bases, [](CXCursor child) { return child.kind != CXCursor_CXXBaseSpecifier; });
  return bases;
}

/// For a constant, that of its enum.
CXCursor definition_behind(CXCursor use) {
  const CXCursor used = clang_getCursorDefinition(use);
  return used.kind == CXCursor_EnumConstantDecl ? clang_getCursorSemanticParent(used) : used;
}

}  // namespace

Definitions::Definitions(Unit compiled, const Header& header)
    : unit(std::move(compiled)), warnings(unit, header), header_(header) {
  visit_once(unit.root(), [&](CXCursor cursor) {
    if (is_template(cursor)) return CXChildVisit_Continue;
    note(cursor);
    return CXChildVisit_Recurse;
  });
  list();
}

void Definitions::note(CXCursor cursor) {
  if (clang_isInvalidDeclaration(cursor) != 0 &&
      (is_record(cursor) || cursor.kind == CXCursor_TypedefDecl)) {
    invalid_.emplace(name_of(cursor), cursor);
  }
  if (is_record(cursor) && clang_isCursorDefinition(cursor) != 0) {
    all_.push_back(cursor);
    std::vector<std::string>& names = names_[cursor];
    if (const std::string tag = tag_of(cursor); !tag.empty()) {
      names = {tag, text_of(clang_getTypeSpelling(clang_getCursorType(cursor)))};
      if (const std::string why = undefined_macro(tag); !why.empty()) doubts_[cursor] = why;
    }
    return;
  }
  const bool is_alias =
      cursor.kind == CXCursor_TypedefDecl || cursor.kind == CXCursor_TypeAliasDecl;
  if (!is_alias && cursor.kind != CXCursor_VarDecl && cursor.kind != CXCursor_FieldDecl) return;
  for (const CXCursor defined_here : children_of(cursor)) {
    if (!is_record(defined_here)) continue;
    if (const std::string why = is_alias ? "" : undefined_macro(name_of(cursor)); !why.empty())
      doubts_[defined_here] = why;
    if (cursor.kind == CXCursor_TypedefDecl || cursor.kind == CXCursor_VarDecl)
      declared_[defined_here].push_back(cursor);
  }
  const CXCursor record =
      clang_getCursorDefinition(clang_getTypeDeclaration(element_of(clang_getCursorType(cursor))));
  if (!is_record(record)) return;
  aliases_.emplace_back(record, cursor);
}

void Definitions::list() {
  for (const auto& [record, alias] : aliases_) {
    std::vector<std::string>& names = names_[record];
    if (alias.kind != CXCursor_FieldDecl && (alias.kind != CXCursor_VarDecl || names.empty()))
      names.push_back(name_of(alias));
  }
  for (const CXCursor record : all_) {
    std::vector<std::string>& names = names_[record];
    if (names.empty() && !is_record(clang_getCursorSemanticParent(record)))
      names.emplace_back("(unnamed)");
    if (names.empty() || Unit::is_supplied(start_of(record))) continue;
    if (header_.wanted.empty() || std::ranges::count(names, header_.wanted) != 0)
      listed_.push_back(record);
  }
  const auto is_of_system = [](CXCursor record) {
    const CXSourceLocation location = clang_getCursorLocation(record);
    return clang_Location_isInSystemHeader(location) != 0 &&
           clang_Location_isFromMainFile(location) == 0;
  };
  if (!std::ranges::all_of(listed_, is_of_system)) std::erase_if(listed_, is_of_system);
}

std::vector<std::string> Definitions::errors() const {
  if (!header_.wanted.empty() && !listed_.empty()) return {};
  std::vector<std::string> messages = warnings.lost_definitions(all_);
  if (!listed_.empty() || !messages.empty()) return messages;

  std::vector<std::string_view> known;
  for (const CXCursor record : all_) {
    if (!names_.at(record).empty()) known.emplace_back(name(record));
  }
  if (!header_.wanted.empty() && !known.empty()) {
    return {fmt::format(
        "{}: no struct or union is named {}; {}", header_.name, quote(header_.wanted),
        suggest(header_.wanted, known, "'bytelane layout' with no --struct shows them all"))};
  }
  const std::string error = warnings.first_error();
  return {fmt::format("{}: it defines no struct or union{}{}", header_.name,
                      error.empty() ? "" : ": ", error)};
}

std::span<const CXCursor> Definitions::declared_with(CXCursor record) const {
  const auto found = declared_.find(record);
  return found == declared_.end() ? std::span<const CXCursor>() : found->second;
}

CXType Definitions::named_type(CXCursor record) const {
  const std::string& wanted = header_.wanted.empty() ? name(record) : header_.wanted;
  for (const CXCursor alias : declared_with(record)) {
    const CXType type = clang_getCursorType(alias);
    if (alias.kind == CXCursor_TypedefDecl && clang_getCanonicalType(type).kind == CXType_Record &&
        name_of(alias) == wanted)
      return type;
  }
  return clang_getCursorType(record);
}

std::string Definitions::flaw(CXCursor record) {
  if (!doubt(record).empty() || !unit.dialect.is_cpp || !has_hidden_parts(record))
    return doubt(record);
  return "it has a base class or virtual functions, whose bytes would look like padding; only "
         "plain structs are shown";
}

const std::string& Definitions::doubt(CXCursor declaration) {
  const auto [entry, is_new] = doubts_.try_emplace(declaration);
  std::string& why = entry->second;
  if (!is_new) return why;

  std::string found = warnings.in_statement(declaration);
  if (found.empty()) found = warnings.in_preprocessing(declaration);
  if (found.empty()) found = doubt_in_parts(declaration);
  if (found.empty() && clang_isInvalidDeclaration(declaration) != 0) {
    found = why_invalid(declaration);
  }
  if (found.empty() && is_record(declaration)) found = compiler_difference(declaration, header_);
  return why = found;
}

/// Clang forgets the type of a member that it rejects, so only the text tells.
std::string Definitions::why_invalid(CXCursor declaration) {
  for (const std::string_view name : words_of(source_of(declaration))) {
    const auto used = invalid_.find(std::string(name));
    if (used != invalid_.end() && !doubt(used->second).empty())
      return because_of(name, doubt(used->second));
  }
  return "it does not compile; the first error is: " + warnings.first_error();
}

/// Of the types and constants that it is made from.
std::string Definitions::doubt_in_parts(CXCursor declaration) {
  std::string found;
  const auto visit = [&](CXCursor part) {
    const bool is_use = part.kind == CXCursor_TypeRef || part.kind == CXCursor_DeclRefExpr;
    if (!is_use && !is_record(part) && part.kind != CXCursor_EnumDecl) return CXChildVisit_Recurse;
    const CXCursor used = definition_behind(part);
    if (clang_Cursor_isNull(used) != 0 || doubt(used).empty()) return CXChildVisit_Continue;
    found = is_use ? because_of(name_of(part), doubt(used)) : doubt(used);
    return CXChildVisit_Break;
  };
  for (const CXCursor part :
       is_record(declaration) ? fields_of(declaration) : std::vector{declaration}) {
    const CXType type = clang_getCursorType(part);
    // A pointer has its size whatever it points to.
    if (clang_getCanonicalType(type).kind == CXType_Pointer &&
        clang_isInvalidDeclaration(part) == 0)
      continue;
    visit_children(part, visit);
    if (!found.empty()) return found;
    if (const CXCursor nested = clang_getTypeDeclaration(element_of(type)); is_record(nested))
      visit(nested);
    if (!found.empty()) return found;
  }
  for (const CXCursor base : bases_of(declaration, unit.dialect.is_cpp)) {
    if (found.empty()) visit_children(base, visit);
  }
  return found;
}

}  // namespace bytelane
