#pragma once

#include <optional>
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

  /// Every store to a watched page takes the full path. True if the page was not watched before.
  bool watch(Address address) { return !std::exchange(pages_[address >> kPageBits].watched, true); }
  [[nodiscard]] bool watched(Address address) const { return pages_[address >> kPageBits].watched; }

  void mark_code(Address first, unsigned size);
  [[nodiscard]] bool holds_code(Address first, std::uint64_t size) const;
  void forget_code() { code_.clear(); }

 private:
  struct Page {
    Rights rights;
    bool watched;
  };
  struct Extent {
    Address first;
    Address end;
  };

  ZeroedArray<Page> pages_{kBytes >> kPageBits};
  std::unordered_map<Address, Extent> code_;  ///< By page.
};

}  // namespace bytelane
