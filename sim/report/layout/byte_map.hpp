#pragma once

#include "sim/layout/shape.hpp"

namespace bytelane {

/// One bus word of a record, or a run of words that look the same.
struct MapRow {
  static constexpr int kOutside = -1;
  static constexpr int kPadding = -2;
  static constexpr int kShared = -3;

  std::uint64_t address = 0;
  std::uint64_t words = 1;
  /// The owner of each lane: an index among the declared fields, or one of the constants above.
  std::vector<int> owners;
  /// The fields that start in this word, and touch one more word than their size needs.
  std::vector<int> crossing{};
};

std::vector<MapRow> byte_map(const Shape& shape, const Shape& declared, std::uint64_t base,
                             unsigned lanes);

/// The letter that stands for a field in a byte map: A to Z, a to z, and then A again.
char letter_of(int field);

}  // namespace bytelane
