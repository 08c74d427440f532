#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "bytelane/base/address.hpp"

namespace bytelane {

/// The code whose cost is wanted. With no ranges, that is all code.
struct CodeRanges {
  struct Range {
    Address first = 0;
    Address end = 0;
    std::string function{};  ///< As the user named it.
  };
  std::vector<Range> ranges;

  [[nodiscard]] bool contains(Address pc) const {
    return ranges.empty() || std::ranges::any_of(ranges, [&](const Range& range) {
             return pc >= range.first && pc < range.end;
           });
  }
};

}  // namespace bytelane
