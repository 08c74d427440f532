#pragma once

#include <bitset>

#include "bytelane/cpu/load_store_unit.hpp"
#include "bytelane/memory/dram/energy.hpp"
#include "bytelane/memory/memory_counters.hpp"
#include "sim/platform/program_totals.hpp"
#include "sim/platform/request_totals.hpp"
#include "sim/support/note.hpp"

namespace bytelane {

/// A program that `crashed` has figures; a run that met an `error` has none.
enum class Status : std::uint8_t { ok, fault, crashed, error };
constexpr auto names(Status) { return name_list("ok", "fault", "error", "error"); }

/// An access that the report will speak of.
struct Incident {
  Access access;
  Verdict verdict;
  std::uint64_t line = 0;    ///< 0 if it has none.
  std::uint64_t value = 0;   ///< Loaded.
  std::uint64_t wanted = 0;  ///< By expect=, or else what the bytes at the address hold.
};

struct HotSpot {
  Address pc = 0;
  std::uint64_t misaligned = 0;
  CpuCycle extra_cycles;
  Incident first;
  std::bitset<256> offsets;  ///< From the alignment that it needs.

  [[nodiscard]] std::vector<unsigned> offset_list() const {
    std::vector<unsigned> seen;
    for (unsigned offset = 0; offset < offsets.size(); ++offset) {
      if (offsets[offset]) seen.push_back(offset);
    }
    return seen;
  }
};

struct ProgramOutput {
  std::string out;
  std::string err;

  friend bool operator==(const ProgramOutput&, const ProgramOutput&) = default;
};

/// The part of a result that has a fixed size, and so passes between processes as plain bytes.
struct Totals {
  Status status = Status::ok;
  bool what_if = false;
  Ledger ledger;
  Ledger baseline;
  AccessCounters counters;
  DataPath::CacheCounters cache;
  MemoryCounters memory;
  std::optional<Energy> energy;     ///< Of DRAM.
  std::uint64_t missed_values = 0;  ///< Loads that did not get their expect=.

  std::uint64_t own_instructions = 0;  ///< Of a program or a lackey trace, without a handler's.
  std::optional<ProgramTotals> program;
  std::optional<RequestTotals> requests;
  bool output_differs = false;  ///< From that of the run whose output a comparison shows.

  std::optional<Incident> fault;
  std::optional<Incident> first_misaligned;
  std::optional<Incident> first_trap;
  std::optional<Incident> first_corrupted;
  std::optional<Incident> first_missed;

  /// Whether it ran to the end with the right data.
  [[nodiscard]] bool sound() const {
    return status == Status::ok && counters.corrupted == 0 && missed_values == 0 && !output_differs;
  }
  [[nodiscard]] bool program_failed() const {
    return status == Status::crashed || (program && program->exit_code != 0);
  }
  [[nodiscard]] double share_of(const HotSpot& spot) const {
    return static_cast<double>(spot.extra_cycles.count) /
           static_cast<double>(std::max<std::int64_t>(1, ledger.now().count));
  }
  /// The baseline stops at a fault, and waits while a program's own handler runs.
  [[nodiscard]] bool has_baseline() const {
    return status == Status::ok && (!program || !program->ended_in_handler);
  }
  /// To the aligned baseline.
  [[nodiscard]] std::optional<double> ratio() const {
    if (!has_baseline() || baseline.now().count == 0) return std::nullopt;
    return static_cast<double>(ledger.now().count) / static_cast<double>(baseline.now().count);
  }
};

struct RunResult : Totals {
  DramProfile profile;
  std::vector<HotSpot> hot_spots;  ///< Costliest first.
  std::vector<Note> notes;         ///< What the simulation itself noticed.
  std::string error;               ///< Or the cause of a crash.
  ProgramOutput output;            ///< Kept only in a comparison.

  static RunResult failure(std::string why) {
    RunResult result;
    result.status = Status::error;
    result.error = std::move(why);
    return result;
  }

  auto parts() {
    return std::tie(static_cast<Totals&>(*this), profile, hot_spots, notes, error, output.out,
                    output.err);
  }
};

}  // namespace bytelane
