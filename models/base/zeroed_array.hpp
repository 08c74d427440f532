#pragma once

#include <sys/mman.h>

#include <array>
#include <memory>
#include <new>
#include <type_traits>

namespace bytelane {

/// A large table of zeros. Unlike a vector, it costs time and memory only where it is written.
/// calloc does so only until it has a freed block to clear and use again.
template <typename T>
class ZeroedArray {
  static_assert(std::is_trivial_v<T>);

 public:
  explicit ZeroedArray(std::size_t size) : items_(nullptr, {size * sizeof(std::array<T, 1>)}) {
    void* const memory = mmap(nullptr, items_.get_deleter().bytes, PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) throw std::bad_alloc();
    items_.reset(static_cast<T*>(memory));
  }

  /// A hint for one that will be written whole, which spares the host's page faults and TLB.
  void prefer_huge_pages() { madvise(items_.get(), items_.get_deleter().bytes, MADV_HUGEPAGE); }

  T& operator[](std::size_t index) { return items_.get()[index]; }
  const T& operator[](std::size_t index) const { return items_.get()[index]; }

 private:
  struct Unmap {
    std::size_t bytes;
    void operator()(T* items) const { munmap(items, bytes); }
  };

  std::unique_ptr<T, Unmap> items_;
};

}  // namespace bytelane
