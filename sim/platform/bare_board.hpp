#pragma once

#include "bytelane/board_config.hpp"
#include "bytelane/cpu/load_store_unit.hpp"

namespace bytelane {

/// A board's cores with no modules around them: the fast engine, of which a process can build many.
/// It times no baseline.
struct BareBoard {
  BareBoard(const BoardConfig& config, Policy policy)
      : unit(config.cpu, config.cache, policy, config.build_memories(policy), config.capacity()) {
    unit.do_without_baseline();
  }

  LoadStoreUnit unit;
};

}  // namespace bytelane
