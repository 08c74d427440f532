#pragma once

#include <bit>
#include <compare>
#include <cstdint>

namespace bytelane {

/// A count of one clock's cycles. Counts of different clocks do not mix.
template <typename Clock>
struct Cycle {
  std::int64_t count = 0;

  constexpr Cycle& operator+=(Cycle other) {
    count += other.count;
    return *this;
  }
  friend constexpr Cycle operator+(Cycle a, Cycle b) { return {a.count + b.count}; }
  friend constexpr Cycle operator-(Cycle a, Cycle b) { return {a.count - b.count}; }
  friend constexpr Cycle operator*(Cycle a, std::int64_t times) { return {a.count * times}; }
  friend constexpr auto operator<=>(Cycle, Cycle) = default;
};

/// std::max, by value: compilers turn this one into a conditional move.
template <typename Clock>
constexpr Cycle<Clock> later(Cycle<Clock> a, Cycle<Clock> b) {
  return {a.count > b.count ? a.count : b.count};
}

using CpuCycle = Cycle<struct CpuClock>;
/// The bus, the memory controller and the chips share one clock.
using BusCycle = Cycle<struct BusClock>;

/// Later than any run, with room to add to it.
inline constexpr BusCycle kNever{std::int64_t{1} << 61};

/// The one place where CPU and bus cycles are converted.
class ClockRatio {
 public:
  explicit constexpr ClockRatio(unsigned cpu_per_bus)
      : cpu_per_bus_(cpu_per_bus),
        shift_(std::has_single_bit(cpu_per_bus) ? std::countr_zero(cpu_per_bus) : -1) {}

  [[nodiscard]] constexpr CpuCycle to_cpu(BusCycle cycle) const {
    return {cycle.count * cpu_per_bus_};
  }
  /// The last bus edge at or before `cycle`.
  [[nodiscard]] constexpr BusCycle last_edge(CpuCycle cycle) const {
    // A division is the slowest step of a transaction, and most ratios are powers of two.
    return {shift_ >= 0 ? cycle.count >> shift_ : cycle.count / cpu_per_bus_};
  }
  /// The first bus edge at or after `cycle`.
  [[nodiscard]] constexpr BusCycle next_edge(CpuCycle cycle) const {
    return last_edge(cycle + CpuCycle{cpu_per_bus_ - 1});
  }

  friend constexpr bool operator==(ClockRatio, ClockRatio) = default;

 private:
  std::int64_t cpu_per_bus_;
  int shift_;
};

}  // namespace bytelane
