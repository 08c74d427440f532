#pragma once

#include <string>
#include <tuple>
#include <vector>

#include "sim/layout/abi.hpp"

namespace bytelane {

inline constexpr unsigned kLoosestPack = 16;

/// C or C++ source, and how to compile it. This is the request that bytelane-clang reads.
struct Header {
  std::string name;  ///< The source's path, from which "quoted" includes start.
  std::string text;
  std::vector<std::string> include_folders;
  std::vector<std::string> macros;
  unsigned pack = 0;   ///< As -fpack-struct, or 0 for none.
  std::string wanted;  ///< One record's name, or empty for all.
  Target target;

  auto parts() { return std::tie(name, text, include_folders, macros, pack, wanted, target); }
  friend auto operator<=>(const Header&, const Header&) = default;
};

enum class Arrangement : std::uint8_t { declared, packed, reordered };
constexpr auto names(Arrangement) { return name_list("declared", "packed", "reordered"); }

}  // namespace bytelane
