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
  for (Address at = first; at < first + size; at += 2) code_[at >> kPageBits].set(halfword_of(at));
}

bool AddressSpace::holds_code(Address first, std::uint64_t size) const {
  bool found = false;
  for_each_page(first, size, [&](Address page) {
    const auto code = pages_[page].traps_stores ? code_.find(page) : code_.end();
    if (code == code_.end()) return;
    const Address end = std::min(first + size, (page + 1) << kPageBits);
    for (Address at = std::max(round_down(first, 2), page << kPageBits); at < end && !found;
         at += 2)
      found = code->second[halfword_of(at)];
  });
  return found;
}

}  // namespace bytelane
