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
  /// Either may overlap what is in the set, and what is not.
  void add(Address first, Address end);
  void remove(Address first, Address end);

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
