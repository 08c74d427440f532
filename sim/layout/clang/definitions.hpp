#pragma once

#include <span>

#include "sim/layout/clang/warnings.hpp"

namespace bytelane {

/// The records that a unit defines: their names, and whether their layouts can be trusted.
class Definitions {
 public:
  Definitions(Unit compiled, const Header& header);
  Definitions(const Definitions&) = delete;
  Definitions& operator=(const Definitions&) = delete;

  const Unit unit;
  const Warnings warnings;

  /// The one that the header wants; or those outside system headers; or, if there is none, all.
  [[nodiscard]] const std::vector<CXCursor>& listed() const { return listed_; }
  /// What went wrong beside the flaws of the listed records.
  [[nodiscard]] std::vector<std::string> errors() const;
  /// Its tag, or else its typedef or its variable.
  [[nodiscard]] const std::string& name(CXCursor record) const { return names_.at(record).front(); }
  /// The typedefs or variables that its own statement declares.
  [[nodiscard]] std::span<const CXCursor> declared_with(CXCursor record) const;
  /// The typedef that it goes by, which may have an alignment of its own, or else the record.
  [[nodiscard]] CXType named_type(CXCursor record) const;
  /// Why its layout must not be shown. Empty if it may.
  std::string flaw(CXCursor record);

 private:
  void note(CXCursor cursor);
  void list();
  /// What makes the size or the value of a declaration doubtful, and so that of its users.
  const std::string& doubt(CXCursor declaration);
  std::string doubt_in_parts(CXCursor declaration);
  std::string why_invalid(CXCursor declaration);

  const Header& header_;
  std::vector<CXCursor> all_;
  std::vector<CXCursor> listed_;
  CursorMap<std::vector<std::string>> names_;
  std::vector<std::pair<CXCursor, CXCursor>>
      aliases_;  ///< A record, and a declaration of its type.
  std::map<std::string, CXCursor> invalid_;
  CursorMap<std::vector<CXCursor>> declared_;
  CursorMap<std::string> doubts_;
};

}  // namespace bytelane
