#pragma once

#include <limits>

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

  [[nodiscard]] Row open_row(Bank bank) const { return rows_[index_of(bank)]; }
  [[nodiscard]] BankSet open_banks() const { return open_; }
  [[nodiscard]] bool any_row_open(unsigned rank) const { return (open_ & ranks_[rank].banks) != 0; }
  [[nodiscard]] unsigned rank_of(Bank bank) const {
    return group_of_[index_of(bank)] >> group_bits_;
  }
  [[nodiscard]] Bank first_bank(unsigned rank) const {
    return Bank(std::countr_zero(ranks_[rank].banks));
  }
  [[nodiscard]] BusCycle last_refresh(unsigned rank) const {
    return last_[CommandType::refresh][index_of(first_bank(rank))];
  }

  [[nodiscard]] BusCycle earliest(CommandType type, Bank bank) const {
    return later(bank_ready_[type][index_of(bank)], group_ready_[type][group_of_[index_of(bank)]]);
  }
  [[nodiscard]] BusCycle earliest_precharge_all(unsigned rank) const;

  /// Null if the command keeps every rule.
  [[nodiscard]] const Rule* broken_rule(const Command& command) const {
    const bool is_plainly_right =
        !command.a10 && command.cycle >= earliest(command.type, command.cell.bank);
    return is_plainly_right ? nullptr : find_broken_rule(command);
  }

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
  /// For each command, a time in each bank or group.
  using Times = EnumArray<CommandType, std::array<BusCycle, kMostBanks>>;

  /// As a time it constrains nothing, and nor does a delay of kNoRule.
  static constexpr BusCycle kLongAgo{std::numeric_limits<std::int64_t>::min() / 2};
  static constexpr std::int32_t kNoRule = std::numeric_limits<std::int32_t>::min();
  static constexpr auto kCommands = all_of<CommandType>();

  struct RankState {
    BankSet banks = 0;
    std::array<BusCycle, 4> activates{kLongAgo, kLongAgo, kLongAgo, kLongAgo};
    unsigned fourth_last = 0;
    BusCycle closed_at;  ///< Of the last row, or cycle 0.
    BusCycle idle_time;  ///< With no row open, up to the last ACTIVATE.
  };

  template <CommandType From>
  void hold_up(Scope scope, Times& ready, std::size_t place, BusCycle cycle) const {
#pragma GCC unroll 8
    for (const CommandType to : kCommands) {
      if (!(scope == Scope::bank ? kHeldUpInBank : kHeldUpBeyondBank)[From].contains(to)) continue;
      ready[to][place] = later(ready[to][place], cycle + BusCycle{delays_[From][scope][to]});
    }
  }

  /// A rank's delays go to each of its groups, of which a chip with none counts as having one.
  template <CommandType From>
  void start_delays(Bank bank, BusCycle cycle) {
    const unsigned group = group_of_[index_of(bank)];
    last_[From][index_of(bank)] = cycle;
    hold_up<From>(Scope::bank, bank_ready_, index_of(bank), cycle);
    hold_up<From>(Scope::group, group_ready_, group, cycle);
    if (group_count_ == 1) [[likely]]
      return;
    for (unsigned other = 1; other < group_count_; ++other) {
      hold_up<From>(other >> group_bits_ == 0 ? Scope::rank : Scope::other_ranks, group_ready_,
                    group ^ other, cycle);
    }
  }

  void open(Bank bank, Row row, BusCycle cycle) {
    start_delays<CommandType::activate>(bank, cycle);
    RankState& rank = ranks_[rank_of(bank)];
    if (four_activate_window_ != BusCycle{}) {
      rank.activates[rank.fourth_last] = cycle;
      rank.fourth_last = (rank.fourth_last + 1) % rank.activates.size();
      for (unsigned other = 0; other >> group_bits_ == 0; ++other) {
        BusCycle& ready = group_ready_[CommandType::activate][group_of_[index_of(bank)] ^ other];
        ready = later(ready, rank.activates[rank.fourth_last] + four_activate_window_);
      }
    }
    if ((open_ & rank.banks) == 0) rank.idle_time += later({}, cycle - rank.closed_at);
    rows_[index_of(bank)] = row;
    open_ |= set_of(bank);
  }

  void close(Bank bank, BusCycle cycle) {
    start_delays<CommandType::precharge>(bank, cycle);
    BusCycle& closed_at = ranks_[rank_of(bank)].closed_at;
    closed_at = later(closed_at, cycle);  // An automatic precharge may lie ahead.
    rows_[index_of(bank)] = kNoRow;
    open_ &= ~set_of(bank);
  }

  void close_all(unsigned rank, BusCycle cycle);
  void record_rare(const Command& command);
  [[nodiscard]] const Rule* find_broken_rule(const Command& command) const;
  [[nodiscard]] bool breaks(const Rule& rule, CommandType type, Bank bank, BusCycle cycle) const;

  Timing timing_;
  /// Those for a group include the rank's.
  EnumArray<CommandType, EnumArray<Scope, EnumArray<CommandType, std::int32_t>>> delays_;
  BusCycle four_activate_window_;
  unsigned bank_count_;
  unsigned group_count_;  ///< In all ranks.
  unsigned group_bits_;   ///< Within a rank.
  BankSet open_ = 0;
  std::array<std::uint16_t, kMostBanks> group_of_{};
  std::array<Row, kMostBanks> rows_{};
  std::array<RankState, kMostRanks> ranks_;
  Times bank_ready_;
  Times group_ready_;
  Times last_;  ///< In each bank, only to name a broken rule.
};

}  // namespace bytelane
