#include "bytelane/memory/dram/config_error.hpp"

#include <fmt/ranges.h>

#include <set>

#include "bytelane/base/bytes.hpp"
#include "bytelane/memory/dram/chip/mode_registers.hpp"

namespace bytelane {
namespace {

constexpr std::uint64_t kLargestChip = std::uint64_t{1} << 32;

class Checker {
 public:
  Checker(const MemoryConfig& memory, unsigned lanes) : memory_(memory), lanes_(lanes) {
    check_geometry();
    check_timing();
  }

  std::optional<ConfigError> first;

 private:
  void require(bool holds, std::initializer_list<std::string_view> keys, std::string_view why) {
    if (!holds && !first) first = {keys, std::string(why)};
  }

  void require_code(std::string_view key, int value, std::span<const int> codes) {
    std::set<int> known(codes.begin(), codes.end());
    known.erase(0);
    require(known.contains(value), {key},
            fmt::format("the mode register of {} has no code for {}; use {}",
                        name_of(memory_.dram.timing.standard), value, fmt::join(known, ", ")));
  }

  void check_geometry() {
    const DramConfig& dram = memory_.dram;
    const auto require_power = [&](std::string_view key, unsigned value, unsigned least,
                                   unsigned most) {
      require(std::has_single_bit(value) && least <= value && value <= most, {key},
              fmt::format("must be a power of two from {} to {}", least, most));
    };
    require_power("bus.lanes", lanes_, 1, kMaxLanes);
    require_power("dram.ranks", dram.ranks, 1, kMostRanks);
    require_power("dram.bank_groups", dram.bank_groups, 1, 8);
    require_power("dram.banks", dram.banks, 2, kMostBanks);
    require_power("dram.rows", dram.rows, 2, 1U << 18);
    require_power("dram.columns", dram.columns, kLongestBurst, 1U << 12);
    require_power("dram.burst", dram.timing.burst, 1, kLongestBurst);
    require(dram.queue.depth - 1 < kDeepestQueue, {"dram.queue_depth"},
            fmt::format("must be from 1 to {}", kDeepestQueue));
    for (const AddressField field : all_of<AddressField>()) {
      const auto uses = std::ranges::count(dram.mapping, field);
      require(uses == 1 || (uses == 0 && field > AddressField::column), {"dram.mapping"},
              "name row, bank and column once each, and rank and group at most once; highest bits "
              "first, as in row|bank|column");
    }
    const std::uint64_t bytes = std::uint64_t{dram.banks} * dram.rows * dram.columns;
    require(bytes >= 2 * kPageBytes && bytes <= kLargestChip,
            {"dram.rows", "dram.banks", "dram.columns"},
            "banks x rows x columns must come to between 8 KiB and 4 GiB");
    require(dram.ranks * dram.banks <= kMostBanks, {"dram.ranks", "dram.banks"},
            fmt::format("all ranks together can have {} banks", kMostBanks));
    require(dram.bank_groups == 1 || dram.timing.standard == Standard::ddr4, {"dram.bank_groups"},
            "only DDR4 has bank groups");
    require(dram.bank_groups <= dram.banks, {"dram.bank_groups", "dram.banks"},
            "dram.banks counts those of all groups, so there cannot be more groups");
    require(dram.queue.high_mark() <= dram.queue.depth, {"dram.drain_from", "dram.queue_depth"},
            "the queue never holds drain_from writes");
    require(dram.queue.low_mark() < dram.queue.high_mark(), {"dram.drain_to", "dram.drain_from"},
            "drain_to must be less than drain_from");
  }

