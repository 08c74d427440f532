#pragma once

#include <cstdint>
#include <map>
#include <string_view>

#include "bytelane/cpu/cpu_config.hpp"

namespace bytelane {

/// What differs between the 32-bit instruction sets in Linux's system calls.
struct LinuxAbi {
  std::map<std::uint32_t, std::string_view> call_names;  ///< By number.
  unsigned sigaction_bytes = 0;                          ///< The size of struct sigaction.
};

LinuxAbi linux_abi(Isa isa);

}  // namespace bytelane
