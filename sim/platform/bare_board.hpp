#pragma once

#include "bytelane/cpu/load_store_unit.hpp"
#include "sim/config/setup.hpp"

namespace bytelane {

/// A Board's cores with no modules around them: the fast engine, of which a process can build many.
/// It only keeps time: it has no data and no baseline.
class BareBoard {
  BusConfig bus_;
  std::unique_ptr<MemoryTiming> timing_;

 public:
  BareBoard(const Setup& setup, Policy policy);

  LoadStoreUnit unit;
};

}  // namespace bytelane
