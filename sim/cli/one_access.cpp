#include "sim/cli/one_access.hpp"

#include <algorithm>
#include <set>

#include "bytelane/cpu/lsu/page_map.hpp"
#include "sim/platform/processes.hpp"
#include "sim/report/text/diagnosis.hpp"
#include "sim/report/text/memories.hpp"
#include "sim/support/error.hpp"
#include "sim/support/interrupt.hpp"

namespace bytelane {
namespace {

constexpr Bytes8 kSampleValue = 0xA1B2C3D4E5F60718;
constexpr std::size_t kMostPanels = 6;
constexpr CpuCycle kLongestDiagram{500'000};

/// Zeros would show nothing, so the memory and a store with no value get sample data.
void play_with_samples(TraceAccess record, const Setup& setup, TraceSink& sink) {
  const Access& access = record.access;
  if (access.direction == Direction::store && access.size <= kMaxValueBytes && !record.value) {
    record.value = kSampleValue >> (64 - 8 * access.size);
  }
  const Address first = round_down(access.address, kPageBytes);
  std::vector<std::uint8_t> bytes(kPageBytes *
                                  blocks_touched(access.address, access.size, kPageBytes));
  for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = sample_byte(first + i);
  for (std::size_t page = 0; page < bytes.size(); page += kPageBytes) {
    if (has_memory_at(setup, first + page))
      sink.init(first + page, std::span(bytes).subspan(page, kPageBytes));
  }
  std::ranges::reverse(bytes);
  if (access.size > kMaxValueBytes) record.wide_value = std::span(bytes).first(access.size);
  record.line = 0;
  try {
    sink.access(record);
  } catch (const BusError& error) {
    fail("the {}: {}", describe(access), error.what());
  }
}

std::optional<Incident> chosen_access(const RunResult& result) {
  if (result.fault) return result.fault;
  if (result.costliest) return result.costliest;
  return result.first_trap ? result.first_trap : result.first_misaligned;
}

Reconstruction replay_of(const Incident& incident) {
  const Access& access = incident.access;
  Reconstruction replay{{.access = access, .has_class = true}, ""};
  const Reason reason = incident.verdict.reason;
  if (reason == Reason::device || reason == Reason::zero_line_uncached) {
    replay.region = {access.address, access.address + (access.size - 1),
                     reason == Reason::device ? RegionKind::device : RegionKind::uncached};
  }
  return replay;
}

}  // namespace

Explanation watch_access(Run& run, const Reconstruction& access, const Recordings& recordings,
                         Waveform* waveform) {
  run.spec.program.reset();
  run.spec.workload = [access, setup = run.spec.setup](TraceSink& sink) {
    if (access.region) sink.region(*access.region);
    play_with_samples(access.record, *setup, sink);
  };
  Explanation seen;
  seen.preface = access.remarks;
  AccessRecorder recorder(run.setup().cpu.byte_order,
                          [&](const AccessRecord& record) { seen.record = record; });
  run.result = simulate_and_record(run.spec, recordings,
                                   {.cpu = {&recorder}, .commands = {&seen}, .waveform = waveform});
  return seen;
}

AccessPanel access_panel(Run run, const Reconstruction& access) {
  Setup setup = run.setup();
  setup.memory.dram.power_up = false;  // The diagram starts at cycle 0.
  run.spec.setup = std::make_shared<const Setup>(std::move(setup));
  run.spec.engine = Engine::fast;
  const CpuCycle length = from_own_process([&] {
    watch_access(run, access, {});
    return run.result.ledger.now();
  });
  const AccessDrawing drawing = from_own_process([&] {
    SignalRecorder signals;
    SignalRecorder* const wanted = length <= kLongestDiagram ? &signals : nullptr;
    return draw_access(run, watch_access(run, access, {}, wanted), wanted);
  });
  return {drawing, run.spec, access.record.access, run.axes.name(run)};
}

std::vector<AccessPanel> access_panels(std::span<const Run> runs) {
  std::vector<AccessPanel> panels;
  std::set<std::tuple<Action, SplitOrder, unsigned>> shown;
  for (const Run& run : runs) {
    const std::optional<Incident> incident = chosen_access(run.result);
    // A run under `native` is skipped if a named policy takes the same action.
    const auto does_the_same = [&](const Run& other) {
      return other.spec.setup == run.spec.setup &&
             action_of(other.spec.policy) == incident->verdict.action;
    };
    if (!incident || panels.size() == kMostPanels || was_interrupted()) continue;
    // A program's own handler may have taken an access that the modelled one could not do.
    if (incident->verdict.by_program && !can_serve(run.setup(), incident->access)) continue;
    if (run.spec.policy == Policy::native && std::ranges::any_of(runs, does_the_same)) continue;
    if (!shown
             .emplace(incident->verdict.action, run.setup().cpu.rules[incident->access.kind].order,
                      run.setup().bus.lanes)
             .second)
      continue;
    Run alone = run;
    alone.spec.setup = std::make_shared<const Setup>(without_cache(run.setup()));
    panels.push_back(access_panel(alone, replay_of(*incident)));
  }
  return panels;
}

}  // namespace bytelane
