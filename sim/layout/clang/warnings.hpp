#pragma once

#include "sim/layout/clang/directives.hpp"
#include "sim/layout/clang/unit.hpp"

namespace bytelane {

/// Works out which declarations the compiler's errors and warnings put in doubt. After either,
/// clang still gives plausible numbers.
class Warnings {
 public:
  Warnings(const Unit& unit, const Header& header);

  /// An error or a dropped attribute in the statement of a type's declaration. Empty if none.
  [[nodiscard]] std::string in_statement(CXCursor declaration) const;
  /// Packing, members or macros that the preprocessor may have lost. Empty if none.
  [[nodiscard]] std::string in_preprocessing(CXCursor declaration) const;
  /// A message for each error on what looks like a definition, where none of `records` stands.
  [[nodiscard]] std::vector<std::string> lost_definitions(
      const std::vector<CXCursor>& records) const;
  /// Empty if there is no error.
  [[nodiscard]] std::string first_error() const;

 private:
  using Position = std::vector<unsigned>;

  /// Records that start here have no trustworthy layout.
  struct Stretch {
    Position from;
    Position to;
    std::string why;
  };

  void classify(const Diagnostic& diagnostic);
  void read_directives();
  void doubt_packing(const Place& place, const std::string& why);
  [[nodiscard]] std::string_view line_of(const Place& place) const;
  [[nodiscard]] std::string hint() const;

  const Unit& unit_;
  const Header& header_;
  std::multimap<std::pair<CXFile, unsigned>, const Diagnostic*> by_place_;
  std::vector<Stretch> stretches_;
  std::vector<const Diagnostic*> missing_headers_;
  /// Those that a missing header might have answered, with the message for what depends on them.
  std::vector<std::pair<Directives::OpenQuestion, std::string>> questions_;
};

}  // namespace bytelane
