#include "bytelane/cpu/lsu/timeline.hpp"

#include <algorithm>

#include "bytelane/cpu/access.hpp"
#include "bytelane/memory/flash/flash_timing.hpp"
#include "bytelane/memory/sdram_timing.hpp"
#include "bytelane/memory/sram/sram_timing.hpp"

namespace bytelane {

namespace {

// A route calls serve(memory, offset, number) with the memory that holds an address, by its own
// type, so that the call can be inlined. The main memory has the last number.

template <typename Memory>
struct OnlyMemory {
  explicit OnlyMemory(const MemoryMap& map) : memory(static_cast<Memory&>(*map.main.timing)) {}

  template <typename Serve>
  void operator()(PhysicalAddress address, Serve serve) const {
    serve(memory, address, 0);
  }

  Memory& memory;
};

struct ByAddress {
  template <typename Serve>
  void operator()(PhysicalAddress address, Serve serve) const {
    std::size_t number = 0;
    for (const MappedMemory& other : map.others) {
      if (const PhysicalAddress offset = address - other.range.first; offset < other.range.size) {
        return other.is_flash() ? serve(static_cast<FlashTiming&>(*other.timing), offset, number)
                                : serve(static_cast<SramTiming&>(*other.timing), offset, number);
      }
      ++number;
    }
    MemoryTiming& main = *map.main.timing;
    const PhysicalAddress offset = map.main.offset_of(address);
    main.traits.kind == MemoryKind::dram ? serve(static_cast<SdramTiming&>(main), offset, number)
                                         : serve(static_cast<SramTiming&>(main), offset, number);
  }

