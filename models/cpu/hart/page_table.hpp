#pragma once

#include <unordered_set>

#include "bytelane/base/zeroed_array.hpp"
#include "bytelane/cpu/load_store_unit.hpp"

namespace bytelane {

/// The pages of a 32-bit program that its loads and stores may reach directly.
class PageTable {
 public:
  /// `bytes` is null if the page is closed.
  using Entry = LoadStoreUnit::OpenPage;

  [[nodiscard]] const Entry& at(Direction direction, std::uint32_t address) const {
    return entries_[index_for(direction, address)];
  }

  void open(Direction direction, Address address, const Entry& entry) {
    opened_.insert(index_for(direction, address));
    entries_[index_for(direction, address)] = entry;
  }
  void close(Direction direction, Address address) {
    if (opened_.erase(index_for(direction, address)) != 0)
      entries_[index_for(direction, address)] = {};
  }
  void close_all() {
    for (const std::size_t index : opened_) entries_[index] = {};
    opened_.clear();
  }

 private:
  static constexpr std::size_t kPages = std::size_t{1} << (32 - kPageBits);

  static std::size_t index_for(Direction direction, Address address) {
    return index_of(direction) * kPages + (address >> kPageBits);
  }

  ZeroedArray<Entry> entries_{2 * kPages};
  std::unordered_set<std::size_t> opened_;
};

}  // namespace bytelane
