#pragma once

#include <cstdint>

#include "bytelane/base/names.hpp"

namespace bytelane {

enum class Abi : std::uint8_t { ppc32, i386, arm, rv32, x86_64, msvc_x86, msvc_x64 };
constexpr auto names(Abi) {
  return name_list("ppc32", "i386", "arm", "rv32", "x86-64", "msvc-x86", "msvc-x64");
}

struct AbiFacts {
  std::string_view target;  ///< As clang names it.
  std::string_view description;
};

inline constexpr EnumArray<Abi, AbiFacts> kAbis{{{
    {"powerpc-linux-gnu", "GCC for 32-bit PowerPC: big-endian, and bit 0 is the most significant"},
    {"i686-linux-gnu", "GCC for 32-bit x86: a double or a long long is aligned to 4"},
    {"arm-none-eabi", "GCC for bare-metal ARM: an enum is as small as its values allow"},
    {"riscv32-unknown-elf", "GCC for 32-bit RISC-V: it reads a packed field byte by byte"},
    {"x86_64-linux-gnu", "GCC for 64-bit x86: a long and a pointer have 8 bytes"},
    {"i686-pc-windows-msvc", "Visual C++ for 32-bit Windows: __declspec(align) outlasts packing"},
    {"x86_64-pc-windows-msvc", "Visual C++ for 64-bit Windows: a long has 4 bytes, a pointer 8"},
}}};

constexpr bool is_msvc(Abi abi) { return abi == Abi::msvc_x86 || abi == Abi::msvc_x64; }

}  // namespace bytelane
