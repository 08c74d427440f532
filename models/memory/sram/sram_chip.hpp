#pragma once

#include "bytelane/base/wire.hpp"
#include "bytelane/memory/data_lines.hpp"

namespace bytelane {

/// The pins that all the static RAM chips of a channel share.
struct SramPins {
  explicit SramPins(std::uint64_t chip_bytes) : a("a", std::bit_width(chip_bytes - 1)) {}

  Wire oe_n{"oe_n", true};
  Wire we_n{"we_n", true};
  Wires a;

  void list_signals(SignalCatalog& catalog) { catalog.add_all(oe_n, we_n, a); }
};

/// An asynchronous x8 static RAM. It has no clock: it follows its pins while CE# is low.
class SramChip : public sc_core::sc_module {
 public:
  SramChip(const sc_core::sc_module_name& name, ChipCells cells, unsigned lanes,
           const SramPins& pins);

  DataLines dq{"dq"};
  Wire ce_n{"ce_n", true};

 private:
  void follow_pins();

  ChipCells cells_;
  unsigned lanes_;
  const SramPins& pins_;
};

}  // namespace bytelane
