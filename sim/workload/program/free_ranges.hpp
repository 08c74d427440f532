#pragma once

#include <map>
#include <optional>
#include <set>
#include <utility>

#include "bytelane/base/address.hpp"

namespace bytelane {

/// A set of addresses, kept as ranges, in which room is found in logarithmic time.
class FreeRanges {
 public:
  /// A range that is added or removed may lie partly in the set and partly outside it.
  void add(Address first, Address end);
  void remove(Address first, Address end);

  /// The end of the range that holds `address`, or `address` itself if none does.
  [[nodiscard]] Address end_from(Address address) const;
  /// The start of the smallest range that holds `size` bytes; of equal ones, the lowest.
  [[nodiscard]] std::optional<Address> best_fit(std::uint64_t size) const;

 private:
  using Ends = std::map<Address, Address>;

  void insert(Address first, Address end);
  Ends::iterator erase(Ends::iterator range);

  Ends end_by_first_;
  std::set<std::pair<std::uint64_t, Address>> by_size_;
};

}  // namespace bytelane
