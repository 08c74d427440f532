#pragma once

#include "sim/layout/clang/cursors.hpp"
#include "sim/layout/record.hpp"

namespace bytelane {

/// Copies the layouts of one unit's records, and of the records inside them, to a list.
class RecordReader {
 public:
  explicit RecordReader(std::vector<Record>& records) : records_(records) {}

  RecordIndex read(CXCursor definition);

 private:
  Member read_member(CXCursor field, bool record_is_packed);

  std::vector<Record>& records_;
  CursorMap<RecordIndex> known_;
};

/// A record's keyword and place, with no layout.
Record heading_of(CXCursor definition);

}  // namespace bytelane
