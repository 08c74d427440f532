#pragma once

#include <vector>

#include "bytelane/cpu/hart/code_ranges.hpp"
#include "sim/support/note.hpp"

namespace bytelane {

/// The functions that --only names, and that have not run yet.
class UnreachedCode {
 public:
  explicit UnreachedCode(const CodeRanges& only) : left_(only.ranges) {}

  void reach(Address pc) {
    if (!left_.empty()) forget_functions_at(pc);
  }
  /// A note for each function that never ran.
  [[nodiscard]] std::vector<Note> notes() const;

 private:
  void forget_functions_at(Address pc);

  std::vector<CodeRanges::Range> left_;
};

}  // namespace bytelane
