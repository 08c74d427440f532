#include "sim/layout/clang/record_reader.hpp"

#include <algorithm>

#include "sim/layout/clang/text_search.hpp"

namespace bytelane {
namespace {

bool is_floating(CXType type) {
  return type.kind == CXType_Float || type.kind == CXType_Double ||
         type.kind == CXType_LongDouble || type.kind == CXType_Float128;
}

/// Clang spells a type with no tag by its place in the source.
std::string spelling_of(CXType type) {
  static const Regex place(R"([^ ]*\((unnamed|anonymous) .*:[0-9]+:[0-9]+\))");
  std::string text = text_of(clang_getTypeSpelling(type));
  if (text.find('(') == std::string::npos) return text;  // Quicker than the search.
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
  // #pragma pack leaves an attribute that cannot be visited.
  const bool packed = has_attribute(definition, CXCursor_PackedAttr) ||
                      (record.align == 1 && clang_Cursor_hasAttrs(definition) != 0 &&
                       attributes_of(definition).empty());
  for (const CXCursor field : fields_of(definition))
    record.members.push_back(read_member(field, packed));
  records_.push_back(std::move(record));
  return known_[definition] = records_.size() - 1;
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
  member.size = is_reference
                    ? pointer_size
                    : std::max(0LL, clang_Type_getSizeOf(type));  // An error code if flexible.
  member.element_size = is_reference ? pointer_size : std::max(0LL, clang_Type_getSizeOf(element));
  member.natural_align = is_reference ? pointer_size : std::max(1LL, clang_Type_getAlignOf(type));
  member.packed = record_is_packed || has_attribute(field, CXCursor_PackedAttr);
  if (is_floating(element)) member.kind = Member::Kind::floating;
  if (element.kind == CXType_Atomic) member.kind = Member::Kind::atomic;
  if (element.kind == CXType_Record) {
    member.kind = Member::Kind::record;
    member.record = read(clang_getTypeDeclaration(element));
  }
  return member;
}

}  // namespace bytelane
