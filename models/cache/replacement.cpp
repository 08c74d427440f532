#include "bytelane/cache/replacement.hpp"

#include <bit>

namespace bytelane {

ReplacementPolicy::ReplacementPolicy(const CacheConfig& config)
    : kind_(config.replacement), ways_(config.ways), by_set_(config.sets()) {
  // The tree needs a power of two, and must fit its 64 bits.
  if (kind_ == Replacement::pseudo_lru && (!std::has_single_bit(ways_) || ways_ > 64))
    kind_ = Replacement::lru;
  for (std::size_t line = 0; kind_ == Replacement::lru && line < by_set_.size() * ways_; ++line) {
    rings_.push_back({static_cast<std::uint16_t>((line + ways_ - 1) % ways_),
                      static_cast<std::uint16_t>((line + 1) % ways_)});
  }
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
  return kind_ == Replacement::round_robin ? by_set_[set]++ % ways_ : by_set_[set];
}

void ReplacementPolicy::make_newest(std::size_t set, unsigned way) {
  Neighbours* const ring = &rings_[set * ways_];
  const auto oldest = static_cast<std::uint16_t>(by_set_[set]);
  const Neighbours own = ring[way];
  if (way == oldest) {
    by_set_[set] =
        own.newer;  // The newest way stands just before the oldest, so the ring only turns.
    return;
  }
  ring[own.older].newer = own.newer;
  ring[own.newer].older = own.older;
  ring[way] = {ring[oldest].older, oldest};
  ring[ring[way].older].newer = ring[oldest].older = static_cast<std::uint16_t>(way);
}

}  // namespace bytelane
