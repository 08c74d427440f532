#pragma once

#include <set>

#include "sim/layout/clang/unit.hpp"

namespace bytelane {

/// What only the text of the user's files tells of their preprocessor lines.
struct Directives {
  Directives(const Unit& unit, const Header& header);

  /// From an #if on a macro that nothing defines, to its #endif.
  struct OpenQuestion {
    Place start;
    unsigned end = 0;
    std::string_view line;
    std::set<std::string_view> defines{};
    bool packs = false;
  };

  std::vector<OpenQuestion> questions;
  /// Each #pragma pack whose number is a macro.
  std::vector<Place> packs_by_macro;
};

}  // namespace bytelane
