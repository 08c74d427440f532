#include "sim/layout/clang/records/record_reader.hpp"

#include <algorithm>

#include "sim/layout/clang/parse/regex.hpp"
#include "sim/layout/clang/records/m68k.hpp"

namespace bytelane {
namespace {

bool is_floating(CXType type) {
  return type.kind == CXType_Float || type.kind == CXType_Double ||
         type.kind == CXType_LongDouble || type.kind == CXType_Float128;
}

bool is_signed_integer(CXType type) {
  return type.kind >= CXType_Char_S && type.kind <= CXType_Int128;
}

/// Clang spells a type with no tag by its place in the source.
std::string spelling_of(CXType type) {
  static const Regex place(R"([^ ]*\((unnamed|anonymous) .*:[0-9]+:[0-9]+\))");
  std::string text = text_of(clang_getTypeSpelling(type));
  if (text.find('(') == std::string::npos) return text;
  if (const auto found = place.find(text))
    text.replace(found->data() - text.data(), found->size(), "{...}");
  return text;
}

}  // namespace

Record heading_of(CXCursor definition) {
  Record record;
  record.keyword = definition.kind == CXCursor_UnionDecl   ? "union"
                   : definition.kind == CXCursor_ClassDecl ? "class"
                                                           : "struct";
  record.file = start_of(definition).file_name();
  record.line = start_of(definition).line;
  return record;
}

RecordIndex RecordReader::read(CXCursor definition) {
  if (const auto found = known_.find(definition); found != known_.end()) return found->second;
  Record record = heading_of(definition);
  record.size = std::max(0LL, clang_Type_getSizeOf(clang_getCursorType(definition)));
  record.align = std::max(1LL, clang_Type_getAlignOf(clang_getCursorType(definition)));
  const bool packed = has_attribute(definition, CXCursor_PackedAttr) ||
                      (record.align == 1 && is_under_pragma_pack(definition));
  for (const CXCursor field : fields_of(definition))
    record.members.push_back(read_member(field, packed));
  if (header_.target.abi == Abi::m68k) correct_for_m68k(record, definition);
  records_.push_back(std::move(record));
  return known_[definition] = records_.size() - 1;
}

void RecordReader::correct_for_m68k(Record& record, CXCursor definition) {
  bool& is_wrong = wrong_sizes_[definition];
  const Record by_clang = record;
  lay_out_for_m68k(record, definition, header_, records_);
  for (const Member& member : record.members) {
    if (member.kind == Member::Kind::record && record.error.empty())
      record.error = records_[member.record].error;
  }
  if (std::ranges::any_of(fields_of(definition),
                          [&](CXCursor field) { return uses_wrong_size(field, false); }))
    record.error =
        "clang does not know GCC's rules for m68k, and a sizeof or alignof in it needs them";
  is_wrong = !record.error.empty() || record.size != by_clang.size ||
             !std::ranges::equal(record.members, by_clang.members, {}, &Member::bit_offset,
                                 &Member::bit_offset);
}

bool RecordReader::uses_wrong_size(CXCursor cursor, bool in_expression) {
  if (is_record(cursor) || clang_isAttribute(cursor.kind) != 0) return false;
  in_expression = in_expression || clang_isExpression(cursor.kind) != 0;
  if (in_expression && has_wrong_size(clang_getCursorType(cursor))) return true;
  if (cursor.kind == CXCursor_UnaryExpr) {
    const TokenSpan tokens = unit_.spelling_from(cursor);
    if (!starts_with(tokens, {"sizeof"}) || starts_with(tokens, {"sizeof", "(", "long", "double"}))
      return true;
  }
  if (cursor.kind == CXCursor_TypeRef || cursor.kind == CXCursor_DeclRefExpr) {
    const CXCursor used = definition_behind(cursor);
    const auto [entry, is_new] = wrong_values_.try_emplace(used);
    bool& is_wrong = entry->second;
    if (is_new) is_wrong = uses_wrong_size(used, false);
    return is_wrong;
  }
  return std::ranges::any_of(children_of(cursor),
                             [&](CXCursor child) { return uses_wrong_size(child, in_expression); });
}

bool RecordReader::has_wrong_size(CXType type) {
  const CXCursor record = clang_getCursorDefinition(clang_getTypeDeclaration(element_of(type)));
  if (!is_record(record)) return is_long_double(type);
  if (!wrong_sizes_.contains(record)) read(record);
  return wrong_sizes_[record];
}

Member RecordReader::read_member(CXCursor field, bool record_is_packed) {
  const CXType type = clang_getCursorType(field);
  CXType element = element_of(type);
  if (element.kind == CXType_Complex) element = clang_getElementType(element);
  // libclang gives the size of what a reference refers to.
  const bool is_reference =
      element.kind == CXType_LValueReference || element.kind == CXType_RValueReference;
  const CXTargetInfo target =
      clang_getTranslationUnitTargetInfo(clang_Cursor_getTranslationUnit(field));
  const long long pointer_size = clang_TargetInfo_getPointerWidth(target) / 8;
  clang_TargetInfo_dispose(target);

  Member member;
  member.name = name_of(field);
  if (member.name.find(' ') != std::string::npos) member.name.clear();
  member.type = spelling_of(type);
  member.bit_offset = std::max(0LL, clang_Cursor_getOffsetOfField(field));
  if (clang_Cursor_isBitField(field) != 0) member.bit_width = clang_getFieldDeclBitWidth(field);
  // The size of a flexible array is a negative error code.
  member.size = is_reference ? pointer_size : std::max(0LL, clang_Type_getSizeOf(type));
  member.element_size = is_reference ? pointer_size : std::max(0LL, clang_Type_getSizeOf(element));
  member.natural_align = is_reference ? pointer_size : std::max(1LL, clang_Type_getAlignOf(type));
  member.packed = record_is_packed || has_attribute(field, CXCursor_PackedAttr);
  member.is_signed = is_signed_integer(element);
  if (is_floating(element)) member.kind = Member::Kind::floating;
  if (element.kind == CXType_Atomic) member.kind = Member::Kind::atomic;
  if (element.kind == CXType_Record) {
    member.kind = Member::Kind::record;
    member.record = read(clang_getTypeDeclaration(element));
  }
  return member;
}

}  // namespace bytelane
