#pragma once

#include <cstdint>

namespace bytelane::riscv {

constexpr bool is_compressed(std::uint32_t word) { return (word & 3) != 3; }

/// The 32-bit instruction that a 16-bit one stands for, or 0, which is illegal. Others stay as is.
std::uint32_t expand(std::uint32_t word);

}  // namespace bytelane::riscv
