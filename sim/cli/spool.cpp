#include "sim/cli/spool.hpp"

#include <unistd.h>

#include "sim/support/error.hpp"
#include "sim/workload/byte_source.hpp"

namespace bytelane {
namespace {

ScratchFile spool(const std::string& pipe) {
  const int source = open_input(pipe);
  ScratchFile copy;
  std::vector<char> block(std::size_t{64} << 10);
  for (ssize_t count = 0; (count = read(source, block.data(), block.size())) != 0;) {
    if (count < 0) fail_to("read the piped trace");
    if (std::fwrite(block.data(), count, 1, copy.get()) != 1 || std::fflush(copy.get()) != 0)
      fail_to("keep a copy of the piped trace");
  }
  close(source);
  return copy;
}

}  // namespace

std::map<std::string, ScratchFile> spool_pipes(const Scenarios& scenarios) {
  std::map<std::string, ScratchFile> copies;
  for (const auto& scenario : scenarios) {
    std::optional<Trace>& trace = scenario->trace;
    if (!trace || trace->text) continue;
    std::error_code ignored;
    if (trace->path != kStdinPath && !std::filesystem::is_fifo(trace->path, ignored)) continue;
    if (!copies.contains(trace->path)) copies.emplace(trace->path, spool(trace->path));
    trace->path = copies.at(trace->path).path();
  }
  return copies;
}

}  // namespace bytelane
