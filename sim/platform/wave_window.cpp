#include "sim/platform/wave_window.hpp"

namespace bytelane {
namespace {

/// Engines change only between accesses, and in a program between chains of blocks. So the pins
/// start this long before a cycle that is known ahead.
constexpr CpuCycle kLead{16'000};

}  // namespace

WaveWindow::WaveWindow(Board& board, Waveform& waveform, const WaveRange& range, Engine outside)
    : board_(board), waveform_(waveform), range_(range), outside_(outside) {
  board.list_signals(waveform);
  if (range.start == WaveRange::Start::beginning) {
    phase_ = Phase::open;
    if (range.cycles) end_ = *range.cycles;
    waveform.record(0, board.clock().ticks_at(end_));
  } else if (range.start != WaveRange::Start::cycle) {
    board.unit().before_unusual = [this](const Verdict& verdict) {
      const bool is_wanted = range_.start == WaveRange::Start::first_trap
                                 ? is_interrupt(verdict.action)
                                 : verdict.misaligned;
      if (is_wanted && phase_ == Phase::before) open(board_.unit().now());
    };
  }
}

void WaveWindow::open(CpuCycle from) {
  phase_ = Phase::open;
  from = later(from, board_.unit().now());
  if (range_.cycles) end_ = from + *range_.cycles;
  waveform_.record(board_.clock().ticks_at(from), board_.clock().ticks_at(end_));
  board_.switch_to(Engine::pin);
}

CpuCycle WaveWindow::pause() {
  const CpuCycle now = board_.unit().now();
  if (phase_ == Phase::before && range_.start == WaveRange::Start::cycle) {
    if (now < range_.first - kLead) return range_.first - kLead;
    open(range_.first);
  }
  if (phase_ != Phase::open) return Cpu::kNoStop;
  if (now <= end_ && !waveform_.is_full()) return end_ + CpuCycle{1};
  phase_ = Phase::after;
  board_.switch_to(outside_);
  return Cpu::kNoStop;
}

}  // namespace bytelane
