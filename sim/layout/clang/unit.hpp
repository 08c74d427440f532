#pragma once

#include <map>
#include <memory>

#include "sim/layout/clang/cursors.hpp"
#include "sim/layout/record.hpp"

namespace bytelane {

/// What had to be found out about a source by compiling it.
struct Dialect {
  bool is_cpp = false;
  bool is_c23 = false;
  std::string prelude{};  ///< Standard names that it uses with no header at hand to declare them.
};

struct Diagnostic {
  Place place;
  std::string text;
  std::string option;  ///< Of a warning. Empty for an error.
};

/// One run of the compiler.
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
  /// The offsets of the #include lines that lead to a place, then its own. They sort as the
  /// compiler reads.
  [[nodiscard]] std::vector<unsigned> position(const Place& place) const;
  [[nodiscard]] std::vector<std::string> included_files() const;
  /// Those that are no system headers.
  [[nodiscard]] std::vector<CXFile> own_files() const;
  [[nodiscard]] Place place_at(CXFile file, std::size_t offset) const {
    return Place(clang_getLocationForOffset(unit_.get(), file, offset));
  }
  /// Whether it is in a header of the compiler's own, or in the prelude.
  static bool is_supplied(const Place& place);
  static bool has_system_headers(Abi abi);

 private:
  std::unique_ptr<CXTranslationUnitImpl, void (*)(CXTranslationUnit)> unit_{
      nullptr, clang_disposeTranslationUnit};
  std::map<CXFile, std::vector<unsigned>> included_at_;
};

}  // namespace bytelane
