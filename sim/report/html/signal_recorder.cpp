#include "sim/report/html/signal_recorder.hpp"

#include <algorithm>
#include <systemc>

namespace bytelane {

void SignalRecorder::Track::changed(Level level) {
  const std::uint64_t now = sc_core::sc_time_stamp().value();
  if (changes.back().tick == now) changes.pop_back();
  if (changes.empty() || changes.back().level != level) changes.push_back({now, level});
}

Level SignalRecorder::Track::at(std::uint64_t tick) const {
  return std::prev(std::ranges::upper_bound(changes, tick, {}, &Change::tick))->level;
}

void SignalRecorder::add(Probeable& signal) {
  if (std::ranges::count(signals_, &signal) != 0) return;
  signals_.push_back(&signal);
  Track& track = tracks_.emplace_back();
  track.name = scope_.substr(scope_.find('.') + 1) + std::string(signal.label());
  track.shape = signal.shape();
  track.changes = {{0, signal.level()}};
  signal.attach(&track);
}

const SignalRecorder::Track* SignalRecorder::find(std::string_view name) const {
  const auto found = std::ranges::find(tracks_, name, &Track::name);
  return found == tracks_.end() ? nullptr : &*found;
}

}  // namespace bytelane
