#include "bytelane/base/clock.hpp"

#include <limits>
#include <utility>

namespace bytelane {

using sc_core::sc_time;

namespace {

std::uint64_t now() { return sc_core::sc_time_stamp().value(); }

}  // namespace

Clock::Clock(const sc_core::sc_module_name& name, double period_ns, ClockRatio ratio,
             BusCycle first)
    : sc_module(name),
      period_(sc_time(period_ns, sc_core::SC_NS).value()),
      most_edges_(UINT64_MAX / period_ - UINT32_MAX),
      high_time_(sc_time::from_value(period_ / 2)),
      low_time_(sc_time::from_value(period_ - period_ / 2)),
      ratio_(ratio),
      first_(first),
      cycle_(first) {
  SC_HAS_PROCESS(Clock);
  SC_METHOD(toggle);
  sensitive << next_toggle_;
  dont_initialize();
}

void Clock::start() {
  cycle_ = first_ + BusCycle{static_cast<std::int64_t>(now() / period_)};
  running_ = true;
  clk.write(true);
  // Started between two edges, it shares out what is left of the cycle.
  const std::uint64_t left = ticks_at(cycle_ + BusCycle{1}) - now();
  next_toggle_.notify(sc_time::from_value(left / 2));
  next_low_time_ = sc_time::from_value(left - left / 2);
}

void Clock::stop() {
  running_ = false;
  next_toggle_.cancel();
  clk.write(false);
}

void Clock::toggle() {
  const bool rising = !clk.read();
  clk.write(rising);
  if (rising) cycle_ += BusCycle{1};
  next_toggle_.notify(rising ? high_time_ : std::exchange(next_low_time_, low_time_));
}

void Clock::wait_until(CpuCycle cycle) {
  if (cycle <= ratio_.to_cpu(cycle_)) return;
  const std::uint64_t then = ticks_at(cycle);
  if (then <= now()) return;
  sc_core::wait(sc_time::from_value(then - now()));
  sc_core::wait(sc_core::SC_ZERO_TIME);
}

CpuCycle Clock::last_cycle() const {
  // Half the range: accesses alone cannot use up the other half in a lifetime.
  const std::int64_t edges =
      std::numeric_limits<std::int64_t>::max() / static_cast<std::int64_t>(period_);
  return ratio_.to_cpu(BusCycle{edges});
}

std::uint64_t Clock::ticks_at(CpuCycle cycle) const {
  const BusCycle edge = ratio_.last_edge(cycle);
  if (static_cast<std::uint64_t>(edge.count) > most_edges_) return UINT64_MAX;
  const auto part = static_cast<std::uint64_t>((cycle - ratio_.to_cpu(edge)).count);
  const auto parts = static_cast<std::uint64_t>(ratio_.to_cpu(BusCycle{1}).count);
  return ticks_at(edge) + (part == 0 ? 0 : period_ * part / parts);
}

std::uint64_t Clock::ticks_at(BusCycle edge) const {
  return static_cast<std::uint64_t>((edge - first_).count) * period_;
}

}  // namespace bytelane
