#pragma once

#include <map>
#include <vector>

#include "sim/workload/program/process.hpp"

namespace bytelane {

/// The signals that a program sends to itself. It can block or ignore them, but no handler runs.
/// Each call is Linux's, and gives -errno if it fails.
class LinuxSignals {
 public:
  LinuxSignals(Process& process, unsigned sigaction_bytes)
      : hart_(process.hart), memory_(process.hart.memory), sigaction_bytes_(sigaction_bytes) {}

  std::int32_t sigaction(std::uint32_t signal, Address action, Address old_action);
  std::int32_t sigprocmask(std::uint32_t how, Address set, Address old_set);
  std::int32_t sigpending(Address set) { return write_set(set, pending_); }
  std::int32_t raise(std::uint32_t signal);

 private:
  struct Action {
    std::uint64_t handler = 0;
    std::vector<std::uint8_t> bytes;  ///< The whole struct, to give back.
  };

  [[nodiscard]] bool is_ignored(std::uint32_t signal);
  void deliver_pending();
  std::int32_t write_set(Address to, std::uint64_t set);

  Hart& hart_;
  ProgramMemory& memory_;
  unsigned sigaction_bytes_;
  std::map<std::uint32_t, Action> actions_;
  // In a set, bit 0 stands for signal 1.
  std::uint64_t blocked_ = 0;
  std::uint64_t pending_ = 0;
};

}  // namespace bytelane
