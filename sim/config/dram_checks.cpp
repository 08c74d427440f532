#include "sim/config/dram_checks.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "bytelane/memory/chip/mode_registers.hpp"
#include "sim/config/checks.hpp"
#include "sim/config/keys.hpp"

namespace bytelane {
namespace {

constexpr std::uint64_t kLargestChip = std::uint64_t{1} << 32;
constexpr std::string_view kTiming = "dram.timing.";

/// Between blanks, the timings that only some standards have.
constexpr EnumArray<Standard, std::string_view> kOwnTimings{
    " tRRD ", " CWL tRRD tFAW tWTR tRTP tCCD ",
    " CWL tRRD_S tRRD_L tFAW tWTR_S tWTR_L tRTP tCCD_S tCCD_L "};

bool has(Standard standard, std::string_view timing) {
  const auto lists = [&](std::string_view own) {
    return own.find(fmt::format(" {} ", timing)) != std::string_view::npos;
  };
  return lists(kOwnTimings[standard]) || std::ranges::none_of(kOwnTimings.items, lists);
}

bool is_needed(std::string_view key, std::optional<Standard> standard) {
  if (key.starts_with("chip.")) return true;
  if (!standard) return key == "sram.size";
  if (key == "dram.timing.tRTRS" || (key == "dram.timing.tMRD" && standard != Standard::sdr))
    return false;
  if (key.starts_with(kTiming)) return has(*standard, key.substr(kTiming.size()));
  return key.starts_with("dram.power.") || key == "dram.banks" || key == "dram.rows" ||
         key == "dram.columns" || (key == "dram.bank_groups" && standard == Standard::ddr4);
}

void require_code(const Setup& setup, std::string_view key, int value, std::span<const int> codes) {
  std::set<int> known(codes.begin(), codes.end());
  known.erase(0);
  require(known.contains(value), setup, {key},
          fmt::format("the mode register of {} has no code for {}; use {}",
                      name_of(setup.memory.dram.timing.standard), value, fmt::join(known, ", ")));
}

void check_geometry(const Setup& setup) {
  const DramConfig& dram = setup.memory.dram;
  const std::uint64_t bytes = dram.lane_bytes() / dram.ranks;
  require(bytes >= 2 * kPageBytes && bytes <= kLargestChip, setup,
          {"dram.rows", "dram.banks", "dram.columns"},
          "banks x rows x columns must come to between 8 KiB and 4 GiB");
  require(dram.ranks * dram.banks <= kMostBanks, setup, {"dram.ranks", "dram.banks"},
          fmt::format("all ranks together can have {} banks", kMostBanks));
  require(dram.bank_groups == 1 || dram.timing.standard == Standard::ddr4, setup,
          {"dram.bank_groups"}, "only DDR4 has bank groups");
  require(dram.bank_groups <= dram.banks, setup, {"dram.bank_groups", "dram.banks"},
          "dram.banks counts those of all groups, so there cannot be more groups");
  require(dram.queue.drain_from <= dram.queue.depth, setup, {"dram.drain_from", "dram.queue_depth"},
          "the queue never holds drain_from writes");
  require(dram.queue.drain_to < dram.queue.drain_from, setup, {"dram.drain_to", "dram.drain_from"},
          "drain_to must be less than drain_from");
}

void check_ddr(const Setup& setup) {
  const Timing& t = setup.memory.dram.timing;
  require(t.burst == kLongestBurst, setup, {"dram.burst"}, "a DDR burst has 8 words");
  require_code(setup, "dram.timing.CWL", t.CWL, write_latencies(t.standard));
  require(t.CWL <= t.CL + 1, setup, {"dram.timing.CWL", "dram.timing.CL"},
          "CWL cannot be that much longer than CL");
  require(t.tCCD >= t.burst_clocks(), setup, {"dram.timing.tCCD", "dram.timing.tCCD_S"},
          "a burst takes 4 clocks, so no less can lie between two");
  require(t.tFAW >= t.tRRD, setup, {"dram.timing.tFAW", "dram.timing.tRRD", "dram.timing.tRRD_S"},
          "tFAW cannot be shorter than tRRD");
  if (t.standard != Standard::ddr4) return;
  require(t.tCCD_L >= t.tCCD, setup, {"dram.timing.tCCD_L", "dram.timing.tCCD_S"},
          "tCCD_L cannot be shorter than tCCD_S");
  require(t.tRRD_L >= t.tRRD, setup, {"dram.timing.tRRD_L", "dram.timing.tRRD_S"},
          "tRRD_L cannot be shorter than tRRD_S");
  require(t.tWTR_L >= t.tWTR, setup, {"dram.timing.tWTR_L", "dram.timing.tWTR_S"},
          "tWTR_L cannot be shorter than tWTR_S");
}

}  // namespace

void check_complete(const Settings& settings, const std::filesystem::path& memory_file) {
  const Setting* const kind = settings.find("chip.kind");
  const std::optional<Standard> standard = kind != nullptr ? standard_of(*kind) : Standard::sdr;
  for (const Key& key : memory_keys()) {
    const Setting* const given = settings.find(key.pattern);
    if (given != nullptr && standard && key.pattern.starts_with(kTiming) &&
        !has(*standard, key.pattern.substr(kTiming.size()))) {
      given->refuse(
          fmt::format("{} has no such timing; its own are{}", name_of(*standard),
                      kOwnTimings[*standard].substr(0, kOwnTimings[*standard].size() - 1)));
    }
    if (given == nullptr && is_needed(key.pattern, standard)) {
      fail(
          "{}: '{}' is missing; add it, or start from a built-in memory, as with extends = "
          "\"ddr3-1600\"",
          printable(memory_file.string()), key.pattern);
    }
  }
}

void check_dram(const Setup& setup) {
  const Timing& t = setup.memory.dram.timing;
  const Power& p = setup.memory.dram.power;
  check_geometry(setup);
  require_code(setup, "dram.timing.CL", t.CL, cas_latencies(t.standard));
  if (t.is_ddr()) check_ddr(setup);
  require(t.tRAS >= t.tRCD, setup, {"dram.timing.tRAS", "dram.timing.tRCD"},
          "tRAS cannot be shorter than tRCD");
  require(t.tRC >= t.tRAS, setup, {"dram.timing.tRC", "dram.timing.tRAS"},
          "tRC cannot be shorter than tRAS");
  const int one_round = t.tRFC + t.tRRD + t.tRC + t.tRCD + t.CL + t.burst + t.tWR + t.tRP;
  const int longest =
      std::max({t.tFAW, t.tRRD_L, t.tWTR, t.tWTR_L, t.tRTP, t.tCCD, t.tCCD_L, t.tRTRS});
  require(t.tREFI > one_round + longest, setup, {"dram.timing.tREFI", "dram.timing.tRFC"},
          fmt::format("a tREFI of {} clocks leaves no time between refreshes; it must exceed {}",
                      t.tREFI, one_round + longest));
  require(p.vdd > 0, setup, {"dram.power.VDD"}, "a chip needs a supply");
  require(p.idd3n >= p.idd2n, setup, {"dram.power.IDD3N", "dram.power.IDD2N"},
          "IDD3N cannot be less than IDD2N");
  require(std::min({p.idd0, p.idd4r, p.idd4w, p.idd5}) >= p.idd3n, setup,
          {"dram.power.IDD3N", "dram.power.IDD0", "dram.power.IDD4R", "dram.power.IDD4W",
           "dram.power.IDD5"},
          "IDD3N cannot be more than IDD0, IDD4R, IDD4W or IDD5");
}

}  // namespace bytelane
