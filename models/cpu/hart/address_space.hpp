#pragma once

#include <bitset>
#include <unordered_map>
#include <utility>

#include "bytelane/base/address.hpp"
#include "bytelane/base/zeroed_array.hpp"

namespace bytelane {

enum class Rights : std::uint8_t { unmapped, none, read, read_write };

/// Which pages of a 32-bit program exist, and which of their bytes have been decoded as code.
class AddressSpace {
 public:
  static constexpr std::uint64_t kBytes = std::uint64_t{1} << 32;

  /// These take every page that the range touches.
  void set(Address first, std::uint64_t size, Rights rights);
  void grant(Address first, std::uint64_t size, Rights at_least);

  [[nodiscard]] Rights rights_at(Address address) const {
    return pages_[address >> kPageBits].rights;
  }

  [[nodiscard]] bool allows(Address first, std::uint64_t size, Direction direction) const {
    const Rights needed = direction == Direction::load ? Rights::read : Rights::read_write;
    if (first + size > kBytes) return false;
    for (Address page = round_down(first, kPageBytes); page < first + size; page += kPageBytes) {
      if (pages_[page >> kPageBits].rights < needed) return false;
    }
    return true;
  }

  /// Sends every store to the page through the full path, where its effects can be seen. True if
  /// that is new.
  bool trap_stores(Address address) {
    return !std::exchange(pages_[address >> kPageBits].traps_stores, true);
  }
  [[nodiscard]] bool traps_stores(Address address) const {
    return pages_[address >> kPageBits].traps_stores;
  }

  void mark_code(Address first, unsigned size);
  [[nodiscard]] bool holds_code(Address first, std::uint64_t size) const;
  void forget_code() { code_.clear(); }

 private:
  struct Page {
    Rights rights;
    bool traps_stores;
  };

  static unsigned halfword_of(Address address) { return offset_in(address, kPageBytes) / 2; }

  ZeroedArray<Page> pages_{kBytes >> kPageBits};
  std::unordered_map<Address, std::bitset<kPageBytes / 2>> code_;  ///< The halfwords of each page.
};

}  // namespace bytelane
