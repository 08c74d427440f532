#pragma once

#include <string>
#include <tuple>

namespace bytelane {

/// A caveat on a run's figures. Every report carries it: as text, in JSON, and by its kind in CSV.
struct Note {
  std::string kind;  ///< A fixed name in lower case with hyphens, such as wrapped-addresses.
  std::string text;  ///< Whole sentences, with no line breaks.

  auto parts() { return std::tie(kind, text); }
  friend bool operator==(const Note&, const Note&) = default;
};

}  // namespace bytelane
