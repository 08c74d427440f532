#pragma once

#include "sim/config/setup.hpp"

namespace bytelane {

/// An access worked out from fault registers, and what had to be assumed.
struct Reconstruction {
  TraceAccess record;
  std::string remarks;
  std::optional<Region> region{};   ///< The access traps only if it lies in this region.
  bool needs_fault_policy = false;  ///< The machine's own rules would not trap on it.
};

/// `dump` has NAME=VALUE or NAME: VALUE by the machine's names, and may add address, size and
/// class.
Reconstruction read_crash_dump(std::string dump, const Setup& setup);

}  // namespace bytelane
