#pragma once

#include "bytelane/base/bits.hpp"

namespace bytelane::ppc {

inline constexpr std::uint32_t kIndexedOpcode = 31;

/// Bits as the manual counts them, from the most significant.
constexpr std::uint32_t field(std::uint32_t word, unsigned first, unsigned last) {
  return bits_of(word, 31 - first, 31 - last);
}

struct Encoding {
  std::uint32_t match = 0;
  std::uint32_t mask = 0;

  [[nodiscard]] constexpr bool matches(std::uint32_t word) const { return (word & mask) == match; }
  /// Narrows it to words that have `value` in bits `first` to `last`.
  [[nodiscard]] constexpr Encoding with(unsigned first, unsigned last, std::uint32_t value) const {
    return {match | value << (31 - last), mask | (~0U >> first & ~0U << (31 - last))};
  }
};

constexpr Encoding primary(std::uint32_t opcode) { return Encoding{}.with(0, 5, opcode); }
constexpr Encoding x_form(std::uint32_t extended, std::uint32_t opcode = kIndexedOpcode) {
  return primary(opcode).with(21, 30, extended);
}

}  // namespace bytelane::ppc