  const MemoryMap& map;
};

template <typename Memory>
void transfer_word(Ledger& time, Memory& memory, Direction direction, PhysicalAddress address) {
  time.charge(1, memory.traits.best_case[direction], Cost::base,
              memory.serve_word(direction, address, time.next_edge()));
}

/// An uncached access of one instruction: a transaction for each bus word that it touches.
template <typename Memory>
[[gnu::flatten, gnu::noinline]] void transfer_words(Ledger& time, Memory& memory,
                                                    Direction direction, PhysicalAddress address,
                                                    unsigned size, unsigned lanes) {
  for_each_word(memory.traits, direction, address, size, lanes,
                [&](PhysicalAddress word, bool is_held) {
                  if (!is_held) return transfer_word(time, memory, direction, word);
                  time.charge(1, memory.traits.held_best_case, Cost::base,
                              memory.serve_held(time.next_edge()));
                });
}

/// Fetches a run whole. False, with nothing done, if the memory cannot serve it so.
template <typename Memory>
bool fetch_whole(Ledger& time, Memory& memory, const FetchRuns::Plan& plan, PhysicalAddress word) {
  const BusCycle end = memory.serve_run(word, plan.run, time.next_edge());
  if (end == kNever) return false;
  time.spend({plan.gaps}, Cost::base);
  time.charge(plan.transactions, plan.best_case, Cost::base, end);
  return true;
}

/// Fetches instructions one by one until the rest of the run can go whole.
template <typename Memory>
[[gnu::flatten, gnu::noinline]] void fetch_in_steps(Ledger& time, Memory& memory, FetchRuns& runs,
                                                    PhysicalAddress address, RunShape shape,
                                                    unsigned lanes) {
  do {
    const unsigned size = shape.pop();
    transfer_words(time, memory, Direction::load, address, size, lanes);
    if (shape.empty()) return;
    address += size;
    time.spend({1}, Cost::base);
  } while (!fetch_whole(time, memory, runs.plan(address, shape), round_down(address, lanes)));
}

}  // namespace

Timeline::Timeline(const CpuConfig& cpu, const CacheConfig& cache, MemoryMap map)
    : ledger(ClockRatio(cpu.clock_multiple)),
      data_cache(cache),
      instruction_cache(cpu.fetch_from_bus ? cpu.instruction_cache : CacheConfig{}),
      memories(std::move(map)) {
  const bool fetches = cpu.fetch_from_bus;
  if (fetches) {
    for (const MappedMemory& other : memories.others)
      fetch_runs_.emplace_back(other.timing->traits, memories.bus.lanes);
    fetch_runs_.emplace_back(memories.main.timing->traits, memories.bus.lanes);
  }
  if (!memories.others.empty() || memories.main.range.first != 0) {
    consume_ = loop_for<ByAddress>(fetches);
  } else if (memories.main.timing->traits.kind == MemoryKind::dram) {
    consume_ = loop_for<OnlyMemory<SdramTiming>>(fetches);
  } else {
    consume_ = loop_for<OnlyMemory<SramTiming>>(fetches);
  }
}

template <typename Route>
Timeline::Consume Timeline::loop_for(bool fetches) const {
  if (data_cache.config().on())
    return fetches ? &Timeline::consume_as<Route, true, true>
                   : &Timeline::consume_as<Route, true, false>;
  return fetches ? &Timeline::consume_as<Route, false, true>
                 : &Timeline::consume_as<Route, false, false>;
}

Timeline Timeline::fork() const {
  Timeline copy = *this;
  copy.memories = memories.fork();
  return copy;
}

template <typename Route, bool HasCache, bool Fetches>
std::size_t Timeline::consume_as(std::span<const TimingRecord> records, unsigned cycles) {
  // A copy of the ledger can stay in registers, as long as no call that is not inlined sees it.
  Ledger time = ledger;
  const auto out_of_line = [&](auto call) {
    ledger = time;
    call();
    time = ledger;
  };
  const Route route{memories};
  const unsigned lanes = memories.bus.lanes;
  std::size_t accesses = records.size();
  std::int64_t spent = 0;

  const auto line_mover = [&](const Cache& cache) {
    return [&](Direction direction, PhysicalAddress line, Cache::Slot) {
      const unsigned words = cache.config().line >> std::countr_zero(lanes);
      route(line, [&](auto& memory, PhysicalAddress offset, std::size_t) {
        time.charge(1, {}, Cost::base, memory.serve(direction, offset, words, time.next_edge()));
      });
    };
  };
  const auto fetch_run = [&](TimingRecord record) {
    route(record.address(), [&](auto& memory, PhysicalAddress offset, std::size_t number) {
      FetchRuns& runs = fetch_runs_[number];
      const FetchRuns::Plan& plan = runs.plan(offset, record.shape());
      spent += plan.gaps;
      if (!fetch_whole(time, memory, plan, round_down(offset, lanes))) [[unlikely]]
        out_of_line([&] { fetch_in_steps(ledger, memory, runs, offset, record.shape(), lanes); });
    });
  };
  const auto access_uncached = [&](TimingRecord record) {
    route(record.address(), [&](auto& memory, PhysicalAddress offset, std::size_t) {
      if (!HasCache && record.even_size() <= lanes) [[likely]]
        return transfer_word(time, memory, record.direction(), offset);
      out_of_line([&] {
        transfer_words(ledger, memory, record.direction(), offset, record.even_size(), lanes);
      });
    });
  };

  for (const TimingRecord record : records) {
    time.spend({record.cycle() - std::exchange(spent, record.cycle())}, Cost::base);
    if (Fetches && record.is_fetch()) {
      --accesses;
      record.is_cached() ? instruction_cache.access(record.address(), Direction::load, false,
                                                    line_mover(instruction_cache))
                         : fetch_run(record);
    } else if (HasCache && record.is_cached()) [[likely]] {
      look_up(time, record.address(), record.direction(), false, Cost::base,
              line_mover(data_cache));
    } else {
      access_uncached(record);
    }
  }
  time.spend({cycles - spent}, Cost::base);
  ledger = time;
  return accesses;
}

CpuCycle Timeline::worst_step() const {
  const unsigned lanes = memories.bus.lanes;
  const auto worst_in = [&](const MappedMemory& memory) {
    const MemoryTiming& timing = *memory.timing;
    const unsigned uncached_words = 1 + (kMaxValueBytes + 4) / lanes;
    const unsigned line = std::max(data_cache.config().line, instruction_cache.config().line);
    // A fetch can miss two lines, and an access can write one back and fill it.
    return later(timing.worst_case(1) * uncached_words, timing.worst_case(line / lanes) * 4);
  };
  BusCycle worst = worst_in(memories.main);
  for (const MappedMemory& other : memories.others) worst = later(worst, worst_in(other));
  return ledger.ratio().to_cpu(worst + BusCycle{2}) + data_cache.config().hit_cycles;
}

}  // namespace bytelane
