#pragma once

#include "bytelane/memory/memory_system.hpp"
#include "bytelane/memory/sram/sram_chip.hpp"
#include "bytelane/memory/sram/sram_controller.hpp"

namespace bytelane {

/// One static RAM chip for each lane, behind one controller or one each.
class SramSystem final : public MemorySystem {
 public:
  SramSystem(const sc_core::sc_module_name& name, const Socket& socket);

  void suspend_pins() override;
  void list_signals(SignalCatalog& catalog) override { list_chips(catalog, channels_); }

 private:
  /// The wires that all the chips of a channel share.
  struct SharedWires : sc_core::sc_module {
    SharedWires(const sc_core::sc_module_name& name, unsigned address_bits)
        : sc_module(name), a("a", address_bits) {}

    Wire oe_n{"oe_n", true};
    Wire we_n{"we_n", true};
    Wires a;

    void list_signals(SignalCatalog& catalog) { catalog.add_all(oe_n, we_n, a); }
  };

  std::deque<SharedWires> channels_;
  std::deque<SramController> controllers_;
  std::deque<SramChip> chips_;
};

}  // namespace bytelane
