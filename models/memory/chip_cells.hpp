#pragma once

#include "bytelane/base/sparse_store.hpp"

namespace bytelane {

/// What a receiver reads from data lines that nothing drives.
inline constexpr std::uint8_t kFloatingByte = 0xFF;

/// One chip's view of the interleaved store: its own lane of each bus word.
class ChipCells {
 public:
  ChipCells(SparseStore& store, unsigned lane) : store_(&store), lane_(lane) {}

  [[nodiscard]] std::uint8_t read(PhysicalAddress word) const {
    return byte_at(store_->read(word + lane_), 0);
  }
  void write(PhysicalAddress word, std::uint8_t byte) { store_->write(word + lane_, byte, 0xFF); }

 private:
  SparseStore* store_;
  unsigned lane_;
};

}  // namespace bytelane
