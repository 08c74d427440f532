#include "sim/platform/processes.hpp"

#include <fcntl.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <map>

#include "sim/support/archive.hpp"
#include "sim/workload/line_reader.hpp"

namespace bytelane {
namespace {

RunResult failed(std::string why) {
  RunResult result;
  result.status = Status::error;
  result.error = std::move(why);
  return result;
}

[[noreturn]] void be_child(const std::function<RunResult()>& run, std::FILE* mailbox) {
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  RunResult result;
  try {
    result = run();
  } catch (const std::exception& error) {
    result = failed(error.what());
  }
  const bool sent = archive(result, mailbox, std::fwrite) && std::fflush(mailbox) == 0;
  _exit(sent ? 0 : 1);  // The parent's files and buffers are not ours to close.
}

RunResult collect(int exit_status, std::FILE* mailbox) {
  if (WIFSIGNALED(exit_status)) {
    return failed(std::string("the simulation was ended by a signal: ") +
                  strsignal(WTERMSIG(exit_status)));
  }
  RunResult result;
  std::rewind(mailbox);
  if (exit_status == 0 && archive(result, mailbox, std::fread)) return result;
  return failed("the simulation could not hand over its result; is /tmp full?");
}

}  // namespace

std::size_t usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

ScratchFile spool(const std::string& pipe) {
  const int source = pipe == kStandardInput ? dup(STDIN_FILENO) : open(pipe.c_str(), O_RDONLY);
  ScratchFile copy;
  std::vector<char> block(std::size_t{64} << 10);
  for (ssize_t count = 0; (count = read(source, block.data(), block.size())) != 0;) {
    if (count < 0) fail_to("read the piped trace");
    if (std::fwrite(block.data(), count, 1, copy.get()) != 1 || std::fflush(copy.get()) != 0) {
      fail_to("keep a copy of the piped trace");
    }
  }
  close(source);
  return copy;
}

std::vector<RunResult> run_in_processes(std::size_t count,
                                        const std::function<RunResult(std::size_t)>& run) {
  struct Child {
    std::size_t index;
    ScratchFile mailbox;
  };
  std::vector<RunResult> results(count);
  std::map<pid_t, Child> running;
  std::signal(SIGCHLD, SIG_DFL);  // If our parent ignores it, wait() would lose the children.
  std::fflush(nullptr);
  for (std::size_t next = 0; next < count || !running.empty();) {
    if (next < count && running.size() < usable_cores()) {
      Child child{next++, {}};
      const pid_t pid = fork();
      if (pid < 0) fail_to("start a process");
      if (pid == 0) be_child([&] { return run(child.index); }, child.mailbox.get());
      running.emplace(pid, std::move(child));
      continue;
    }
    int exit_status = 0;
    const pid_t pid = wait(&exit_status);
    if (pid < 0 && errno != EINTR) fail_to("wait for a simulation");
    if (const auto done = running.extract(pid)) {
      results[done.mapped().index] = collect(exit_status, done.mapped().mailbox.get());
    }
  }
  return results;
}

}  // namespace bytelane
