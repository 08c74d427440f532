#pragma once

#include <vector>

#include "bytelane/cache/cache_config.hpp"

namespace bytelane {

/// Chooses the way of a set that a miss replaces.
class ReplacementPolicy {
 public:
  explicit ReplacementPolicy(const CacheConfig& config);

  void use(std::size_t set, unsigned way) {
    if (kind_ == Replacement::pseudo_lru) {
      by_set_[set] = (by_set_[set] & ~paths_[way].nodes) | paths_[way].away;
    } else if (kind_ == Replacement::lru) {
      make_newest(set, way);
    }
  }

  unsigned choose_victim(std::size_t set);

 private:
  /// For LRU, the ways of a set stand in a ring, in the order of their last use.
  struct Neighbours {
    std::uint16_t older;
    std::uint16_t newer;
  };

  /// The nodes of the pseudo-LRU tree above a way, and their values when they point away from it.
  struct Path {
    std::uint64_t nodes = 0;
    std::uint64_t away = 0;
  };

  void make_newest(std::size_t set, unsigned way);

  Replacement kind_;
  unsigned ways_;
  /// For LRU and round-robin, the next victim. For pseudo-LRU, a binary tree: bit 1 is the root,
  /// and bit n has the children 2n and 2n + 1.
  std::vector<std::uint64_t> by_set_;
  std::vector<Path> paths_;
  std::vector<Neighbours> rings_;
};

}  // namespace bytelane
