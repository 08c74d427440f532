#pragma once

#include "sim/layout/codegen.hpp"
#include "sim/workload/trace_sink.hpp"

namespace bytelane {

/// The same steps for each struct of an array.
struct Walk {
  std::vector<WalkStep> steps;
  std::uint64_t stride = 0;
  std::uint64_t count = 0;
  Address base = 0;
  std::vector<std::string> uses{};   ///< Such as "read length".
  std::vector<std::string> files{};  ///< That its header includes.
  std::string title{};
  std::optional<Shape> shape{};  ///< Of the arrangement that is walked.

  /// Each use of a field has a PC of its own, so that hot spots are fields.
  static constexpr Address pc_of(std::size_t use) { return kFirstPc + 4 * use; }
  static constexpr std::size_t use_at(Address pc) { return (pc - kFirstPc) / 4; }
  static constexpr Address kFirstPc = 0x1000;
};

/// Compiles a scenario's header, and finds the fields that it names.
Walk plan_walk(const WalkConfig& config, const CpuConfig& cpu, const CompilerConfig& compiler);

/// `sink` is a TraceSink, or has its idle, access and stopped.
template <typename Sink>
void play_walk(const Walk& walk, Sink& sink) {
  TraceAccess record{.access = {}, .has_class = true};
  for (std::uint64_t i = 0; i < walk.count; ++i) {
    for (const WalkStep& step : walk.steps) {
      if (sink.stopped()) return;
      if (step.instructions != 0) sink.idle(step.instructions);
      record.access = {step.direction, step.kind, step.size,
                       walk.base + i * walk.stride + step.offset, Walk::pc_of(step.use)};
      sink.access(record);
    }
  }
}

}  // namespace bytelane
