#include "sim/platform/processes.hpp"

#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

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

}  // namespace

std::size_t usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

std::vector<RunResult> run_in_processes(std::size_t count,
                                        const std::function<RunResult(std::size_t)>& run,
                                        std::size_t jobs) {
  struct Child {
    std::size_t index;
    ScratchFile mailbox;
  };
  std::vector<RunResult> results(count, RunResult::failure(kInterrupted));
  std::map<pid_t, Child> running;
  std::signal(SIGCHLD, SIG_DFL);  // If our parent ignores it, wait() would lose the children.
  std::fflush(nullptr);
  const Progress progress;
  for (std::size_t next = 0; !running.empty() || (next < count && !was_interrupted());) {
    if (next < count && running.size() < jobs && !was_interrupted()) {
      Child child{next++, {}};
      const pid_t pid = fork();
      if (pid < 0) {
        results[child.index].error = std::string("cannot start a process: ") + std::strerror(errno);
        continue;
      }
      if (pid == 0) be_child([&] { return run(child.index); }, child.mailbox.get(), count == 1);
      running.emplace(pid, std::move(child));
      continue;
    }
    for (const auto& [pid, child] : running) {
      if (was_interrupted()) kill(pid, SIGINT);
    }
    if (count > 1 && Progress::is_due())
      Progress::show(fmt::format("{} of {} runs done", next - running.size(), count));
    wait_a_little();
    int exit_status = 0;
    const pid_t pid = waitpid(-1, &exit_status, WNOHANG);
    if (pid < 0) fail_to("wait for a simulation");
    if (const auto done = running.extract(pid))
      results[done.mapped().index] = collect(exit_status, done.mapped().mailbox.get());
  }
  return results;
}

}  // namespace bytelane
