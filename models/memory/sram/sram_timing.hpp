#pragma once

#include <vector>

#include "bytelane/bus/bus_config.hpp"
#include "bytelane/bus/memory_timing.hpp"
#include "bytelane/memory/memory_config.hpp"
#include "bytelane/memory/memory_counters.hpp"

namespace bytelane {

/// Decides static RAM time for both engines: each word takes one clock and the wait states.
struct SramControllerCore {
  BusCycle word_time;
  MemoryCounters counters{};

  /// Returns the edge that ends the transaction.
  BusCycle serve(Direction direction, unsigned words, BusCycle start) {
    (direction == Direction::load ? counters.reads : counters.writes) += words;
    return counters.last_data = start + word_time * words;
  }
};

/// Static RAM without its pins. All channels take the same time, so the first stands for them.
class SramTiming final : public MemoryTiming {
 public:
  SramTiming(const SramConfig& sram, const BusConfig& bus)
      : channels(bus.channels(), {BusCycle{1 + sram.wait_states}}) {}

  std::vector<SramControllerCore> channels;

  BusCycle serve(Direction direction, PhysicalAddress /*address*/, unsigned words,
                 BusCycle start) override {
    return channels.front().serve(direction, words, start);
  }
  BusCycle serve_wrapped(const Transaction& transaction, BusCycle start) override {
    return channels.front().serve(transaction.direction, transaction.beats, start);
  }
  [[nodiscard]] BusCycle best_case(Direction /*direction*/) const override {
    return channels.front().word_time;
  }
  [[nodiscard]] std::optional<RepeatZones> repeat_zones() const override {
    return RepeatZones{kPageBits};
  }
  [[nodiscard]] BusCycle repeats_end() const override { return kNever; }
  void count_repeats(std::uint64_t reads, std::uint64_t writes, BusCycle last_end) override {
    channels.front().counters.add(reads, writes, last_end);
  }
  [[nodiscard]] std::unique_ptr<MemoryTiming> fork() const override {
    return std::make_unique<SramTiming>(*this);
  }
};

}  // namespace bytelane
