#include <algorithm>
#include <cmath>

#include "sim/config/keys.hpp"

namespace bytelane {
namespace {

constexpr unsigned kMostClocks = 1'000'000;

/// The value without `unit`, if it ends in that.
std::optional<Setting> before(Value v, std::string_view unit) {
  if (!lower_case(v.text()).ends_with(unit)) return std::nullopt;
  return v.with(std::string(trim(v.text().substr(0, v.text().size() - unit.size()))));
}

double nanoseconds(Value v, double min, double max) {
  for (const auto& [unit, scale] : {std::pair("ns", 1.0), {"us", 1e3}, {"µs", 1e3}, {"ps", 1e-3}}) {
    if (const auto number = before(v, unit)) return scale * number->real(min / scale, max / scale);
  }
  v.refuse(fmt::format("{} needs a unit; write it like \"15 ns\"", quote(v.text())));
}

void set_kind(Setup& s, Value v, Word) {
  const std::optional<Standard> standard = standard_of(v);
  s.memory.kind = standard ? MemoryKind::dram : MemoryKind::sram;
  s.memory.dram.timing.standard = standard.value_or(Standard::sdr);
}

void set_period(Setup& s, Value v, Word) {
  const auto megahertz = before(v, "mhz");
  s.memory.clock_ns = megahertz ? 1000 / megahertz->real(1, 4000) : nanoseconds(v, 0.25, 1000);
}

int clocks_of(Value v, const MemoryConfig& memory, bool is_deadline) {
  if (const auto number = before(v, "clocks"))
    return static_cast<int>(number->count(1, kMostClocks));
  const double exact = nanoseconds(v, 0.001, kMostClocks * memory.clock_ns) / memory.clock_ns;
  // 15 ns is 2 clocks of 7.5 ns, whatever the rounding error. DDR datasheets round tCK itself, for
  // which JEDEC allows a fortieth of a clock.
  const double slack = memory.dram.timing.is_ddr() && !is_deadline ? 0.025 : 1e-9;
  return static_cast<int>(is_deadline ? std::floor(exact + slack)
                                      : std::max(1.0, std::ceil(exact - slack)));
}

/// A delay rounds up to whole clocks, and a deadline down. Of a list, the longest counts.
template <int Timing::*Member>
void set_clocks(Setup& s, Value v, Word) {
  if (v.items.empty()) v.refuse("give a time, such as \"15 ns\"");
  int& clocks = s.memory.dram.timing.*Member = 0;
  for (Word item : v.items)
    clocks = std::max(clocks, clocks_of(v.with(item), s.memory, Member == &Timing::tREFI));
}

template <int Timing::*Member>
void set_latency(Setup& s, Value v, Word) {
  s.memory.dram.timing.*Member = static_cast<int>(before(v, "clocks").value_or(v).count(1, 1000));
}

template <double Power::*Member>
void set_power(Setup& s, Value v, Word) {
  s.memory.dram.power.*Member = v.real(0, 10'000);
}

void set_mapping(Setup& s, Value v, Word) {
  std::vector<AddressField>& mapping = s.memory.dram.mapping = {};
  for (Word field : split(v.text(), '|')) mapping.push_back(v.with(field).choice<AddressField>());
}

// clang-format off
constexpr std::array kMemoryKeys = std::to_array<Key>({
    {"chip.kind", "sdr, ddr3, ddr4 or sram", set_kind},
    {"chip.tCK", "the bus clock: its period in ns, or MHz", set_period},
    {"dram.page_policy", "open, the default, or closed: precharge at once",
     [](Setup& s, Value v, Word) { s.memory.dram.page_policy = v.choice<PagePolicy>(); }},
    {"dram.refresh", "true, the default, or false",
     [](Setup& s, Value v, Word) { s.memory.dram.refresh = v.flag(); }},
    {"dram.power_up", "show the chips' initialisation in the waveform",
     [](Setup& s, Value v, Word) { s.memory.dram.power_up = v.flag(); }},
    {"dram.mapping", "address fields, from the highest bits down", set_mapping},
    {"dram.scheduler", "fr-fcfs, the default, or fcfs",
     [](Setup& s, Value v, Word) { s.memory.dram.queue.scheduling = v.choice<Scheduling>(); }},
    {"dram.queue_depth", "bursts of reads, and of writes; default 32",
     [](Setup& s, Value v, Word) { s.memory.dram.queue.depth = v.count(1, kDeepestQueue); }},
    {"dram.drain_from", "so many waiting writes go before reads",
     [](Setup& s, Value v, Word) { s.memory.dram.queue.drain_from = v.count(1, kDeepestQueue); }},
    {"dram.drain_to", "until so many are left",
     [](Setup& s, Value v, Word) { s.memory.dram.queue.drain_to = v.count(0, kDeepestQueue); }},
    {"dram.starvation_limit", "clocks as the oldest, after which a burst goes next",
     [](Setup& s, Value v, Word) { s.memory.dram.queue.starvation_limit = v.count(0, kMostClocks); }},
    {"dram.request_size", "bytes, if a DRAM trace gives none; default a burst",
     [](Setup& s, Value v, Word) { s.request_bytes = v.in_bytes().power_of_two(1, kMaxAccessBytes); }},
    {"dram.ranks", "1, 2 or 4 sets of chips on the same lines",
     [](Setup& s, Value v, Word) { s.memory.dram.ranks = v.power_of_two(1, kMostRanks); }},
    {"dram.bank_groups", "in a DDR4 chip",
     [](Setup& s, Value v, Word) { s.memory.dram.bank_groups = v.power_of_two(1, 8); }},
    {"dram.burst", "SDR: 1, 2, 4 or 8 words; default to suit the cache",
     [](Setup& s, Value v, Word) { s.memory.dram.timing.burst = static_cast<int>(v.power_of_two(1, 8)); }},
    {"dram.banks", "in a chip, in all its groups",
     [](Setup& s, Value v, Word) { s.memory.dram.banks = v.power_of_two(2, kMostBanks); }},
    {"dram.rows", "in a bank",
     [](Setup& s, Value v, Word) { s.memory.dram.rows = v.power_of_two(2, 1U << 18); }},
    {"dram.columns", "in a row",
     [](Setup& s, Value v, Word) { s.memory.dram.columns = v.power_of_two(8, 1U << 12); }},

    {"dram.timing.CL", "clocks from READ to data", set_latency<&Timing::CL>},
    {"dram.timing.CWL", "DDR: clocks from WRITE to data", set_latency<&Timing::CWL>},
    {"dram.timing.tRCD", "ACTIVATE to READ or WRITE, in ns or clocks", set_clocks<&Timing::tRCD>},
    {"dram.timing.tRP", "PRECHARGE to the next command", set_clocks<&Timing::tRP>},
    {"dram.timing.tRAS", "ACTIVATE to PRECHARGE", set_clocks<&Timing::tRAS>},
    {"dram.timing.tRC", "ACTIVATE to ACTIVATE in one bank", set_clocks<&Timing::tRC>},
    {"dram.timing.tRRD", "ACTIVATE to ACTIVATE in two banks", set_clocks<&Timing::tRRD>},
    {"dram.timing.tRRD_S", "DDR4: the same in two groups", set_clocks<&Timing::tRRD>},
    {"dram.timing.tRRD_L", "DDR4: the same in one group", set_clocks<&Timing::tRRD_L>},
    {"dram.timing.tFAW", "DDR: the window for four ACTIVATE", set_clocks<&Timing::tFAW>},
    {"dram.timing.tCCD", "DDR3: READ to READ, WRITE to WRITE", set_clocks<&Timing::tCCD>},
    {"dram.timing.tCCD_S", "DDR4: the same in two groups", set_clocks<&Timing::tCCD>},
    {"dram.timing.tCCD_L", "DDR4: the same in one group", set_clocks<&Timing::tCCD_L>},
    {"dram.timing.tWTR", "DDR3: last write data to READ", set_clocks<&Timing::tWTR>},
    {"dram.timing.tWTR_S", "DDR4: the same in two groups", set_clocks<&Timing::tWTR>},
    {"dram.timing.tWTR_L", "DDR4: the same in one group", set_clocks<&Timing::tWTR_L>},
    {"dram.timing.tRTP", "DDR: READ to PRECHARGE", set_clocks<&Timing::tRTP>},
    {"dram.timing.tRTRS", "idle DQ between ranks; default 2 clocks", set_clocks<&Timing::tRTRS>},
    {"dram.timing.tWR", "last write data to PRECHARGE", set_clocks<&Timing::tWR>},
    {"dram.timing.tRFC", "REFRESH to the next command", set_clocks<&Timing::tRFC>},
    {"dram.timing.tMRD", "LOAD MODE to the next command", set_clocks<&Timing::tMRD>},
    {"dram.timing.tREFI", "from one REFRESH to the next", set_clocks<&Timing::tREFI>},

    {"dram.power.VDD", "supply, in volts", set_power<&Power::vdd>},
    {"dram.power.IDD0", "mA while opening and closing one row", set_power<&Power::idd0>},
    {"dram.power.IDD2N", "mA with all rows closed", set_power<&Power::idd2n>},
    {"dram.power.IDD3N", "mA with a row open", set_power<&Power::idd3n>},
    {"dram.power.IDD4R", "mA while reading", set_power<&Power::idd4r>},
    {"dram.power.IDD4W", "mA while writing", set_power<&Power::idd4w>},
    {"dram.power.IDD5", "mA while refreshing", set_power<&Power::idd5>},

    {"sram.size", "bytes in a chip",
     [](Setup& s, Value v, Word) { s.memory.sram.chip_bytes = v.in_bytes().power_of_two(1U << 13, 1U << 30); }},
    {"sram.wait_states", "clocks that a word takes beyond the first",
     [](Setup& s, Value v, Word) { s.memory.sram.wait_states = v.count(0, 1000); }},
});
// clang-format on

}  // namespace

bool describes_chips(std::string_view key) {
  constexpr std::array kStarts = name_list("chip.", "sram.", "dram.timing.", "dram.power.",
                                           "dram.bank", "dram.burst", "dram.rows", "dram.columns");
  return std::ranges::any_of(kStarts,
                             [&](std::string_view start) { return key.starts_with(start); });
}

std::optional<Standard> standard_of(const Setting& kind) {
  const std::string name = lower_case(kind.text());
  if (name != "sram" && !from_name<Standard>(name))
    kind.refuse(quote(kind.text()) + " is no kind of chip; use sdr, ddr3, ddr4 or sram");
  return from_name<Standard>(name);
}

std::span<const Key> memory_keys() { return kMemoryKeys; }

}  // namespace bytelane
