#include "bytelane/cpu/lsu/regions.hpp"

#include <algorithm>
#include <iterator>

namespace bytelane {

void RegionMap::add(const Region& region) {
  if (const Address after = region.last + 1; after != 0)
    kind_from_.emplace(after, search(after, 1));
  kind_from_.erase(kind_from_.lower_bound(region.first), kind_from_.upper_bound(region.last));
  kind_from_.emplace(region.first, region.kind);
}

RegionKind RegionMap::search(Address address, unsigned size) const {
  auto next = kind_from_.upper_bound(address);
  RegionKind kind = std::prev(next)->second;
  for (; next != kind_from_.end() && next->first - address < size; ++next) {
    kind = std::max(kind, next->second);
  }
  return kind;
}

}  // namespace bytelane
