#pragma once

#include "bytelane/cpu/access.hpp"
#include "sim/support/error.hpp"

namespace bytelane {

/// Refuses an access that runs past the end of the address space. `size` is at least 1.
inline void check_range(Address address, std::uint64_t size) {
  if (address + (size - 1) < address) {
    fail("{} bytes from {:#x} run past the last 64-bit address", size, address);
  }
}

inline unsigned checked_size(Address address, std::uint64_t size) {
  if (size == 0 || size > kMaxAccessBytes) {
    fail("size {} is out of range; an access has 1 to {} bytes", size, kMaxAccessBytes);
  }
  check_range(address, size);
  return static_cast<unsigned>(size);
}

inline void check_zero_line(const Access& access, bool has_value = false) {
  if (access.kind == AccessClass::zero_line &&
      (access.direction == Direction::load || has_value || !std::has_single_bit(access.size))) {
    fail(
        "zero-line is a store of a power of two of bytes, with no value: store ADDRESS 32 "
        "class=zero-line");
  }
}

}  // namespace bytelane
