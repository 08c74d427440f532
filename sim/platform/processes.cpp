#include "sim/platform/processes.hpp"

#include <malloc.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <map>

#include "sim/support/archive.hpp"
#include "sim/support/error.hpp"
#include "sim/support/interrupt.hpp"
#include "sim/support/progress.hpp"
#include "sim/support/scratch_file.hpp"

namespace bytelane {
namespace {

[[noreturn]] void be_child(const std::function<RunResult()>& run, std::FILE* mailbox,
                           bool is_alone) {
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (!is_alone) Progress::silence();
  RunResult result;
  try {
    result = run();
  } catch (const std::bad_alloc&) {
    result = RunResult::failure("out of memory");
  } catch (const std::exception& error) {
    result = RunResult::failure(error.what());
  }
  const bool sent = archive(result, mailbox, std::fwrite) && std::fflush(mailbox) == 0;
  _exit(sent ? 0 : 1);  // The parent's files and buffers are not ours to close.
}

RunResult collect(int exit_status, std::FILE* mailbox) {
  if (WIFSIGNALED(exit_status)) {
    return RunResult::failure(std::string("the simulation was ended by a signal: ") +
                              strsignal(WTERMSIG(exit_status)));
  }
  RunResult result;
  std::rewind(mailbox);
  if (exit_status == 0 && archive(result, mailbox, std::fread)) return result;
  return RunResult::failure(
      "the simulation could not hand over its result; is $TMPDIR or /tmp full?");
}

/// Returns when a child has ended, at a signal, or after a moment.
void wait_a_little() {
  sigset_t child_ended;
  sigset_t before;
  sigemptyset(&child_ended);
  sigaddset(&child_ended, SIGCHLD);
  sigprocmask(SIG_BLOCK, &child_ended, &before);
  siginfo_t ended{};
  constexpr timespec kMoment{0, 100'000'000};
  if (waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 && ended.si_pid == 0)
    sigtimedwait(&child_ended, nullptr, &kMoment);
  sigprocmask(SIG_SETMASK, &before, nullptr);
}

using Task = std::function<RunResult(std::size_t)>;

/// Runs the tasks from `first` to `end`, of `total`. A lone task shows its own progress.
std::vector<RunResult> fork_each(std::size_t first, std::size_t end, std::size_t total,
                                 const Task& run, std::size_t jobs) {
  const std::size_t count = end - first;
  struct Child {
    std::size_t index;
    ScratchFile mailbox;
  };
  std::vector<RunResult> results(count, RunResult::failure(kInterrupted));
  std::map<pid_t, Child> running;
  std::signal(SIGCHLD, SIG_DFL);  // If our parent ignores it, wait() would lose the children.
  std::fflush(nullptr);
  for (std::size_t next = 0; !running.empty() || (next < count && !was_interrupted());) {
    if (next < count && running.size() < jobs && !was_interrupted()) {
      Child child{next++, {}};
      const pid_t pid = fork();
      if (pid < 0) {
        results[child.index].error = std::string("cannot start a process: ") + std::strerror(errno);
        continue;
      }
      if (pid == 0)
        be_child([&] { return run(first + child.index); }, child.mailbox.get(), total == 1);
      running.emplace(pid, std::move(child));
      continue;
    }
    for (const auto& [pid, child] : running) {
      if (was_interrupted()) kill(pid, SIGINT);
    }
    if (total > 1 && Progress::is_due())
      Progress::show(fmt::format("{} of {} runs done", first + next - running.size(), total));
    wait_a_little();
    int exit_status = 0;
    const pid_t pid = waitpid(-1, &exit_status, WNOHANG);
    if (pid < 0) fail_to("wait for a simulation");
    if (const auto done = running.extract(pid))
      results[done.mapped().index] = collect(exit_status, done.mapped().mailbox.get());
  }
  return results;
}

struct Sweep {
  std::size_t total;
  const Task& run;
  const KeepOnly& keep_only;
  std::size_t jobs;
  ScratchFile results{};  ///< A file keeps the results out of the processes that fork.

  /// A batch waits for its slowest run, which matters little if each job has many.
  [[nodiscard]] std::size_t largest_batch() const { return std::max<std::size_t>(128, 32 * jobs); }

  /// Runs a range of the sweep in a helper process. The status `error` ends the whole sweep.
  [[nodiscard]] RunResult in_helper(std::size_t first, std::size_t end) const {
    const auto help = [&](std::size_t) {
      keep_only(first, end);
      malloc_trim(0);
      if (end - first <= largest_batch()) return run_batch(first, end);
      const std::size_t middle = (first + end) / 2;
      const RunResult outcome = in_helper(first, middle);
      return outcome.status == Status::error ? outcome : in_helper(middle, end);
    };
    return fork_each(0, 1, 1, help, 1).front();
  }

  [[nodiscard]] RunResult run_batch(std::size_t first, std::size_t end) const {
    for (RunResult& result : fork_each(first, end, total, run, jobs)) {
      if (!archive(result, results.get(), std::fwrite) || std::fflush(results.get()) != 0)
        fail_to("write a temporary file");
    }
    Progress::make_way_for("");
    return {};
  }
};

}  // namespace

std::size_t usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

std::vector<RunResult> run_in_processes(std::size_t count, const Task& run, std::size_t jobs) {
  const Progress progress;
  return fork_each(0, count, count, run, jobs);
}

std::vector<RunResult> sweep_in_processes(std::size_t count, const Task& run,
                                          const KeepOnly& keep_only, std::size_t jobs) {
  const Sweep sweep{count, run, keep_only, jobs};
  if (count <= sweep.largest_batch()) return run_in_processes(count, run, jobs);

  const Progress progress;
  const RunResult outcome = sweep.in_helper(0, count);
  std::vector<RunResult> results;
  results.reserve(count);
  std::rewind(sweep.results.get());
  for (RunResult result; results.size() < count && archive(result, sweep.results.get(), std::fread);
       result = {})
    results.push_back(std::move(result));
  results.resize(count, RunResult::failure(outcome.error));
  return results;
}

}  // namespace bytelane
