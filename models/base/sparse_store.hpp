#pragma once

#include <array>
#include <span>
#include <vector>

#include "bytelane/base/address.hpp"
#include "bytelane/base/bytes.hpp"
#include "bytelane/base/zeroed_array.hpp"

namespace bytelane {

/// The cells of all chips, interleaved so that a bus word is one host load. Bytes start as zero,
/// and a page takes host memory only once it is written.
class SparseStore {
 public:
  explicit SparseStore(std::uint64_t capacity)
      : capacity_(capacity), pages_(capacity >> kPageBits) {}

  [[nodiscard]] std::uint64_t capacity() const { return capacity_; }

  /// The bytes from `address` up to the next multiple of eight.
  [[nodiscard]] Bytes8 read(PhysicalAddress address) const {
    const Page* page = pages_[address >> kPageBits];
    return page == nullptr ? 0 : (*page)[cell_of(address)] >> shift_of(address);
  }

  /// Writes the bytes under `mask`, which must end by the next multiple of eight.
  void write(PhysicalAddress address, Bytes8 bytes, Bytes8 mask) {
    Page*& page = pages_[address >> kPageBits];
    if (page == nullptr) {
      if ((bytes & mask) == 0) return;
      page = new_page();
    }
    Bytes8& cell = (*page)[cell_of(address)];
    cell = merge_bytes(cell, bytes << shift_of(address), mask << shift_of(address));
  }

  [[nodiscard]] bool is_blank() const { return pages_used_ == 0; }

  /// These two move whole groups of eight bytes, within one page.
  void read(PhysicalAddress address, std::span<std::uint8_t> bytes) const {
    static constexpr Page kBlank{};
    const Page* const page = pages_[address >> kPageBits];
    const Bytes8* const from = &(page != nullptr ? *page : kBlank)[cell_of(address)];
    for (std::size_t i = 0; i < bytes.size() / 8; ++i) store_bytes(&bytes[8 * i], from[i]);
  }
  void write(PhysicalAddress address, std::span<const std::uint8_t> bytes) {
    std::uint8_t* const to = place_of(address);
    for (std::size_t i = 0; i < bytes.size(); i += 8) store_bytes(to + i, load_bytes(&bytes[i]));
  }

  /// The host's own copy of the byte, which the rest of its page follows. It stays where it is.
  std::uint8_t* place_of(PhysicalAddress address) {
    Page*& page = pages_[address >> kPageBits];
    if (page == nullptr) page = new_page();
    return reinterpret_cast<std::uint8_t*>(page->data()) + offset_in(address, kPageBytes);
  }

  /// GCC drops a call to a function that only prefetches, so this and its callers must be inlined.
  [[gnu::always_inline]] void prefetch(PhysicalAddress address) const {
    if (const Page* page = pages_[address >> kPageBits])
      __builtin_prefetch(&(*page)[cell_of(address)]);
  }

 private:
  using Page = std::array<Bytes8, kPageBytes / sizeof(Bytes8)>;

  static constexpr std::size_t kPagesInChunk = 512;

  [[gnu::noinline]] Page* new_page() {
    if (pages_used_ % kPagesInChunk == 0) {
      chunks_.emplace_back(kPagesInChunk);
      if (pages_used_ != 0) chunks_.back().prefer_huge_pages();  // A small run would only lose.
    }
    return &chunks_.back()[pages_used_++ % kPagesInChunk];
  }

  static unsigned cell_of(PhysicalAddress address) { return offset_in(address, kPageBytes) / 8; }
  static unsigned shift_of(PhysicalAddress address) { return 8 * offset_in(address, 8); }

  std::uint64_t capacity_;
  ZeroedArray<Page*> pages_;
  std::vector<ZeroedArray<Page>> chunks_;
  std::size_t pages_used_ = 0;
};

}  // namespace bytelane
