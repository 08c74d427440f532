#pragma once

#include "bytelane/cpu/hart/op.hpp"

namespace bytelane::ppc {

/// An unknown word becomes an instruction that reports itself as illegal.
Decoded decode(std::uint32_t word, std::uint32_t pc, bool has_fpu);

}  // namespace bytelane::ppc
