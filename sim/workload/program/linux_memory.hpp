#pragma once

#include "sim/workload/program/free_ranges.hpp"
#include "sim/workload/program/process.hpp"

namespace bytelane {

/// A program's heap and anonymous maps. Each call is Linux's, and gives -errno if it fails.
class LinuxMemory {
 public:
  explicit LinuxMemory(Process& process);

  std::int32_t brk(Address wanted);
  std::int32_t mmap(Address address, std::uint64_t size, std::uint32_t protection,
                    std::uint32_t flags);
  std::int32_t munmap(Address first, std::uint64_t size);
  std::int32_t mremap(Address first, std::uint64_t size, std::uint64_t new_size,
                      std::uint32_t flags, Address target);
  std::int32_t mprotect(Address first, std::uint64_t size, std::uint32_t protection);
  std::int32_t madvise(Address first, std::uint64_t size, std::uint32_t advice);

 private:
  [[nodiscard]] bool is_unmapped(Address first, Address end) const;
  [[nodiscard]] bool is_mapped(Address first, Address end) const;
  std::optional<Address> find_room(std::uint64_t size);
  void map(Address first, Address end, Rights rights);
  void unmap(Address first, Address end);
  void move(Address from, std::uint64_t size, Address to, std::uint64_t new_size);

  Process& process_;
  ProgramMemory& memory_;
  Address heap_start_;
  Address break_ = heap_start_;
  std::optional<FreeRanges> room_;  ///< For maps. It is worked out when the first one is placed.
};

}  // namespace bytelane
