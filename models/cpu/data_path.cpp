#include "bytelane/cpu/data_path.hpp"

namespace bytelane {

DataPath::DataPath(const CacheConfig& cache, ClockRatio ratio, const BusCore& bus_core)
    : bus(bus_core),
      cache_config_(cache),
      ratio_(ratio),
      shifter_(bus.config().lanes),
      best_case_{ratio.to_cpu(bus.timing().best_case(Direction::load)),
                 ratio.to_cpu(bus.timing().best_case(Direction::store))},
      held_(bus.timing().held_burst()),
      cache_(cache) {}

DataPath DataPath::fork(MemoryTiming& memory) const {
  DataPath copy = *this;
  copy.bus = BusCore(bus.config(), memory);
  copy.observers = {};
  copy.line_ = nullptr;
  return copy;
}

void DataPath::move(const Piece& piece, Bytes8& word) {
  const LaneMask lanes = shifter_.lanes_of(piece.address, piece.size);
  if (!piece.cached) {
    return bus.config().byte_enables ? transfer(piece, lanes, BusUse::data, next_cost(), word)
                                     : move_whole_word(piece, word);
  }
  std::uint8_t* const held = cached_byte(piece) - offset_in(piece.address, shifter_.lanes());
  if (piece.direction == Direction::load) {
    word = load_bytes(held);
  } else {
    merge_lanes(held, word, lanes);
  }
}

void DataPath::transfer(const Piece& piece, LaneMask lanes, BusUse use, Cost cost, Bytes8& word) {
  std::array<std::uint8_t, sizeof word> data{};
  store_bytes(data.data(), word);
  Transaction transaction{
      .direction = use == BusUse::read_to_merge ? Direction::load : piece.direction,
      .enables = lanes,
      .wrapped = shifter_.wrapped_lanes(piece.address, piece.size),
      .word = round_down(piece.physical, shifter_.lanes()),
      .next_word = piece.next_word,
      .data = data.data()};
  transaction.same_burst =
      shares_burst(transaction.direction, piece.physical) && transaction.wrapped == 0;
  if (transaction.wrapped != 0) held_block_ = kNoBlock;  // The chips read different bursts.
  const CpuCycle start = ledger.now();
  ledger.spend(
      transaction.same_burst ? ratio_.to_cpu(held_.best_case) : best_case_[transaction.direction],
      cost);
  wait_for(transaction, start);
  word = load_bytes(data.data());

  observers.tell([&](CpuObserver& o) {
    const bool whole_word = !bus.config().byte_enables && transaction.wrapped == 0;
    o.transferred({use, transaction.direction,
                   round_down(piece.address, whole_word ? shifter_.lanes() : 1),
                   static_cast<unsigned>(std::popcount(lanes)), lanes, word & bytes_of_lanes(lanes),
                   start, ledger.now(), transaction.same_burst});
  });
}

[[gnu::noinline]] void DataPath::move_held(const Piece& piece, std::uint8_t* bytes) {
  Bytes8 word = 0;
  move(piece, word);
  shifter_.from_lanes(word, piece.address, piece.size, bytes);
}

/// Without byte enables every lane takes part, so a partial store must read its neighbours first.
void DataPath::move_whole_word(const Piece& piece, Bytes8& word) {
  const LaneMask all = first_lanes(shifter_.lanes());
  const Cost cost = next_cost();
  if (piece.direction == Direction::store && piece.size < shifter_.lanes()) {
    Bytes8 old = 0;
    transfer(piece, all, BusUse::read_to_merge,
             cost == Cost::base ? Cost::extra_transactions : cost, old);
    word = merge_bytes(old, word, bytes_of_lanes(shifter_.lanes_of(piece.address, piece.size)));
  }
  transfer(piece, all, BusUse::data, cost, word);
}

void DataPath::show_look_up(Address address, bool hit) const {
  observers.tell([&](CpuObserver& o) {
    o.looked_up(round_down(address, cache_config_.line), hit,
                ledger.now() - cache_config_.hit_cycles, ledger.now());
  });
}

[[gnu::flatten]] void DataPath::replace(DataCache::Line& line, Address address, PhysicalAddress tag,
                                        bool skip_fill) {
  ++cache_counters_.misses;
  held_block_ = kNoBlock;
  if (line.dirty) {
    ++cache_counters_.write_backs;
    move_line(line, Direction::store);
  }
  line.tag = tag;
  line.address = round_down(address, cache_config_.line);
  line.dirty = false;
  if (!skip_fill) move_line(line, Direction::load);
}

inline void DataPath::move_line(const DataCache::Line& line, Direction direction) {
  if (!may_skip_lanes()) return move_line_over_lanes(line, direction);
  end_transaction(bus.transfer_burst(direction, line.tag,
                                     {cache_.byte(line, line.tag), cache_config_.line},
                                     ratio_.next_edge(ledger.now())));
}

[[gnu::noinline]] void DataPath::move_line_over_lanes(const DataCache::Line& line,
                                                      Direction direction) {
  const BusUse use = direction == Direction::load ? BusUse::fill : BusUse::write_back;
  const Transaction burst = burst_of(line, direction);
  const CpuCycle start = ledger.now();
  wait_for(burst, start);
  observers.tell([&](CpuObserver& o) {
    o.transferred({use, burst.direction, line.address, cache_config_.line, burst.enables,
                   load_bytes(burst.data), start, ledger.now()});
  });
}

Transaction DataPath::burst_of(const DataCache::Line& line, Direction direction) {
  return {.direction = direction,
          .enables = first_lanes(shifter_.lanes()),
          .beats = blocks_touched(0, cache_config_.line, shifter_.lanes()),
          .word = line.tag,
          .data = cache_.byte(line, line.tag)};
}

void DataPath::move_untimed(Direction direction, PhysicalAddress physical, unsigned size,
                            std::uint8_t* bytes) {
  bus.move_bytes(direction, physical, size, bytes);
  if (const DataCache::Line* line = cache_.find(round_down(physical, cache_config_.line))) {
    std::uint8_t* const held = cache_.byte(*line, physical);
    direction == Direction::load ? std::copy_n(held, size, bytes) : std::copy_n(bytes, size, held);
  }
}

void DataPath::flush_untimed(const Region& region) {
  for (DataCache::Line& line : cache_.lines()) {
    if (line.address > region.last || line.address + (cache_config_.line - 1) < region.first)
      continue;
    if (line.dirty) bus.move_data(burst_of(line, Direction::store));
    DataCache::drop(line);
  }
}

}  // namespace bytelane
