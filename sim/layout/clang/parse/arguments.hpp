#pragma once

#include "sim/layout/header.hpp"

namespace bytelane {

/// What had to be found out about a source by compiling it.
struct Dialect {
  bool is_cpp = false;
  bool is_c23 = false;
  std::string prelude{};  ///< It declares standard names that the source uses with no header.
};

/// Only the host's ABI can use the host's C library.
bool has_system_headers(Abi abi);

/// The flags that make clang read the header as the target's own compiler would.
std::vector<std::string> arguments_for(const Header& header, const Dialect& dialect);

/// The -fpack-struct among those flags, or 0.
unsigned default_pack(const Header& header);

}  // namespace bytelane
