#pragma once

#include <optional>

#include "bytelane/base/sparse_store.hpp"
#include "bytelane/bus/address_bus.hpp"
#include "bytelane/bus/memory_timing.hpp"
#include "bytelane/memory/data_lines.hpp"
#include "bytelane/memory/dram/command.hpp"
#include "bytelane/memory/dram/energy.hpp"
#include "bytelane/memory/memory_config.hpp"
#include "bytelane/memory/memory_counters.hpp"

namespace bytelane {

class RequestPort;

/// The controllers and the chips, of any kind, as the rest of the board sees them.
class MemorySystem : public sc_core::sc_module {
 public:
  /// What every kind is wired to.
  struct Wiring {
    BusConfig bus_config;
    AddressBus& bus;
    Clock& clock;
    SparseStore& store;
  };

  using sc_module::sc_module;

  /// For the fast engine. It shares its state with the controllers at pin level.
  virtual MemoryTiming& timing() = 0;

  /// Readies the chips for the pin engine, whose first edge is `now`.
  virtual void resume_pins(BusCycle /*now*/) {}
  /// Returns every pin to idle.
  virtual void suspend_pins() = 0;

  /// Those of the channel that opened most rows, once the run has reached `end`.
  virtual MemoryCounters counters_at(BusCycle end) = 0;
  // These are for DRAM only.
  virtual std::optional<Energy> energy_at(BusCycle /*end*/) { return std::nullopt; }
  /// Of the same channel as the counters.
  [[nodiscard]] virtual DramProfile profile() const { return {}; }
  /// Turns the controller from the bus to requests. Null unless there is just one.
  virtual RequestPort* open_port() { return nullptr; }
  virtual void observe(CommandObserver* /*observer*/) {}
  virtual DataLines& data_lines(unsigned lane) = 0;
  virtual void list_signals(SignalCatalog& catalog) = 0;
};

}  // namespace bytelane
