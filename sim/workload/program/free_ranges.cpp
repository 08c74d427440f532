#include "sim/workload/program/free_ranges.hpp"

#include <algorithm>
#include <iterator>

namespace bytelane {

void FreeRanges::add(Address first, Address end) {
  if (first >= end) return;
  remove(first, end);
  auto next = end_by_first_.lower_bound(first);
  if (next != end_by_first_.end() && next->first == end) {
    end = next->second;
    next = erase(next);
  }
  if (next != end_by_first_.begin() && std::prev(next)->second == first) {
    first = std::prev(next)->first;
    erase(std::prev(next));
  }
  insert(first, end);
}

void FreeRanges::remove(Address first, Address end) {
  if (first >= end) return;
  auto range = end_by_first_.lower_bound(first);
  if (range != end_by_first_.begin() && std::prev(range)->second > first) --range;
  while (range != end_by_first_.end() && range->first < end) {
    const auto [old_first, old_end] = *range;
    range = erase(range);
    if (old_first < first) insert(old_first, first);
    if (end < old_end) insert(end, old_end);
  }
}

Address FreeRanges::end_from(Address address) const {
  const auto after = end_by_first_.upper_bound(address);
  return after == end_by_first_.begin() ? address : std::max(address, std::prev(after)->second);
}

std::optional<Address> FreeRanges::best_fit(std::uint64_t size) const {
  const auto found = by_size_.lower_bound({size, 0});
  return found == by_size_.end() ? std::nullopt : std::optional(found->second);
}

void FreeRanges::insert(Address first, Address end) {
  end_by_first_.emplace(first, end);
  by_size_.emplace(end - first, first);
}

FreeRanges::Ends::iterator FreeRanges::erase(Ends::iterator range) {
  by_size_.erase({range->second - range->first, range->first});
  return end_by_first_.erase(range);
}

}  // namespace bytelane
