#pragma once

#include <cstdint>

namespace bytelane {

constexpr std::uint32_t bits_of(std::uint32_t word, unsigned high, unsigned low) {
  return word >> low & ~0U >> (31 - high + low);
}

constexpr std::uint32_t sign_extend(std::uint32_t value, unsigned width) {
  return static_cast<std::uint32_t>(static_cast<std::int32_t>(value << (32 - width)) >>
                                    (32 - width));
}

}  // namespace bytelane
