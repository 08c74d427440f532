#pragma once

#include <span>

#include "sim/layout/clang/cursors.hpp"

namespace bytelane {

/// A record as source text, in parts that can be put in another order.
struct Declaration {
  Declaration(CXCursor record, const std::string& name, bool is_cpp);

  std::string keyword;  ///< With its attributes, but for `packed`.
  std::string tag;
  std::string typedef_name;          ///< Only if it has no tag.
  std::vector<std::string> types;    ///< Those with a tag that are defined inside it.
  std::vector<std::string> members;  ///< One declaration each; none is `packed`.
  bool has_more = false;             ///< Methods, or other things that take no room.

  /// The members at these places, a line each.
  [[nodiscard]] std::string body(std::span<const std::size_t> order) const;
  /// What can be pasted in place of the original.
  [[nodiscard]] std::string text(std::span<const std::size_t> order, bool is_cpp) const;
};

}  // namespace bytelane
