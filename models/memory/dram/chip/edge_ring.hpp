#pragma once

#include <array>
#include <cstdint>

namespace bytelane {

/// Counts the clock edges that carry data: the rising ones, and at double data rate the falling
/// too.
using DataEdge = std::int64_t;

/// What is planned for each coming edge. It reaches past the longest latency and burst.
template <typename T>
class EdgeRing {
 public:
  static constexpr std::size_t kEdges = 128;

  T& operator[](DataEdge edge) { return items_[static_cast<std::size_t>(edge) % kEdges]; }

 private:
  std::array<T, kEdges> items_{};
};

}  // namespace bytelane
