#include "sim/layout/clang/parse/unit.hpp"

#include <algorithm>
#include <stdexcept>

#include "sim/layout/clang/parse/regex.hpp"

namespace bytelane {
namespace {

constexpr const char* kPreludeName = BYTELANE_CLANG_HEADERS "/bytelane-prelude.h";

/// If an error names one of these, the source gets that text. A header brought in unasked could
/// clash with the source's own typedefs.
struct Supply {
  const char* names;
  const char* text;
};
constexpr std::array kSupplies = std::to_array<Supply>({
    {"'u?int([0-9]+|ptr|max|_least[0-9]+|_fast[0-9]+)_t'", "#include <stdint.h>\n"},
    {"'(size_t|ptrdiff_t|wchar_t|offsetof)'", "#include <stddef.h>\n"},
    {"'bool'", "#include <stdbool.h>\n"},
    {"'FILE'", "typedef struct _IO_FILE FILE;\n"},
    {"identifier 'std'", R"(#ifdef __cplusplus
#include <stddef.h>
#include <stdint.h>
namespace std {
using ::int8_t, ::int16_t, ::int32_t, ::int64_t, ::intptr_t, ::ptrdiff_t;
using ::uint8_t, ::uint16_t, ::uint32_t, ::uint64_t, ::uintptr_t, ::size_t;
enum class byte : unsigned char {};
template <class T, size_t N> struct array { T items[N]; };
}
#endif
)"},
});

}  // namespace

Unit::Unit(const Header& header, Dialect source_dialect, std::map<std::string, std::string> edited)
    : dialect(std::move(source_dialect)) {
  static const CXIndex index = clang_createIndex(0, 0);
  edited.emplace(header.name, header.text);
  edited.emplace(kPreludeName, dialect.prelude);
  std::vector<CXUnsavedFile> files;
  files.reserve(edited.size());
  for (const auto& [name, text] : edited) files.push_back({name.c_str(), text.data(), text.size()});

  std::vector<std::string> arguments = arguments_for(header, dialect);
  arguments.insert(arguments.end(), {"-include", kPreludeName});
  std::vector<const char*> pointers(arguments.size());
  std::ranges::transform(arguments, pointers.begin(), &std::string::c_str);
  unit_.reset(clang_parseTranslationUnit(
      index, header.name.c_str(), pointers.data(), static_cast<int>(pointers.size()), files.data(),
      files.size(), CXTranslationUnit_KeepGoing | CXTranslationUnit_VisitImplicitAttributes));
  if (!unit_) throw std::runtime_error("libclang could not compile it");

  const CXDiagnosticSet all = clang_getDiagnosticSetFromTU(unit_.get());
  for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(all); ++i) {
    const CXDiagnostic one = clang_getDiagnosticInSet(all, i);
    const bool is_error = clang_getDiagnosticSeverity(one) >= CXDiagnostic_Error;
    diagnostics.push_back({Place(clang_getDiagnosticLocation(one)),
                           text_of(clang_getDiagnosticSpelling(one)),
                           is_error ? "" : text_of(clang_getDiagnosticOption(one, nullptr))});
  }

  const auto note = [](CXFile file, CXSourceLocation* stack, unsigned depth, CXClientData data) {
    std::vector<unsigned> offsets;
    while (depth > 0) offsets.push_back(Place(stack[--depth]).offset);
    static_cast<Unit*>(data)->included_at_.emplace(file, offsets);
  };
  clang_getInclusions(unit_.get(), note, this);
}

Unit Unit::with_prelude(const Header& header, Dialect plain_dialect) {
  Unit plain(header, plain_dialect);
  std::string prelude;
  for (const Supply& supply : kSupplies) {
    const Regex names(supply.names);
    const auto lacks = [&](const Diagnostic& error) {
      return (error.text.starts_with("unknown") ||
              error.text.find("undeclared") != std::string::npos) &&
             names.find(error.text);
    };
    if (std::ranges::any_of(plain.diagnostics, lacks)) prelude += supply.text;
  }
  plain_dialect.prelude = prelude;
  return prelude.empty() ? std::move(plain) : Unit(header, std::move(plain_dialect));
}

std::string_view Unit::text(CXFile file) const {
  std::size_t size = 0;
  const char* const text = file != nullptr ? clang_getFileContents(unit_.get(), file, &size) : "";
  return {text, size};
}

const FileTokens& Unit::tokens(CXFile file) const {
  const auto found = tokens_.find(file);
  if (found != tokens_.end()) return found->second;
  return tokens_.try_emplace(file, unit_.get(), file, text(file)).first->second;
}

TokenSpan Unit::tokens(CXCursor cursor) const {
  const Place start = start_of(cursor);
  return tokens(start.file).between(start.offset, end_of(cursor).offset);
}

TokenSpan Unit::spelling_from(CXCursor expression) const {
  const CXSourceLocation start = clang_getCursorLocation(expression);
  CXToken* first = nullptr;
  unsigned count = 0;
  clang_tokenize(unit_.get(), clang_getRange(start, start), &first, &count);
  if (count == 0) return {};
  const Place place(clang_getTokenLocation(unit_.get(), *first));
  clang_disposeTokens(unit_.get(), first, count);
  return tokens(place.file).between(place.offset);
}

std::vector<unsigned> Unit::position(const Place& place) const {
  const auto found = included_at_.find(place.file);
  std::vector<unsigned> offsets =
      found != included_at_.end() ? found->second : std::vector<unsigned>{};
  offsets.push_back(place.offset);
  return offsets;
}

std::vector<std::string> Unit::included_files() const {
  std::vector<std::string> files;
  files.reserve(included_at_.size());
  for (const auto& [file, offsets] : included_at_)
    files.push_back(text_of(clang_getFileName(file)));
  return files;
}

std::vector<CXFile> Unit::own_files() const {
  std::vector<CXFile> files;
  for (const auto& [file, offsets] : included_at_) {
    if (clang_Location_isInSystemHeader(clang_getLocationForOffset(unit_.get(), file, 0)) == 0)
      files.push_back(file);
  }
  std::ranges::sort(files, std::greater(),
                    [&](CXFile file) { return included_at_.at(file).size(); });
  return files;
}

bool Unit::is_supplied(const Place& place) {
  return place.file_name().starts_with(BYTELANE_CLANG_HEADERS);
}

}  // namespace bytelane
