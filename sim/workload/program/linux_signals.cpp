#include "sim/workload/program/linux_signals.hpp"

#include <fmt/core.h>

#include <bit>
#include <cerrno>
#include <utility>

namespace bytelane {
namespace {

constexpr std::uint64_t signal_bit(std::uint32_t signal) {
  return std::uint64_t{1} << (signal - 1);
}

constexpr std::uint32_t kLastSignal = 64;
constexpr std::uint32_t kAbortSignal = 6;
/// SIGKILL and SIGSTOP.
constexpr std::uint64_t kUnstoppable = signal_bit(9) | signal_bit(19);
/// SIGCHLD, SIGCONT, SIGURG and SIGWINCH.
constexpr std::uint64_t kIgnoredByDefault =
    signal_bit(17) | signal_bit(18) | signal_bit(23) | signal_bit(28);

constexpr std::uint64_t kDefaultHandler = 0;
constexpr std::uint64_t kIgnoringHandler = 1;

enum MaskChange : std::uint32_t { mask_block, mask_unblock, mask_set };

}  // namespace

std::int32_t LinuxSignals::sigaction(std::uint32_t signal, Address action, Address old_action) {
  if (signal == 0 || signal > kLastSignal ||
      (action != 0 && (signal_bit(signal) & kUnstoppable) != 0))
    return -EINVAL;
  Action old = actions_[signal];
  old.bytes.resize(sigaction_bytes_);
  if (action != 0) {
    Action given{memory_.read_value(action).value_or(0), old.bytes};
    if (!memory_.read(action, given.bytes)) return -EFAULT;
    actions_[signal] = std::move(given);
    if (is_ignored(signal)) pending_ &= ~signal_bit(signal);
  }
  return old_action == 0 || memory_.write(old_action, old.bytes) ? 0 : -EFAULT;
}

std::int32_t LinuxSignals::sigprocmask(std::uint32_t how, Address set, Address old_set) {
  const std::uint64_t old = blocked_;
  if (set != 0) {
    const auto low = memory_.read_value(set);
    const auto high = memory_.read_value(set + 4);
    if (!low || !high) return -EFAULT;
    if (how > mask_set) return -EINVAL;
    const std::uint64_t given = (*high << 32 | *low) & ~kUnstoppable;
    blocked_ = how == mask_block ? old | given : how == mask_unblock ? old & ~given : given;
    deliver_pending();
  }
  return old_set == 0 ? 0 : write_set(old_set, old);
}

std::int32_t LinuxSignals::raise(std::uint32_t signal) {
  if (signal > kLastSignal) return -EINVAL;
  if (signal != 0) pending_ |= signal_bit(signal);
  deliver_pending();
  return 0;
}

bool LinuxSignals::is_ignored(std::uint32_t signal) {
  const std::uint64_t handler = actions_[signal].handler;
  return handler == kIgnoringHandler ||
         (handler == kDefaultHandler && (signal_bit(signal) & kIgnoredByDefault) != 0);
}

void LinuxSignals::deliver_pending() {
  while ((pending_ & ~blocked_) != 0) {
    const std::uint32_t signal = std::countr_zero(pending_ & ~blocked_) + 1;
    pending_ &= ~signal_bit(signal);
    if (is_ignored(signal)) continue;
    hart_.crash(fmt::format(
        "it sent itself signal {}{}{}", signal, signal == kAbortSignal ? ", as abort() does" : "",
        actions_[signal].handler != kDefaultHandler ? ", and no signal handler can run here" : ""));
    return;
  }
}

/// A set is two words with the low one first, in either byte order.
std::int32_t LinuxSignals::write_set(Address to, std::uint64_t set) {
  return memory_.write_value(to, set) && memory_.write_value(to + 4, set >> 32) ? 0 : -EFAULT;
}

}  // namespace bytelane
