#pragma once

#include "sim/workload/program/process.hpp"

namespace bytelane {

/// A program's clocks, which follow simulated time. Each call is Linux's, and gives -errno if it
/// fails. `field_bytes` is the size of a timespec's two fields, 4 or 8.
class LinuxClocks {
 public:
  explicit LinuxClocks(Process& process) : process_(process), memory_(process.hart.memory) {}

  std::int32_t time(Address to);
  std::int32_t gettimeofday(Address time, Address zone);
  std::int32_t clock_gettime(std::uint32_t clock, Address to, unsigned field_bytes);
  std::int32_t clock_getres(Address to, unsigned field_bytes);
  std::int32_t clock_nanosleep(std::uint32_t flags, Address time, unsigned field_bytes);
  std::int32_t times(Address to);
  std::int32_t getrusage(std::uint32_t who, Address to);

 private:
  [[nodiscard]] std::uint64_t cpu_nanoseconds() const { return process_.nanoseconds() - slept_; }
  /// Writes a struct for the program, unless `to` is a null pointer.
  std::int32_t tell(Address to, unsigned size, std::initializer_list<Field> fields);
  std::int32_t tell_timespec(Address to, std::uint64_t nanoseconds, unsigned field_bytes);

  Process& process_;
  ProgramMemory& memory_;
  std::uint64_t slept_ = 0;  ///< The nanoseconds spent asleep, which are no CPU time.
};

}  // namespace bytelane
