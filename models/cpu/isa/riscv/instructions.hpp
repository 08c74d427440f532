#pragma once

#include <string>

#include "bytelane/cpu/hart/op.hpp"

namespace bytelane::riscv {

/// `word` has 16 or 32 bits. An unknown one becomes an instruction that reports itself as illegal.
Decoded decode(std::uint32_t word, std::uint32_t pc);

/// With operands only for an instruction that accesses memory.
std::string disassemble(std::uint32_t word);

}  // namespace bytelane::riscv
