#include "bytelane/memory/dram/controller/controller_core.hpp"

namespace bytelane {

ControllerCore::ControllerCore(const DramConfig& dram, unsigned lanes)
    : timing_(dram.timing),
      lanes_(lanes),
      ranks_(dram.ranks),
      close_pages_(dram.page_policy == PagePolicy::closed),
      map_(dram, lanes),
      refresh_due_(dram.refresh ? BusCycle{dram.timing.tREFI} : kNever),
      state_(dram),
      scheduler_(dram),
      queue_(dram, lanes) {
  for (const Direction direction : all_of<Direction>()) {
    for (int words = 1; words <= kLongestBurst; ++words)
      clocks_to_move_[direction][words] = timing_.clocks_to_move(direction, words);
  }
  profile_.banks.resize(dram.ranks * dram.banks);
}

template <typename Take>
bool ControllerCore::offer_next(Take take) const {
  const std::optional<Slot> slot =
      queue_.empty() ? std::nullopt : scheduler_.choose(queue_, state_, not_before_, refresh_due_);
  if (!slot) return false;
  const BurstQueue::Entry& entry = queue_[*slot];
  offer_commands(entry.cell, entry.burst.direction, [&](const Command& command) {
    take(command);
    return false;
  });
  return true;
}

[[gnu::flatten, gnu::noinline]] Command ControllerCore::next() const {
  Command next;
  return offer_next([&](const Command& command) { next = command; }) ? next : next_for_refresh();
}

[[gnu::flatten, gnu::noinline]] void ControllerCore::commit(const Command& command) {
  if (command.type == CommandType::refresh ||
      (command.type == CommandType::precharge && command.a10))
    return commit_for_refresh(command);
  commit_for_burst(command);
}

[[gnu::flatten, gnu::noinline]] BusCycle ControllerCore::step() {
  if (!offer_next([&](const Command& command) { commit_for_burst(command); })) {
    commit_for_refresh(next_for_refresh());
  }
  return not_before_ - BusCycle{1};
}

inline void ControllerCore::commit_for_burst(const Command& command) {
  const Direction direction = command.moves_data() ? command.direction() : scheduler_.turn();
  const Bank bank = command.cell.bank;
  if (command.moves_data()) {
    const Burst& burst = burst_of(command);
    record(command, burst.words);
    if (owner_ != nullptr)
      owner_->move_directly(burst, command.cycle + clocks_to_move(direction, burst.words));
    queue_.remove_first_hit(direction, bank);
    if (command.a10) queue_.row_closed(bank);
  } else {
    record(command, 0);
    command.type == CommandType::activate ? queue_.row_opened(direction, bank, command.cell.row)
                                          : queue_.row_closed(bank);
  }
  scheduler_.reconsider(queue_, command.cycle);
  // A copy, so that the command itself can stay in registers.
  if (observer_ != nullptr) observer_->issued(channel_, Command(command));
}

void ControllerCore::advance_to(BusCycle cycle) {
  while (!queue_.empty() && !idle_through(cycle)) {
    const Command command = next();
    if (command.cycle > cycle) return;
    commit(command);
  }
  while (!idle_through(cycle)) {
    Command command = next_for_refresh();
    if (command.cycle > cycle) return;
    const bool on_time = command.type == CommandType::refresh && command.cycle == refresh_due_;
    if (on_time && observer_ == nullptr) {
      skip_refreshes_before(cycle);
      command = next_for_refresh();
    }
    commit_for_refresh(command);
  }
}

[[gnu::noinline, gnu::flatten]] BusCycle ControllerCore::serve_the_long_way(PhysicalAddress address,
                                                                            Direction direction,
                                                                            std::uint8_t words,
                                                                            BusCycle arrival) {
  advance_to(arrival);
  if (observer_ != nullptr) {
    submit({address, direction, words}, arrival);
    while (!queue_.empty()) step();
  } else {
    not_before_ = later(not_before_, arrival + BusCycle{1});
    const Cell cell = map_.cell_at(address);
    while (!serve_before_refresh(cell, direction, words)) commit_for_refresh(next_for_refresh());
  }
  return not_before_ - BusCycle{1};
}

/// Closes the rows of all ranks, and then refreshes each.
[[gnu::noinline]] Command ControllerCore::next_for_refresh() const {
  const BusCycle due = later(not_before_, refresh_due_);
  if (state_.open_banks() != 0) {
    const unsigned rank = state_.rank_of(Bank(std::countr_zero(state_.open_banks())));
    return {later(due, state_.earliest_precharge_all(rank)),
            CommandType::precharge,
            true,
            {state_.first_bank(rank)}};
  }
  const Bank bank = state_.first_bank(ranks_refreshed_);
  return {
      later(due, state_.earliest(CommandType::refresh, bank)), CommandType::refresh, false, {bank}};
}

[[gnu::noinline]] void ControllerCore::commit_for_refresh(const Command& command) {
  const BankSet were_open = state_.open_banks();
  state_.record(command);
  not_before_ = command.cycle + BusCycle{1};
  for (BankSet closed = were_open ^ state_.open_banks(); closed != 0; closed &= closed - 1)
    queue_.row_closed(Bank(std::countr_zero(closed)));
  if (command.type == CommandType::refresh) {
    ++counters_.refreshes;
    ranks_refreshed_ = (ranks_refreshed_ + 1) % ranks_;
    if (ranks_refreshed_ == 0) refresh_due_ += BusCycle{timing_.tREFI};
  }
  if (observer_ != nullptr) observer_->issued(channel_, command);
}

/// Once one refresh of an idle memory is on time, so are all that follow. Only the last leaves a
/// mark on the state.
void ControllerCore::skip_refreshes_before(BusCycle cycle) {
  // One more round settles any rank that is still late.
  const std::int64_t skipped =
      std::max<std::int64_t>(0, (cycle - refresh_due_).count / timing_.tREFI - 1);
  counters_.refreshes += static_cast<std::uint64_t>(skipped) * ranks_;
  refresh_due_ += BusCycle{timing_.tREFI} * skipped;
}

}  // namespace bytelane
