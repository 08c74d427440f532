#pragma once

#include <limits>
#include <utility>
#include <vector>

#include "bytelane/memory/dram_config.hpp"
#include "bytelane/memory/timing/rules.hpp"

namespace bytelane {

/// The open row of a bank that has none.
inline constexpr Row kNoRow{~0U};

/// Bit k stands for bank k of a channel.
using BankSet = std::uint64_t;
constexpr BankSet set_of(Bank bank) { return BankSet{1} << index_of(bank); }

/// Which rows are open, and from when the rules allow each command. The controller asks it when a
/// command may go; a chip keeps one of its own, and asks which rule a command breaks.
class ChannelState {
 public:
  explicit ChannelState(const DramConfig& dram);

  /// For a chip whose mode register changes.
  void retime(const Timing& timing);

  [[nodiscard]] Row open_row(Bank bank) const { return banks_[index_of(bank)].row; }
  [[nodiscard]] BankSet open_banks() const { return open_; }
  [[nodiscard]] bool any_row_open(unsigned rank) const { return (open_ & ranks_[rank].banks) != 0; }
  [[nodiscard]] unsigned rank_of(Bank bank) const { return banks_[index_of(bank)].rank; }
  [[nodiscard]] Bank first_bank(unsigned rank) const {
    return Bank(std::countr_zero(ranks_[rank].banks));
  }
  [[nodiscard]] BusCycle last_refresh(unsigned rank) const {
    return banks_[index_of(first_bank(rank))].last[CommandType::refresh];
  }

  [[nodiscard]] BusCycle earliest(CommandType type, Bank bank) const {
    const BankState& own = banks_[index_of(bank)];
    const BusCycle cycle = later(own.ready[type], ranks_[own.rank].ready[type]);
    return type == CommandType::precharge ? cycle : later(cycle, groups_[own.group][type]);
  }
  [[nodiscard]] BusCycle earliest_precharge_all(unsigned rank) const;

  /// Null if the command keeps every rule.
  [[nodiscard]] const Rule* broken_rule(const Command& command) const;

  /// With a constant type, this compiles to one addition for each delay that the command starts.
  void record(const Command& command) {
    using enum CommandType;
    const Bank bank = command.cell.bank;
    switch (command.type) {
      case activate:
        return open(bank, command.cell.row, command.cycle);
      case precharge:
        return command.a10 ? close_all(rank_of(bank), command.cycle) : close(bank, command.cycle);
      case read:
        start_delays<read>(bank, command.cycle);
        break;
      case write:
        start_delays<write>(bank, command.cycle);
        break;
      default:
        return record_rare(command);
    }
    // The chip holds an automatic precharge back until the rules allow it.
    if (command.a10) close(bank, earliest(precharge, bank));
  }

  /// The clocks before `end` in which the rank had any row open.
  [[nodiscard]] BusCycle active_time(unsigned rank, BusCycle end) const;

 private:
  using ByCommand = EnumArray<CommandType, BusCycle>;

  /// As a time it constrains nothing, and nor does a delay of kNoRule.
  static constexpr BusCycle kLongAgo{std::numeric_limits<std::int64_t>::min() / 2};
  static constexpr std::int32_t kNoRule = std::numeric_limits<std::int32_t>::min();

  struct BankState {
    Row row = kNoRow;
    std::uint16_t group = 0;  ///< Among those of all ranks.
    std::uint16_t rank = 0;
    ByCommand ready;
    ByCommand last;  ///< Only to name a broken rule.
  };

  struct RankState {
    ByCommand ready;
    BankSet banks = 0;
    std::array<BusCycle, 4> activates{kLongAgo, kLongAgo, kLongAgo, kLongAgo};
    unsigned fourth_last = 0;
    BusCycle closed_at;  ///< Of the last row, or cycle 0.
    BusCycle idle_time;  ///< With no row open, up to the last ACTIVATE.
  };

  template <CommandType From, Scope Where>
  void hold_up(ByCommand& ready, BusCycle cycle) const {
#pragma GCC unroll 8
    for (const CommandType to : kCommands) {
      if (kHeldUp[From][Where].contains(to))
        ready[to] = later(ready[to], cycle + BusCycle{delays_[From][Where][to]});
    }
  }

  template <CommandType From>
  void start_delays(Bank bank, BusCycle cycle) {
    BankState& own = banks_[index_of(bank)];
    own.last[From] = cycle;
    hold_up<From, Scope::bank>(own.ready, cycle);
    hold_up<From, Scope::group>(groups_[own.group], cycle);
    hold_up<From, Scope::rank>(ranks_[own.rank].ready, cycle);
    for (unsigned step = 1; step < rank_count_; ++step)
      hold_up<From, Scope::other_ranks>(ranks_[own.rank ^ step].ready, cycle);
  }

  void open(Bank bank, Row row, BusCycle cycle) {
    start_delays<CommandType::activate>(bank, cycle);
    RankState& rank = ranks_[rank_of(bank)];
    rank.activates[rank.fourth_last] = cycle;
    rank.fourth_last = (rank.fourth_last + 1) % rank.activates.size();
    BusCycle& ready = rank.ready[CommandType::activate];
    ready = later(ready, rank.activates[rank.fourth_last] + four_activate_window_);

    if ((open_ & rank.banks) == 0) rank.idle_time += later({}, cycle - rank.closed_at);
    banks_[index_of(bank)].row = row;
    open_ |= set_of(bank);
  }

  void close(Bank bank, BusCycle cycle) {
    start_delays<CommandType::precharge>(bank, cycle);
    BusCycle& closed_at = ranks_[rank_of(bank)].closed_at;
    closed_at = later(closed_at, cycle);  // An automatic precharge may lie ahead.
    banks_[index_of(bank)].row = kNoRow;
    open_ &= ~set_of(bank);
  }

  void close_all(unsigned rank, BusCycle cycle);
  void record_rare(const Command& command);
  [[nodiscard]] bool breaks(const Rule& rule, CommandType type, Bank bank, BusCycle cycle) const;

  static constexpr auto kCommands = all_of<CommandType>();

  Timing timing_;
  EnumArray<CommandType, EnumArray<Scope, EnumArray<CommandType, std::int32_t>>> delays_;
  BusCycle four_activate_window_;
  unsigned rank_count_;
  BankSet open_ = 0;
  std::vector<BankState> banks_;
  std::vector<ByCommand> groups_;
  std::array<RankState, kMostRanks> ranks_;
};

}  // namespace bytelane
