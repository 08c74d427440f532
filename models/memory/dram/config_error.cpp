#include "bytelane/memory/dram/config_error.hpp"

#include <fmt/ranges.h>

#include <set>

#include "bytelane/base/bytes.hpp"

namespace bytelane {
namespace {

constexpr std::uint64_t kLargestChip = std::uint64_t{1} << 32;

class Checker {
 public:
  Checker(const MemoryConfig& memory, unsigned lanes) : memory_(memory), lanes_(lanes) {
    require(memory.dram.timing.standard != nullptr, {"chip.kind"}, "name the chips' standard");
    if (first) return;
    check_geometry();
    check_timing();
  }

  std::optional<ConfigError> first;

 private:
  void require(bool holds, std::vector<std::string> keys, std::string_view why) {
    if (!holds && !first) first = {std::move(keys), std::string(why)};
  }

  [[nodiscard]] const Standard& standard() const { return *memory_.dram.timing.standard; }

  /// The standard's name for a timing. Empty if it has no such timing.
  [[nodiscard]] std::string_view timing_name(int Timing::*member) const {
    const auto found = std::ranges::find(standard().timings, member, &TimingKey::member);
    return found != standard().timings.end() ? found->name : "";
  }
  [[nodiscard]] std::string key_of(int Timing::*member) const {
    return fmt::format("dram.timing.{}", timing_name(member));
  }

  void require_order(int Timing::*longer, int Timing::*shorter) {
    const Timing& t = memory_.dram.timing;
    require(t.*longer >= t.*shorter, {key_of(longer), key_of(shorter)},
            fmt::format("{} cannot be shorter than {}", timing_name(longer), timing_name(shorter)));
  }

  void require_code(int Timing::*member, std::span<const int> codes) {
    const int value = memory_.dram.timing.*member;
    std::set<int> known(codes.begin(), codes.end());
    known.erase(0);
    require(known.contains(value), {key_of(member)},
            fmt::format("the mode register of {} has no code for {}; use {}", standard().name,
                        value, fmt::join(known, ", ")));
  }

  void check_geometry() {
    const DramConfig& dram = memory_.dram;
    const auto require_power = [&](const char* key, unsigned value, unsigned least, unsigned most) {
      require(std::has_single_bit(value) && least <= value && value <= most, {key},
              fmt::format("must be a power of two from {} to {}", least, most));
    };
    require_power("bus.lanes", lanes_, 1, kMaxLanes);
    require_power("dram.ranks", dram.ranks, 1, kMostRanks);
    require_power("dram.bank_groups", dram.bank_groups, 1, 8);
    require_power("dram.banks", dram.banks, 2, kMostBanks);
    require_power("dram.rows", dram.rows, 2, 1U << 18);
    require_power("dram.columns", dram.columns, kLongestBurst, 1U << 12);
    const BurstFormat& burst = standard().burst;
    require(burst.shortest != burst.longest || dram.timing.burst == burst.longest, {"dram.burst"},
            fmt::format("a burst of {} has {} words", standard().name, burst.longest));
    require_power("dram.burst", dram.timing.burst, burst.shortest, burst.longest);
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
    require(dram.bank_groups == 1 || standard().has_bank_groups, {"dram.bank_groups"},
            fmt::format("{} has no bank groups", standard().name));
    require(dram.bank_groups <= dram.banks, {"dram.bank_groups", "dram.banks"},
            "dram.banks counts those of all groups, so there cannot be more groups");
    require(dram.queue.high_mark() <= dram.queue.depth, {"dram.drain_from", "dram.queue_depth"},
            "the queue never holds drain_from writes");
    require(dram.queue.low_mark() < dram.queue.high_mark(), {"dram.drain_to", "dram.drain_from"},
            "drain_to must be less than drain_from");
  }

  void check_own_timings() {
    const Timing& t = memory_.dram.timing;
    for (const TimingKey& key : standard().timings)
      require(t.*key.member >= 1, {key_of(key.member)}, "it takes a clock at least");
    const ModeRegisters& registers = standard().mode_registers;
    require_code(&Timing::CL, registers.read_latencies);
    if (registers.write_latencies.empty()) {
      require(t.CWL == 0, {"dram.timing.CWL"}, fmt::format("{} has no CWL", standard().name));
    } else {
      require_code(&Timing::CWL, registers.write_latencies);
    }
    require(t.CWL <= t.CL + 1, {"dram.timing.CWL", "dram.timing.CL"},
            "CWL cannot be that much longer than CL");
    require(
        timing_name(&Timing::tCCD).empty() || t.tCCD >= t.burst_clocks(), {key_of(&Timing::tCCD)},
        fmt::format("a burst takes {} clocks, so no less can lie between two", t.burst_clocks()));
    for (const TimingOrder& order : standard().orders) require_order(order.longer, order.shorter);
  }

  void check_timing() {
    const Timing& t = memory_.dram.timing;
    const Power& p = memory_.dram.power;

    check_own_timings();
    require_order(&Timing::tRAS, &Timing::tRCD);
    require_order(&Timing::tRC, &Timing::tRAS);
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
