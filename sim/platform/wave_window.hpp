#pragma once

#include "bytelane/board.hpp"
#include "sim/platform/watchers.hpp"

namespace bytelane {

/// Keeps the pins running while a waveform records, and only then.
class WaveWindow {
 public:
  /// `outside` is the engine for the rest of the run.
  WaveWindow(Board& board, Waveform& waveform, const WaveRange& range, Engine outside);
  WaveWindow(const WaveWindow&) = delete;
  WaveWindow& operator=(const WaveWindow&) = delete;

  /// For Cpu::on_pause.
  CpuCycle pause();

 private:
  void open(CpuCycle from);

  Board& board_;
  Waveform& waveform_;
  WaveRange range_;
  Engine outside_;
  enum class Phase : std::uint8_t { before, open, after } phase_ = Phase::before;
  CpuCycle end_ = Cpu::kNoStop;
};

}  // namespace bytelane