  void check_ddr() {
    const Timing& t = memory_.dram.timing;
    require(t.burst == kLongestBurst, {"dram.burst"}, "a DDR burst has 8 words");
    require_code("dram.timing.CWL", t.CWL, write_latencies(t.standard));
    require(t.CWL <= t.CL + 1, {"dram.timing.CWL", "dram.timing.CL"},
            "CWL cannot be that much longer than CL");
    require(t.tCCD >= t.burst_clocks(), {"dram.timing.tCCD", "dram.timing.tCCD_S"},
            "a burst takes 4 clocks, so no less can lie between two");
    require(t.tFAW >= t.tRRD, {"dram.timing.tFAW", "dram.timing.tRRD", "dram.timing.tRRD_S"},
            "tFAW cannot be shorter than tRRD");
    if (t.standard != Standard::ddr4) return;
    require(t.tCCD_L >= t.tCCD, {"dram.timing.tCCD_L", "dram.timing.tCCD_S"},
            "tCCD_L cannot be shorter than tCCD_S");
    require(t.tRRD_L >= t.tRRD, {"dram.timing.tRRD_L", "dram.timing.tRRD_S"},
            "tRRD_L cannot be shorter than tRRD_S");
    require(t.tWTR_L >= t.tWTR, {"dram.timing.tWTR_L", "dram.timing.tWTR_S"},
            "tWTR_L cannot be shorter than tWTR_S");
  }

  void check_timing() {
    const Timing& t = memory_.dram.timing;
    const Power& p = memory_.dram.power;

    require(std::min({t.tRCD, t.tRP, t.tRRD, t.tWR, t.tMRD, t.tRTRS}) >= 1 &&
                (t.is_ddr() ? std::min(t.tWTR, t.tRTP) >= 1 : t.CWL == 0),
            {"dram.timing"}, "each delay takes a clock at least, and only DDR has a CWL");
    require_code("dram.timing.CL", t.CL, cas_latencies(t.standard));
    if (t.is_ddr()) check_ddr();
    require(t.tRAS >= t.tRCD, {"dram.timing.tRAS", "dram.timing.tRCD"},
            "tRAS cannot be shorter than tRCD");
    require(t.tRC >= t.tRAS, {"dram.timing.tRC", "dram.timing.tRAS"},
            "tRC cannot be shorter than tRAS");
    const int one_round = t.tRFC + t.tRRD + t.tRC + t.tRCD + t.CL + t.burst + t.tWR + t.tRP;
    const int longest =
        std::max({t.tFAW, t.tRRD_L, t.tWTR, t.tWTR_L, t.tRTP, t.tCCD, t.tCCD_L, t.tRTRS});
    require(t.tREFI > one_round + longest, {"dram.timing.tREFI", "dram.timing.tRFC"},
            fmt::format("a tREFI of {} clocks leaves no time between refreshes; it must exceed {}",
                        t.tREFI, one_round + longest));
    // Every row that is open for a burst is used before a refresh, which may be only so late.
    const int column_gap = std::max(longest, t.burst) + t.CL + t.burst + 2;
    require(static_cast<int>(memory_.dram.ranks * memory_.dram.banks) * std::int64_t{column_gap} +
                    one_round <
                8 * std::int64_t{t.tREFI},
            {"dram.timing.tREFI", "dram.banks"},
            "tREFI is too short for a burst in every bank to go before a refresh");
    require(t.tRFC >= t.tRCD, {"dram.timing.tRFC", "dram.timing.tRCD"},
            "a refresh opens rows, so tRFC cannot be shorter than tRCD");
    require(memory_.clock_ns > 0, {"chip.tCK"}, "must be above 0");
    require(p.vdd > 0 && p.vdd <= 6, {"dram.power.VDD"}, "give the supply in volts, up to 6");
    require(p.idd3n >= p.idd2n, {"dram.power.IDD3N", "dram.power.IDD2N"},
            "IDD3N cannot be less than IDD2N");
    require(std::min({p.idd0, p.idd4r, p.idd4w, p.idd5}) >= p.idd3n,
            {"dram.power.IDD3N", "dram.power.IDD0", "dram.power.IDD4R", "dram.power.IDD4W",
             "dram.power.IDD5"},
            "IDD3N cannot be more than IDD0, IDD4R, IDD4W or IDD5");
  }

  const MemoryConfig& memory_;
  unsigned lanes_;
};

}  // namespace

std::optional<ConfigError> find_config_error(const MemoryConfig& memory, unsigned lanes) {
  return Checker(memory, lanes).first;
}

}  // namespace bytelane
