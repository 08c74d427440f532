#pragma once

#include "bytelane/cpu/program/hart.hpp"
#include "sim/support/note.hpp"
#include "sim/workload/program/program.hpp"

namespace bytelane {

inline constexpr std::uint64_t kSecond = 1'000'000'000;

/// What Linux's calls and semihosting both need: the streams and the time of a running program.
struct Process {
  const Program& program;
  Hart& hart;
  std::uint64_t clock_ps;     ///< Of the bus.
  std::vector<Note> notes{};  ///< For the report: what the program asked for and did not get.

  /// Each gives the number of bytes moved, or nothing if the buffer is not the program's to use.
  [[nodiscard]] std::optional<std::uint32_t> write(int stream, Address buffer,
                                                   std::uint32_t size) const;
  [[nodiscard]] std::optional<std::uint32_t> read(Address buffer, std::uint32_t size) const;

  /// Since the start, which is also the epoch.
  [[nodiscard]] std::uint64_t nanoseconds() const;
  void sleep_until(std::uint64_t time) const;
};

}  // namespace bytelane
