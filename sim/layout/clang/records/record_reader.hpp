#pragma once

#include "sim/layout/clang/parse/unit.hpp"
#include "sim/layout/record.hpp"

namespace bytelane {

/// Copies the layouts of one unit's records, and of the records inside them, to a list.
class RecordReader {
 public:
  RecordReader(const Unit& unit, const Header& header, std::vector<Record>& records)
      : unit_(unit), header_(header), records_(records) {}

  /// A record that cannot be laid out for m68k gets an error.
  RecordIndex read(CXCursor definition);

 private:
  Member read_member(CXCursor field, bool record_is_packed);
  void correct_for_m68k(Record& record, CXCursor definition);
  /// Whether a bound, a width or a constant under `cursor` uses a size that clang has wrong.
  bool uses_wrong_size(CXCursor cursor, bool in_expression);
  bool has_wrong_size(CXType type);

  const Unit& unit_;
  const Header& header_;
  std::vector<Record>& records_;
  CursorMap<RecordIndex> known_;
  CursorMap<bool> wrong_sizes_;   ///< For each record, whether clang has its size or offsets wrong.
  CursorMap<bool> wrong_values_;  ///< For each typedef and constant, whether it uses such a size.
};

/// A record's keyword and place, with no layout.
Record heading_of(CXCursor definition);

}  // namespace bytelane
