#include "sim/workload/program/linux_calls.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>

#include "sim/workload/program/loader.hpp"

namespace bytelane {
namespace {

enum class Call : std::uint8_t {
  exit,
  read,
  write,
  writev,
  brk,
  mmap,
  munmap,
  mprotect,
  time,
  gettimeofday,
  clock_gettime,
  clock_gettime64,
  clock_nanosleep,
  clock_nanosleep64,
  getrandom,
  kill,
  tgkill,
  own_id,
  succeed,
  no_file,
  no_seek,
  no_terminal,
};

struct Numbered {
  Call call;
  std::uint32_t on_ppc;
  std::uint32_t on_rv32;
};

constexpr std::uint32_t kNone = ~0U;
// clang-format off
constexpr std::array kCalls = std::to_array<Numbered>({
  {Call::exit, 1, 93},            {Call::exit, 234, 94},
  {Call::read, 3, 63},            {Call::write, 4, 64},            {Call::writev, 146, 66},
  {Call::brk, 45, 214},           {Call::mmap, 192, 222},          {Call::mmap, 90, kNone},
  {Call::munmap, 91, 215},        {Call::mprotect, 125, 226},
  {Call::time, 13, kNone},        {Call::gettimeofday, 78, 169},
  {Call::clock_gettime, 246, 113}, {Call::clock_gettime64, 403, 403},
  {Call::clock_nanosleep, 248, 115}, {Call::clock_nanosleep64, 407, 407},
  {Call::getrandom, 359, 278},    {Call::kill, 37, 129},           {Call::tgkill, 250, 131},
  {Call::own_id, 20, 172},        // getpid
  {Call::own_id, 207, 178},       // gettid
  {Call::own_id, 232, 96},        // set_tid_address
  {Call::succeed, 6, 57},         // close
  {Call::succeed, 173, 134},      // rt_sigaction
  {Call::succeed, 174, 135},      // rt_sigprocmask
  {Call::succeed, 221, 422},      // futex
  {Call::succeed, kNone, 259},    // riscv_flush_icache
  {Call::no_file, 5, 1024},       // open
  {Call::no_file, 286, 56},       // openat
  {Call::no_seek, 19, kNone},     // lseek
  {Call::no_seek, 140, 62},       // llseek
  {Call::no_terminal, 54, 29},    // ioctl
});
// clang-format on

constexpr std::uint32_t kProcessId = 100;
constexpr std::uint32_t kMapFixed = 0x10;
constexpr std::uint32_t kMapAnonymous = 0x20;
constexpr std::uint32_t kMostPieces = 1024;

Address page_end(Address address) { return round_up(address, kPageBytes); }
Rights rights_of(std::uint32_t protection) {
  return (protection & 2) != 0 ? Rights::read_write : protection != 0 ? Rights::read : Rights::none;
}
std::int32_t count_or_fault(std::optional<std::uint32_t> count) {
  return count ? static_cast<std::int32_t>(*count) : -EFAULT;
}

}  // namespace

LinuxCalls::LinuxCalls(const Process& process)
    : process_(process),
      memory_(process.hart.memory),
      heap_start_(heap_start(*process.program.executable)) {}

std::optional<std::int32_t> LinuxCalls::call(std::uint32_t number, const Arguments& arguments) {
  const auto* found = std::ranges::find(
      kCalls, number,
      process_.program.executable->isa == Isa::ppc ? &Numbered::on_ppc : &Numbered::on_rv32);
  if (found == kCalls.end() || number == kNone) return std::nullopt;
  const auto [first, second, third] = std::array{arguments[0], arguments[1], arguments[2]};
  switch (found->call) {
    case Call::exit:
      process_.hart.end(Ending::Kind::exit, static_cast<int>(first & 0xFF));
      return 0;
    case Call::read:
      return first == 0 ? count_or_fault(process_.read(second, third)) : -EBADF;
    case Call::write:
      return write(first, second, third);
    case Call::writev:
      return write_pieces(arguments);
    case Call::brk:
      return move_break(first);
    case Call::mmap:
      return map(arguments);
    case Call::munmap:
    case Call::mprotect:
      if (offset_in(first, kPageBytes) != 0 || Address{first} + second > AddressSpace::kBytes)
        return -EINVAL;
      found->call == Call::munmap ? memory_.release(first, second)
                                  : memory_.protect(first, second, rights_of(third));
      return 0;
    case Call::time:
      memory_.write_value(first, process_.nanoseconds() / kSecond);
      return static_cast<std::int32_t>(process_.nanoseconds() / kSecond);
    case Call::gettimeofday:
      return tell_time(first, 4, 1000);
    case Call::clock_gettime:
      return tell_time(second, 4, 1);
    case Call::clock_gettime64:
      return tell_time(second, 8, 1);
    case Call::clock_nanosleep:
      return sleep(second, third, 4);
    case Call::clock_nanosleep64:
      return sleep(second, third, 8);
    case Call::getrandom:
      return fill_randomly(first, second);
    case Call::kill:
    case Call::tgkill:
      if (const std::uint32_t signal = found->call == Call::kill ? second : third; signal != 0) {
        process_.hart.crash(fmt::format("it sent itself signal {}{}", signal,
                                        signal == 6 ? ", as abort() does" : ""));
      }
      return 0;
    case Call::own_id:
      return kProcessId;
    case Call::succeed:
      return 0;
    case Call::no_file:
      return -ENOENT;
    case Call::no_seek:
      return -ESPIPE;
    case Call::no_terminal:
      break;
  }
  return -ENOTTY;
}

std::int32_t LinuxCalls::write(std::uint32_t stream, Address buffer, std::uint32_t size) {
  return stream == 1 || stream == 2
             ? count_or_fault(process_.write(static_cast<int>(stream), buffer, size))
             : -EBADF;
}

std::int32_t LinuxCalls::write_pieces(const Arguments& arguments) {
  if (arguments[2] > kMostPieces) return -EINVAL;
  std::uint32_t total = 0;
  for (Address piece = arguments[1]; piece < arguments[1] + Address{8} * arguments[2]; piece += 8) {
    const auto buffer = memory_.read_value(piece);
    const auto size = memory_.read_value(piece + 4);
    const std::int32_t written =
        buffer && size ? write(arguments[0], *buffer, static_cast<std::uint32_t>(*size)) : -EFAULT;
    if (written < 0) return written;
    total += written;
  }
  return static_cast<std::int32_t>(total);
}

std::int32_t LinuxCalls::move_break(Address wanted) {
  const Address end = page_end(break_);
  const Address new_end = page_end(wanted);
  if (wanted >= heap_start_ &&
      (new_end <= end ||
       memory_.space.find_free(end, std::min(new_end, AddressSpace::kBytes), new_end - end))) {
    new_end < end ? memory_.release(new_end, end - new_end)
                  : memory_.space.grant(end, new_end - end, Rights::read_write);
    break_ = wanted;
  }
  return static_cast<std::int32_t>(break_);
}

std::int32_t LinuxCalls::map(const Arguments& arguments) {
  const Address size = page_end(arguments[1]);
  const bool fixed = (arguments[3] & kMapFixed) != 0;
  if ((arguments[3] & kMapAnonymous) == 0) return -EBADF;
  if (size == 0 || (fixed && (offset_in(arguments[0], kPageBytes) != 0 ||
                              arguments[0] + size > AddressSpace::kBytes)))
    return -EINVAL;
  const std::optional<Address> first =
      fixed ? arguments[0] : memory_.space.find_free(kMapsStart, kMapsEnd, size);
  if (!first) return -ENOMEM;
  memory_.release(*first, size);
  memory_.protect(*first, size, rights_of(arguments[2]));
  return static_cast<std::int32_t>(*first);
}

std::int32_t LinuxCalls::tell_time(Address to, unsigned field_bytes, std::uint64_t ns_per_unit) {
  const std::uint64_t now = process_.nanoseconds();
  return memory_.write_value(to, now / kSecond, field_bytes) &&
                 memory_.write_value(to + field_bytes, now % kSecond / ns_per_unit, field_bytes)
             ? 0
             : -EFAULT;
}

std::int32_t LinuxCalls::sleep(std::uint32_t flags, Address time, unsigned field_bytes) {
  const auto seconds = memory_.read_value(time, field_bytes);
  const auto nanoseconds = memory_.read_value(time + field_bytes, field_bytes);
  if (!seconds || !nanoseconds) return -EFAULT;
  if (*seconds > UINT32_MAX || static_cast<std::uint32_t>(*nanoseconds) >= kSecond) return -EINVAL;
  const bool absolute = (flags & 1) != 0;
  process_.sleep_until((absolute ? 0 : process_.nanoseconds()) + *seconds * kSecond +
                       static_cast<std::uint32_t>(*nanoseconds));
  return 0;
}

std::int32_t LinuxCalls::fill_randomly(Address buffer, std::uint32_t size) {
  for (std::uint32_t i = 0; i < size; ++i) {
    if (!memory_.write_value(buffer + i, random_(), 1)) return -EFAULT;
  }
  return static_cast<std::int32_t>(size);
}

}  // namespace bytelane
