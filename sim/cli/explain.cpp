#include <fmt/format.h>

#include <algorithm>

#include "sim/cli/outputs.hpp"
#include "sim/cli/plan.hpp"
#include "sim/report/explain/explanation.hpp"
#include "sim/report/json.hpp"
#include "sim/workload/crash_dump.hpp"

namespace bytelane {
namespace {

constexpr Bytes8 kSampleValue = 0xA1B2C3D4E5F60718;

/// Takes the one access of a line.
class OneAccess final : public TraceSink {
 public:
  TraceAccess record;

  std::uint64_t access(TraceAccess& found) override {
    if (record.line != 0) refuse();
    record = found;
    return 0;
  }
  void idle(std::uint64_t /*cycles*/) override { refuse(); }
  void init(Address /*address*/, std::span<const std::uint8_t> /*bytes*/) override { refuse(); }
  void region(const Region& /*region*/) override { refuse(); }

  void request(const TraceRequest& /*record*/) override { refuse(); }

 private:
  [[noreturn]] static void refuse() {
    fail("explain takes one load or store, as in: bytelane explain load 0x1 4");
  }
};

Reconstruction read_access(const std::vector<std::string>& words, const Setup& setup) {
  const std::string line = fmt::to_string(fmt::join(words, " "));
  if (line.find_first_of("=:") < line.find(' ')) return read_crash_dump(line, setup);
  OneAccess sink;
  play_trace({.name = "", .text = line, .format = TraceFormat::native}, sink);
  Reconstruction found{sink.record, ""};
  if (!found.record.has_class && found.record.access.size > setup.cpu.word) {
    found.remarks =
        fmt::format("It is wider than a register and names no class, so {} gives it the class {}.",
                    setup.machine_name, name_of(setup.cpu.wide_class));
  }
  return found;
}

/// Zeros would show nothing, so the memory and a store with no value get sample data.
void play_with_samples(TraceAccess record, TraceSink& sink) {
  const Access& access = record.access;
  if (access.direction == Direction::store && access.size <= kMaxValueBytes && !record.value) {
    record.value = kSampleValue >> (64 - 8 * access.size);
  }
  const Address first = round_down(access.address, kPageBytes);
  std::vector<std::uint8_t> bytes(kPageBytes *
                                  blocks_touched(access.address, access.size, kPageBytes));
  for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = sample_byte(first + i);
  sink.init(first, bytes);
  std::ranges::reverse(bytes);
  if (access.size > kMaxValueBytes) record.wide_value = std::span(bytes).first(access.size);
  record.line = 0;
  sink.access(record);
}

}  // namespace

ExitStatus explain_command(const Options& options) {
  const auto scenario = std::make_shared<Scenario>();
  scenario->settings.set({"cache.size", {"0"}});  // The cache would hide the bus.
  Run run = plan_run(scenario, options);
  const Reconstruction found = read_access(options.arguments, run.setup());
  if (found.needs_fault_policy && options.policies.empty()) run.spec.policy = Policy::fault;
  run.spec.workload = [&](TraceSink& sink) {
    if (found.region) sink.region(*found.region);
    play_with_samples(found.record, sink);
  };

  const Recordings recordings(options);
  Reports reports(options, {&run, 1}, {&recordings, 1});
  Explanation seen;
  seen.preface = found.remarks;
  AccessRecorder recorder(run.setup().cpu.byte_order,
                          [&](const AccessRecord& record) { seen.record = record; });
  run.result = simulate_and_record(run.spec, recordings, {.cpu = {&recorder}, .commands = {&seen}});
  reports.write(
      {.text = [&] { return explanation_text(run, seen); }, .json = [&] { return run_json(run); }});
  return ExitStatus::done;
}

}  // namespace bytelane
