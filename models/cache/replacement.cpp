#include "bytelane/cache/replacement.hpp"

#include <algorithm>
#include <bit>

namespace bytelane {

ReplacementPolicy::ReplacementPolicy(const CacheConfig& config)
    : kind_(config.replacement), ways_(config.ways), by_set_(config.sets()) {
  // The tree needs a power of two, and must fit its 64 bits.
  if (kind_ == Replacement::pseudo_lru && (!std::has_single_bit(ways_) || ways_ > 64))
    kind_ = Replacement::lru;
  if (kind_ == Replacement::lru) last_use_.resize(by_set_.size() * ways_);
  for (unsigned way = 0; kind_ == Replacement::pseudo_lru && way < ways_; ++way) {
    Path& path = paths_.emplace_back();
    for (unsigned node = ways_ + way; node > 1; node /= 2) {
      path.nodes |= std::uint64_t{1} << node / 2;
      path.away |= std::uint64_t{~node & 1} << node / 2;
    }
  }
}

unsigned ReplacementPolicy::choose_victim(std::size_t set) {
  if (kind_ == Replacement::pseudo_lru) {
    unsigned node = 1;
    while (node < ways_) node = 2 * node + (by_set_[set] >> node & 1);
    return node - ways_;
  }
  if (kind_ == Replacement::round_robin) return by_set_[set]++ % ways_;
  std::uint64_t oldest = ~std::uint64_t{0};
  for (unsigned way = 0; way < ways_; ++way)
    oldest = std::min(oldest, last_use_[set * ways_ + way]);
  return oldest % kMostWays;
}

}  // namespace bytelane
