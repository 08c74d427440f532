#include "bytelane/memory/timing/channel_state.hpp"

#include <algorithm>

namespace bytelane {

static_assert(std::ranges::none_of(kHeldUp.items,
                                   [](const auto& from) {
                                     return from[Scope::group].contains(CommandType::precharge);
                                   }),
              "earliest() does not ask the group about a PRECHARGE");

ChannelState::ChannelState(const DramConfig& dram) : rank_count_(dram.ranks) {
  retime(dram.timing);
  ByCommand long_ago;
  long_ago.items.fill(kLongAgo);
  groups_.assign(dram.ranks * dram.bank_groups, long_ago);
  for (unsigned bank = 0; bank < dram.ranks * dram.banks; ++bank) {
    const auto rank = static_cast<std::uint16_t>(bank / dram.banks);
    banks_.push_back({kNoRow,
                      static_cast<std::uint16_t>(rank * dram.bank_groups + bank % dram.bank_groups),
                      rank, long_ago, long_ago});
    ranks_[rank].ready = long_ago;
    ranks_[rank].banks |= set_of(Bank{bank});
  }
}

void ChannelState::retime(const Timing& timing) {
  timing_ = timing;
  for (auto& from : delays_.items) {
    for (auto& scope : from.items) scope.items.fill(kNoRule);
  }
  for (const Rule& rule : kRules[timing.standard]) {
    if (rule.from_fourth_last) four_activate_window_ = {rule.delay(timing)};
    for (const CommandType to : kCommands) {
      std::int32_t& delay = delays_[rule.from][rule.scope][to];
      if (rule.to.contains(to) && !rule.from_fourth_last)
        delay = std::max(delay, rule.delay(timing));
    }
  }
}

BusCycle ChannelState::earliest_precharge_all(unsigned rank) const {
  BusCycle cycle = kLongAgo;
  for (BankSet banks = ranks_[rank].banks; banks != 0; banks &= banks - 1) {
    cycle = later(cycle, earliest(CommandType::precharge, Bank(std::countr_zero(banks))));
  }
  return cycle;
}

const Rule* ChannelState::broken_rule(const Command& command) const {
  const bool for_all = command.type == CommandType::precharge && command.a10;
  BankSet banks = for_all ? ranks_[rank_of(command.cell.bank)].banks : set_of(command.cell.bank);
  for (; banks != 0; banks &= banks - 1) {
    const Bank bank{static_cast<unsigned>(std::countr_zero(banks))};
    if (command.cycle >= earliest(command.type, bank)) continue;
    for (const Rule& rule : kRules[timing_.standard]) {
      if (breaks(rule, command.type, bank, command.cycle)) return &rule;
    }
  }
  return nullptr;
}

bool ChannelState::breaks(const Rule& rule, CommandType type, Bank bank, BusCycle cycle) const {
  if (!rule.to.contains(type)) return false;
  const BusCycle since = cycle - BusCycle{rule.delay(timing_)};
  const BankState& own = banks_[index_of(bank)];
  if (rule.from_fourth_last)
    return ranks_[own.rank].activates[ranks_[own.rank].fourth_last] > since;
  return std::ranges::any_of(banks_, [&](const BankState& other) {
    const EnumArray<Scope, bool> in_scope{&other == &own, other.group == own.group,
                                          other.rank == own.rank, other.rank != own.rank};
    return in_scope[rule.scope] && other.last[rule.from] > since;
  });
}

void ChannelState::close_all(unsigned rank, BusCycle cycle) {
  for (BankSet banks = ranks_[rank].banks; banks != 0; banks &= banks - 1)
    close(Bank(std::countr_zero(banks)), cycle);
}

void ChannelState::record_rare(const Command& command) {
  const Bank bank = first_bank(rank_of(command.cell.bank));
  if (command.type == CommandType::refresh) start_delays<CommandType::refresh>(bank, command.cycle);
  if (command.type == CommandType::load_mode)
    start_delays<CommandType::load_mode>(bank, command.cycle);
}

BusCycle ChannelState::active_time(unsigned rank, BusCycle end) const {
  return end - ranks_[rank].idle_time -
         (any_row_open(rank) ? BusCycle{} : later({}, end - ranks_[rank].closed_at));
}

}  // namespace bytelane
