#pragma once

#include "bytelane/memory/memory_timing.hpp"

namespace bytelane {

/// Static RAM without its pins: each word takes one clock and the wait states.
class SramTiming final : public MemoryTiming {
 public:
  explicit SramTiming(unsigned wait_states)
      : MemoryTiming({MemoryKind::sram, {{BusCycle{1 + wait_states}, BusCycle{1 + wait_states}}}}) {
  }

  [[nodiscard]] BusCycle word_time() const { return traits.best_case[Direction::load]; }

  BusCycle serve(Direction direction, PhysicalAddress /*address*/, unsigned words,
                 BusCycle start) override {
    words_ += words;
    writes_ += direction == Direction::store ? words : 0;
    return last_data_ = start + word_time() * words;
  }

  BusCycle serve_word(Direction direction, PhysicalAddress address, BusCycle start) {
    return serve(direction, address, 1, start);
  }

  BusCycle serve_run(PhysicalAddress /*address*/, const ReadRun& run, BusCycle start) override {
    words_ += run.reads;
    return last_data_ = start + run.length;
  }

  [[nodiscard]] BusCycle worst_case(unsigned words) const override { return word_time() * words; }

  MemoryCounters counters_at(BusCycle /*end*/) override {
    return {.last_data = last_data_, .reads = words_ - writes_, .writes = writes_};
  }

  [[nodiscard]] std::unique_ptr<MemoryTiming> fork() const override {
    return std::make_unique<SramTiming>(*this);
  }

 private:
  std::uint64_t words_ = 0;
  BusCycle last_data_;
  std::uint64_t writes_ = 0;
};

}  // namespace bytelane
