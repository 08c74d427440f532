#include "sim/workload/program/linux_clocks.hpp"

#include <cerrno>

namespace bytelane {
namespace {

/// A tick of times(), as AT_CLKTCK tells the program.
constexpr std::uint64_t kTick = kSecond / 100;
constexpr std::uint32_t kProcessCpuClock = 2;
constexpr std::uint32_t kThreadCpuClock = 3;
constexpr std::uint32_t kUsageOfChildren = ~0U;

}  // namespace

std::int32_t LinuxClocks::time(Address to) {
  const std::uint64_t seconds = process_.nanoseconds() / kSecond;
  return tell(to, 4, {{0, seconds}}) == 0 ? static_cast<std::int32_t>(seconds) : -EFAULT;
}

std::int32_t LinuxClocks::gettimeofday(Address time, Address zone) {
  const std::uint64_t now = process_.nanoseconds();
  if (tell(zone, 8, {}) != 0) return -EFAULT;
  return tell(time, 8, {{0, now / kSecond}, {4, now % kSecond / 1000}});
}

std::int32_t LinuxClocks::clock_gettime(std::uint32_t clock, Address to, unsigned field_bytes) {
  // A negative number stands for the CPU time of a process or a thread.
  const bool of_cpu =
      clock == kProcessCpuClock || clock == kThreadCpuClock || static_cast<std::int32_t>(clock) < 0;
  if (to == 0) return -EFAULT;
  return tell_timespec(to, of_cpu ? cpu_nanoseconds() : process_.nanoseconds(), field_bytes);
}

std::int32_t LinuxClocks::clock_getres(Address to, unsigned field_bytes) {
  return tell_timespec(to, 1, field_bytes);
}

std::int32_t LinuxClocks::clock_nanosleep(std::uint32_t flags, Address time, unsigned field_bytes) {
  const auto seconds = memory_.read_value(time, field_bytes);
  const auto nanoseconds = memory_.read_value(time + field_bytes, field_bytes);
  if (!seconds || !nanoseconds) return -EFAULT;
  const bool is_negative = *seconds >> (8 * field_bytes - 1) != 0;
  if (is_negative || *seconds > UINT32_MAX || static_cast<std::uint32_t>(*nanoseconds) >= kSecond)
    return -EINVAL;
  const bool absolute = (flags & 1) != 0;
  const std::uint64_t before = process_.nanoseconds();
  process_.sleep_until((absolute ? 0 : before) + *seconds * kSecond +
                       static_cast<std::uint32_t>(*nanoseconds));
  slept_ += process_.nanoseconds() - before;
  return 0;
}

std::int32_t LinuxClocks::times(Address to) {
  if (tell(to, 16, {{0, cpu_nanoseconds() / kTick}}) != 0) return -EFAULT;
  return static_cast<std::int32_t>(process_.nanoseconds() / kTick);
}

/// Only the first field, the user time, is not zero.
std::int32_t LinuxClocks::getrusage(std::uint32_t who, Address to) {
  const std::uint64_t used = who == kUsageOfChildren ? 0 : cpu_nanoseconds();
  return to == 0 ? -EFAULT : tell(to, 72, {{0, used / kSecond}, {4, used % kSecond / 1000}});
}

std::int32_t LinuxClocks::tell(Address to, unsigned size, std::initializer_list<Field> fields) {
  return to == 0 || process_.write_struct(to, size, fields) ? 0 : -EFAULT;
}

std::int32_t LinuxClocks::tell_timespec(Address to, std::uint64_t nanoseconds,
                                        unsigned field_bytes) {
  return tell(
      to, 2 * field_bytes,
      {{0, nanoseconds / kSecond, field_bytes}, {field_bytes, nanoseconds % kSecond, field_bytes}});
}

}  // namespace bytelane
