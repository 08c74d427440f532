#pragma once

#include <cstdint>

#include "bytelane/memory/dram/standard.hpp"

namespace bytelane {

inline constexpr int kLongestBurst = 8;

/// A DRAM's timing in clocks, by the datasheet's names. Of a pair such as tRRD_S and tRRD_L, the
/// short one has no suffix here.
struct Timing {
  const Standard* standard = nullptr;
  int CL = 0;                ///< From READ to its first data.
  int CWL = 0;               ///< From WRITE to its first data.
  int burst = 1;             ///< Words moved by one READ or WRITE.
  bool interleaved = false;  ///< The order of a burst's words, if not sequential.
  int tRCD = 0;
  int tRP = 0;
  int tRAS = 0;
  int tRC = 0;
  int tRRD = 0;
  int tRRD_L = 0;
  int tFAW = 0;
  int tWR = 0;
  int tWTR = 0;
  int tWTR_L = 0;
  int tRTP = 0;
  int tCCD = 0;
  int tCCD_L = 0;
  int tRFC = 0;
  int tMRD = 0;
  int tMOD = 0;
  int tZQinit = 0;
  int tREFI = 0;
  int tRTRS = 2;  ///< Not the chips' but the board's: idle clocks on DQ between two ranks.

  [[nodiscard]] bool has_strobes() const { return standard->burst.has_strobes; }
  [[nodiscard]] int words_per_clock() const { return standard->burst.words_per_clock; }
  [[nodiscard]] int burst_clocks() const { return burst / words_per_clock(); }

  /// From a READ or WRITE to the rising edge by which its first `words` have moved.
  [[nodiscard]] int clocks_to_move(Direction direction, int words) const {
    if (!has_strobes()) return (direction == Direction::load ? CL : CWL) + words - 1;
    return direction == Direction::load ? CL + (words - 1) / words_per_clock() + 1
                                        : CWL + burst_clocks();
  }

  /// Counts the edges that carry data. At this one after a READ or WRITE, its first word is
  /// sampled.
  [[nodiscard]] int first_data_edge(Direction direction) const {
    return direction == Direction::load ? CL * words_per_clock() + (has_strobes() ? 1 : 0)
                                        : CWL * words_per_clock();
  }

  /// The place in its aligned block of the word that a burst from `first` moves at `step`.
  [[nodiscard]] unsigned word_in_burst(Direction direction, unsigned first, unsigned step) const {
    return standard->burst.word_at(*this, direction, first, step);
  }

  friend bool operator==(const Timing&, const Timing&) = default;
};

}  // namespace bytelane
