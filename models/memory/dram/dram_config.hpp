#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "bytelane/memory/dram/timing.hpp"

namespace bytelane {

enum class PagePolicy : std::uint8_t { open, closed };
constexpr auto names(PagePolicy) { return name_list("open", "closed"); }

enum class Scheduling : std::uint8_t { fr_fcfs, fcfs };
constexpr auto names(Scheduling) { return name_list("fr-fcfs", "fcfs"); }

enum class AddressField : std::uint8_t { row, bank, column, rank, group };
constexpr auto names(AddressField) { return name_list("row", "bank", "column", "rank", "group"); }

/// One chip's supply, from its datasheet: volts and milliamperes.
struct Power {
  double vdd = 0;
  double idd0 = 0;
  double idd2n = 0;
  double idd3n = 0;
  double idd4r = 0;
  double idd4w = 0;
  double idd5 = 0;

  friend bool operator==(const Power&, const Power&) = default;
};

inline constexpr unsigned kMostRanks = 4;
inline constexpr unsigned kMostBanks = 64;  ///< In all ranks.
inline constexpr unsigned kDeepestQueue = 256;

struct QueueConfig {
  Scheduling scheduling = Scheduling::fr_fcfs;
  unsigned depth = 32;                 ///< Bursts of reads, and as many of writes.
  std::optional<unsigned> drain_from;  ///< With so many writes waiting, they go before reads
  std::optional<unsigned> drain_to;    ///< until so many are left.
  unsigned starvation_limit = 1000;    ///< A burst that has been the oldest so long goes next.

  // By default from above four fifths full, down to a fifth.
  [[nodiscard]] unsigned high_mark() const { return drain_from.value_or(depth * 4 / 5 + 1); }
  [[nodiscard]] unsigned low_mark() const {
    return drain_to.value_or(std::min(depth / 5, high_mark() - 1));
  }

  friend bool operator==(const QueueConfig&, const QueueConfig&) = default;
};

/// The chips of a channel, and their controller. Counts are powers of two.
struct DramConfig {
  unsigned ranks = 1;
  unsigned bank_groups = 1;
  unsigned banks = 0;  ///< In a chip, in all its groups.
  unsigned rows = 0;
  unsigned columns = 0;
  Timing timing;
  Power power;

  PagePolicy page_policy = PagePolicy::open;
  bool refresh = true;
  bool power_up = false;  ///< Simulate the chips' initialisation at pin level, before cycle 0.
  /// From the most significant address bits down. If not named, the rank lies just above the bank
  /// and the group just below it.
  std::vector<AddressField> mapping{AddressField::row, AddressField::bank, AddressField::column};
  QueueConfig queue;

  [[nodiscard]] std::uint64_t lane_bytes() const {
    return std::uint64_t{ranks} * banks * rows * columns;
  }

  friend bool operator==(const DramConfig&, const DramConfig&) = default;
};

}  // namespace bytelane
