#pragma once

#include "sim/platform/run_result.hpp"
#include "sim/support/archive.hpp"
#include "sim/support/error.hpp"
#include "sim/support/scratch_file.hpp"

namespace bytelane {

std::size_t usable_cores();

/// Calls run(0) to run(count - 1), each in a process of its own, `jobs` at a time. A run that
/// throws or dies gets the status `error`.
std::vector<RunResult> run_in_processes(std::size_t count,
                                        const std::function<RunResult(std::size_t)>& run,
                                        std::size_t jobs = usable_cores());

/// Frees what only the runs outside [first, end) need.
using KeepOnly = std::function<void(std::size_t first, std::size_t end)>;

/// Like run_in_processes, for a sweep of any size. A fork takes time in proportion to the parent's
/// memory, which holds the plans of all runs. So a large sweep is halved among helper processes,
/// one after the other, each of which calls `keep_only`, until they are small enough to fork the
/// runs.
std::vector<RunResult> sweep_in_processes(std::size_t count,
                                          const std::function<RunResult(std::size_t)>& run,
                                          const KeepOnly& keep_only, std::size_t jobs);

/// What `make` returns in a process of its own, where it may simulate. Its errors are thrown here.
template <typename Make>
auto from_own_process(Make make) {
  const ScratchFile mailbox;
  const auto send = [&](std::size_t) {
    auto made = make();
    if (!archive(made, mailbox.get(), std::fwrite) || std::fflush(mailbox.get()) != 0)
      fail_to("write a temporary file");
    return RunResult{};
  };
  if (const RunResult sent = run_in_processes(1, send).front(); sent.status == Status::error)
    fail("{}", sent.error);
  decltype(make()) made;
  std::rewind(mailbox.get());
  if (!archive(made, mailbox.get(), std::fread)) fail_to("read a temporary file");
  return made;
}

}  // namespace bytelane
