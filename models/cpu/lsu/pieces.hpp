#pragma once

#include <algorithm>
#include <bit>

#include "bytelane/base/address.hpp"

namespace bytelane {

// The ways to cut an access into pieces that fit the bus. Each calls visit(position, size) in bus
// order, where `position` counts from the access's first byte.

/// Bytes `from` to `to`, in a piece for each block of `unit` bytes touched, upward.
template <typename Visit>
void cut_low_first(Address address, unsigned from, unsigned to, unsigned unit, Visit visit) {
  while (from < to) {
    const unsigned size = std::min(to - from, unit - offset_in(address + from, unit));
    visit(from, size);
    from += size;
  }
}

/// The highest CPU word first. On a narrow bus, the pieces of one CPU word still go upward.
template <typename Visit>
void cut_high_first(Address address, unsigned size, unsigned lanes, unsigned word, Visit visit) {
  for (unsigned to = size; to > 0;) {
    const unsigned from = to - std::min(to, offset_in(address + to - 1, std::max(lanes, word)) + 1);
    cut_low_first(address, from, to, lanes, visit);
    to = from;
  }
}

/// Upward, each piece a power of two at a multiple of its size.
template <typename Visit>
void cut_natural(Address address, unsigned size, unsigned lanes, Visit visit) {
  for (unsigned from = 0; from < size;) {
    const unsigned offset = offset_in(address + from, lanes) | lanes;
    const unsigned piece = std::min(offset & -offset, std::bit_floor(size - from));
    visit(from, piece);
    from += piece;
  }
}

}  // namespace bytelane
