#pragma once

#include <clang-c/Index.h>

#include <functional>
#include <string>
#include <unordered_map>
#include <vector>

// libclang's C interface, in C++ terms.

namespace bytelane {

/// Takes the string over.
std::string text_of(CXString string);
inline std::string name_of(CXCursor cursor) { return text_of(clang_getCursorSpelling(cursor)); }

void visit_children(CXCursor parent, std::function<CXChildVisitResult(CXCursor)> visit);
/// The same, but it meets a record once, not again under each name that its statement declares.
void visit_once(CXCursor parent, const std::function<CXChildVisitResult(CXCursor)>& visit);
std::vector<CXCursor> children_of(CXCursor parent);
bool has_attribute(CXCursor declaration, CXCursorKind kind);
/// Anonymous members and unnamed bit-fields too.
std::vector<CXCursor> fields_of(CXCursor record);

inline bool is_record(CXCursor cursor) {
  return cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_UnionDecl ||
         cursor.kind == CXCursor_ClassDecl;
}
/// Empty for a type with no tag, whatever libclang's version calls it.
std::string tag_of(CXCursor definition);

/// The type under all typedefs and array bounds.
CXType element_of(CXType type);
/// The typedefs on the way there.
std::vector<CXCursor> typedefs_of(CXType type);

/// With its macros expanded, and with no body.
std::string printed(CXCursor declaration, bool with_attributes);
/// Its name with its stars and bounds.
std::string declarator_of(CXCursor declaration);
/// Those that are written on the declaration.
std::string attributes_of(CXCursor declaration);

/// Where something stands in a file; for a macro's product, where the macro is used.
struct Place {
  explicit Place(CXSourceLocation location) {
    clang_getExpansionLocation(location, &file, &line, nullptr, &offset);
  }

  CXFile file = nullptr;
  unsigned line = 0;
  unsigned offset = 0;

  [[nodiscard]] std::string file_name() const { return text_of(clang_getFileName(file)); }
};
inline Place start_of(CXCursor cursor) {
  return Place(clang_getRangeStart(clang_getCursorExtent(cursor)));
}
inline Place end_of(CXCursor cursor) {
  return Place(clang_getRangeEnd(clang_getCursorExtent(cursor)));
}

/// The whole text of the file that holds the cursor.
std::string_view file_text(CXCursor cursor);
/// Its own part of that.
std::string_view source_of(CXCursor cursor);

struct SameCursor {
  std::size_t operator()(CXCursor cursor) const { return clang_hashCursor(cursor); }
  bool operator()(CXCursor a, CXCursor b) const { return clang_equalCursors(a, b) != 0; }
};
template <typename T>
using CursorMap = std::unordered_map<CXCursor, T, SameCursor, SameCursor>;

}  // namespace bytelane
