#pragma once

#include <map>

#include "bytelane/base/address.hpp"

namespace bytelane {

/// Each kind is stricter than the one before: device memory is uncached too.
enum class RegionKind : std::uint8_t { normal, uncached, device };
constexpr auto names(RegionKind) { return name_list("normal", "uncached", "device"); }

struct Region {
  Address first = 0;
  Address last = 0;
  RegionKind kind = RegionKind::normal;
};

/// The kind of memory at each address. A later region replaces what it overlaps.
class RegionMap {
 public:
  void add(const Region& region);

  /// The strictest kind among these bytes.
  [[nodiscard]] RegionKind kind_of(Address address, unsigned size) const {
    return kind_from_.size() == 1 ? kind_from_.begin()->second : search(address, size);
  }

  [[nodiscard]] bool is_uniform(Address address, unsigned size) const {
    return kind_from_.upper_bound(address) == kind_from_.lower_bound(address + size);
  }

 private:
  [[nodiscard]] RegionKind search(Address address, unsigned size) const;

  std::map<Address, RegionKind> kind_from_{{0, RegionKind::normal}};
};

}  // namespace bytelane
