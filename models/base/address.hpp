#pragma once

#include <bit>
#include <cstdint>

#include "bytelane/base/names.hpp"

namespace bytelane {

/// An address as the CPU sees it.
using Address = std::uint64_t;
/// An address on the bus.
using PhysicalAddress = std::uint64_t;

inline constexpr unsigned kPageBits = 12;
inline constexpr std::uint64_t kPageBytes = std::uint64_t{1} << kPageBits;

enum class Direction : std::uint8_t { load, store };
constexpr auto names(Direction) { return name_list("load", "store"); }

/// `unit` is a power of two, here and in the next three functions.
constexpr std::uint64_t round_down(std::uint64_t address, std::uint64_t unit) {
  return address & ~(unit - 1);
}

constexpr std::uint64_t round_up(std::uint64_t address, std::uint64_t unit) {
  return round_down(address + unit - 1, unit);
}

constexpr unsigned offset_in(std::uint64_t address, std::uint64_t unit) {
  return static_cast<unsigned>(address & (unit - 1));
}

/// How many aligned blocks of `unit` bytes hold a part of the range.
constexpr unsigned blocks_touched(std::uint64_t address, unsigned size, unsigned unit) {
  return (offset_in(address, unit) + size + unit - 1) >> std::countr_zero(unit);
}

struct AddressRange {
  Address first = 0;
  std::uint64_t size = 0;

  [[nodiscard]] constexpr bool contains(Address address) const { return address - first < size; }
  [[nodiscard]] constexpr bool overlaps(AddressRange other) const {
    return contains(other.first) || other.contains(first);
  }
};

}  // namespace bytelane
