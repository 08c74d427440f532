#pragma once

#include <map>
#include <memory>

#include "sim/layout/clang/parse/arguments.hpp"
#include "sim/layout/clang/parse/tokens.hpp"

namespace bytelane {

struct Diagnostic {
  Place place;
  std::string text;
  std::string option;  ///< The -W option of a warning, or empty for an error.
};

/// A translation unit: one run of the compiler.
class Unit {
 public:
  /// `edited` replaces the text of files, by name.
  Unit(const Header& header, Dialect source_dialect,
       std::map<std::string, std::string> edited = {});
  /// Compiles once more if the source needs a prelude.
  static Unit with_prelude(const Header& header, Dialect plain_dialect);

  Dialect dialect;
  std::vector<Diagnostic> diagnostics;

  [[nodiscard]] CXCursor root() const { return clang_getTranslationUnitCursor(unit_.get()); }
  [[nodiscard]] std::string_view text(CXFile file) const;
  [[nodiscard]] const FileTokens& tokens(CXFile file) const;
  [[nodiscard]] TokenSpan tokens(CXCursor cursor) const;
  /// The tokens from the place where an expression's first one is spelt, which may be in a macro.
  [[nodiscard]] TokenSpan spelling_from(CXCursor expression) const;
  /// The offsets of the #include lines that lead to a place, then its own. They sort as the
  /// compiler reads.
  [[nodiscard]] std::vector<unsigned> position(const Place& place) const;
  [[nodiscard]] std::vector<std::string> included_files() const;
  /// The files that are no system headers, the most deeply included first.
  [[nodiscard]] std::vector<CXFile> own_files() const;
  [[nodiscard]] Place place_at(CXFile file, std::size_t offset) const {
    return Place(clang_getLocationForOffset(unit_.get(), file, offset));
  }
  /// Whether a place is in a header of the compiler's own, or in the prelude.
  static bool is_supplied(const Place& place);

 private:
  std::unique_ptr<CXTranslationUnitImpl, void (*)(CXTranslationUnit)> unit_{
      nullptr, clang_disposeTranslationUnit};
  std::map<CXFile, std::vector<unsigned>> included_at_;
  mutable std::map<CXFile, FileTokens> tokens_;
};

}  // namespace bytelane
