#include "sim/cli/spool.hpp"

#include "sim/support/error.hpp"
#include "sim/workload/byte_source.hpp"

namespace bytelane {
namespace {

ScratchFile spool(const std::string& pipe) {
  ByteSource source(pipe);
  ScratchFile copy;
  std::vector<char> block(std::size_t{64} << 10);
  for (std::size_t count = 0; (count = source.read_stored(block)) != 0;) {
    if (std::fwrite(block.data(), count, 1, copy.get()) != 1 || std::fflush(copy.get()) != 0)
      fail_to("keep a copy of the piped trace");
  }
  return copy;
}

}  // namespace

std::map<std::string, ScratchFile> spool_pipes(const Scenarios& scenarios) {
  std::map<std::string, ScratchFile> copies;
  for (const auto& scenario : scenarios) {
    std::optional<Trace>& trace = scenario->trace;
    if (!trace || trace->text || !is_pipe(trace->path)) continue;
    if (!copies.contains(trace->path)) copies.emplace(trace->path, spool(trace->path));
    trace->path = copies.at(trace->path).path();
  }
  return copies;
}

}  // namespace bytelane
