#include "sim/platform/simulate.hpp"

#include "sim/platform/player.hpp"
#include "sim/platform/program_runner.hpp"

namespace bytelane {

namespace {

class CommandRelay final : public CommandObserver {
 public:
  explicit CommandRelay(std::span<CommandObserver* const> observers) : observers_(observers) {}

  void issued(unsigned channel, const Command& command) override {
    for (CommandObserver* observer : observers_) observer->issued(channel, command);
  }

 private:
  std::span<CommandObserver* const> observers_;
};

}  // namespace

RunResult simulate(const RunSpec& spec, const Watchers& watchers) {
  Board board("bytelane", *spec.setup, spec.policy, spec.engine);
  for (CpuObserver* observer : watchers.cpu) board.unit().path().observers.add(*observer);
  CommandRelay relay(watchers.commands);
  if (!watchers.commands.empty()) board.memory().observe(&relay);
  if (watchers.signals != nullptr) board.list_signals(*watchers.signals);

  RunResult result;
  board.run([&] {
    if (spec.program) {
      result = run_program(*spec.program, *spec.setup, board);
      return;
    }
    Player player(board, *spec.setup, watchers);
    spec.workload(player);
    result = player.finish();
  });
  return result;
}

}  // namespace bytelane
