#pragma once

#include "sim/config/keys.hpp"

namespace bytelane {

/// The keys of a machine's memory map.
std::span<const Key> map_keys();

/// Refuses entries that overlap, and a main memory that is placed twice or beyond its capacity.
void check_map(const Setup& setup);

}  // namespace bytelane
