#include "bytelane/cpu/hart/address_space.hpp"

#include <algorithm>

namespace bytelane {
namespace {

template <typename Visit>
void for_each_page(Address first, std::uint64_t size, Visit visit) {
  const Address end = std::min(first + size, AddressSpace::kBytes);
  for (Address page = first >> kPageBits; size > 0 && page << kPageBits < end; ++page) visit(page);
}

}  // namespace

void AddressSpace::set(Address first, std::uint64_t size, Rights rights) {
  for_each_page(first, size, [&](Address page) { pages_[page].rights = rights; });
}

void AddressSpace::grant(Address first, std::uint64_t size, Rights at_least) {
  for_each_page(first, size, [&](Address page) {
    pages_[page].rights = std::max(pages_[page].rights, at_least);
  });
}

void AddressSpace::mark_code(Address first, unsigned size) {
  for_each_page(first, size, [&](Address page) {
    Extent& extent = code_.try_emplace(page, Extent{first, first}).first->second;
    extent = {std::min(extent.first, first), std::max(extent.end, first + size)};
  });
}

bool AddressSpace::holds_code(Address first, std::uint64_t size) const {
  bool found = false;
  for_each_page(first, size, [&](Address page) {
    if (!pages_[page].watched) return;
    const auto code = code_.find(page);
    found = found ||
            (code != code_.end() && first < code->second.end && first + size > code->second.first);
  });
  return found;
}

}  // namespace bytelane
