#pragma once

#include <utility>

#include "bytelane/bus/bus_core.hpp"
#include "bytelane/cache/data_cache.hpp"
#include "bytelane/cpu/cpu_observer.hpp"
#include "bytelane/cpu/lane_shifter.hpp"
#include "bytelane/cpu/ledger.hpp"

namespace bytelane {

/// As much of an access as one transaction can carry.
struct Piece {
  Direction direction = Direction::load;
  bool cached = false;
  bool claims_line = false;  ///< The access overwrites its whole line, so a miss needs no fill.
  unsigned size = 0;
  Address address = 0;
  PhysicalAddress physical = 0;
  PhysicalAddress next_word = 0;  ///< For a piece that wraps round the lanes.
};

/// Takes pieces to the cache or over the bus, and charges their time.
class DataPath {
 public:
  DataPath(const CacheConfig& cache, ClockRatio ratio, const BusCore& bus_core);

  /// A copy that only times its transactions, on another memory, and that nobody observes.
  [[nodiscard]] DataPath fork(MemoryTiming& memory) const;

  Ledger ledger;
  CpuObservers observers;
  BusCore bus;

  /// Opens an access: its first `base` transactions or look-ups are base cost, the rest `further`.
  void begin(unsigned base, Cost further) {
    base_left_ = base;
    further_ = further;
    next_instruction();
  }

  /// The pieces of one instruction share a look-up for each line, and a DDR read for each burst.
  /// The next needs its own.
  void next_instruction() {
    line_ = nullptr;
    held_block_ = kNoBlock;
  }

  /// `word` is on the lanes: what a store sends, or what a load gets.
  void move(const Piece& piece, Bytes8& word);

  /// Whether nobody watches the lanes, and every chip can be enabled by itself.
  [[nodiscard]] bool may_skip_lanes() const {
    return observers.empty() && bus.is_direct() && bus.config().byte_enables;
  }

  /// The same as move() and the lane shifter, for a piece within one bus word.
  void move_skipping_lanes(const Piece& piece, std::uint8_t* bytes) {
    if (piece.cached) {
      std::uint8_t* const held = cached_byte(piece);
      return piece.direction == Direction::load ? merge_into(bytes, load_bytes(held), piece.size)
                                                : merge_into(held, load_bytes(bytes), piece.size);
    }
    if (shares_burst(piece.direction, piece.physical)) [[unlikely]]
      return move_held(piece, bytes);
    const BusCycle start = ratio_.next_edge(ledger.now());
    ledger.spend(best_case_[piece.direction], next_cost());
    end_transaction(bus.transfer_bytes(piece.direction, piece.physical, piece.size, bytes, start));
  }

  void enter(CpuState state) const {
    observers.tell([&](CpuObserver& o) { o.entered(state, ledger.now()); });
  }

  /// Moves bytes up to the next multiple of eight in no time, and leaves the cache's tags as they
  /// are.
  void move_untimed(Direction direction, PhysicalAddress physical, unsigned size,
                    std::uint8_t* bytes);

  /// Times an aligned access to one bus word, and leaves it to the caller to move the bytes.
  void time_word(const Piece& piece) {
    if (piece.cached) {
      begin(0, Cost::base);
      cached_byte(piece);
    } else {
      const BusCycle start = ratio_.next_edge(ledger.now());
      ledger.spend(best_case_[piece.direction], Cost::base);
      end_transaction(bus.timing().serve(piece.direction, piece.physical, 1, start));
    }
  }
  /// The host's bytes behind that piece. They stay there until their line is replaced.
  std::uint8_t* place_of(const Piece& piece) {
    return piece.cached ? cache_.byte(*line_, piece.physical)
                        : bus.store().place_of(piece.physical);
  }
  /// Counts repeats of such accesses. Their time is for the caller to charge.
  void count_repeats(std::uint64_t loads, std::uint64_t stores, CpuCycle last_end) {
    (cache_config_.on() ? cache_counters_.look_ups : ledger.transactions) += loads + stores;
    if (!cache_config_.on()) bus.timing().count_repeats(loads, stores, ratio_.last_edge(last_end));
  }

  /// Writes back and drops, in no time, the lines that overlap `region`.
  void flush_untimed(const Region& region);

  DataCache& cache() { return cache_; }
  [[nodiscard]] const CacheConfig& cache_config() const { return cache_config_; }
  [[nodiscard]] const LaneShifter& shifter() const { return shifter_; }

  struct CacheCounters {
    std::uint64_t look_ups = 0;
    std::uint64_t misses = 0;
    std::uint64_t write_backs = 0;

    friend bool operator==(const CacheCounters&, const CacheCounters&) = default;
  };
  [[nodiscard]] const CacheCounters& cache_counters() const { return cache_counters_; }

 private:
  static constexpr PhysicalAddress kNoBlock = 1;

  /// Notes an uncached transaction. True if the one before it has read the burst that it needs.
  bool shares_burst(Direction direction, PhysicalAddress address) {
    if (held_.bytes == 0) return false;
    const PhysicalAddress block =
        direction == Direction::load ? round_down(address, held_.bytes) : kNoBlock;
    return std::exchange(held_block_, block) == block && block != kNoBlock;
  }
  void move_held(const Piece& piece, std::uint8_t* bytes);

  Cost next_cost() {
    if (base_left_ == 0) return further_;
    --base_left_;
    return Cost::base;
  }

  void wait_for(const Transaction& transaction, CpuCycle start) {
    end_transaction(bus.transfer(transaction, ratio_.next_edge(start)));
  }

  void end_transaction(BusCycle end) {
    ++ledger.transactions;
    ledger.spend(ratio_.to_cpu(end) - ledger.now(), Cost::memory_waits);
  }

  std::uint8_t* cached_byte(const Piece& piece) {
    const PhysicalAddress tag = round_down(piece.physical, cache_config_.line);
    if (line_ == nullptr || line_->tag != tag) look_up(piece, tag);
    if (piece.direction == Direction::store) line_->dirty = true;
    return cache_.byte(*line_, piece.physical);
  }

  void look_up(const Piece& piece, PhysicalAddress tag) {
    ++cache_counters_.look_ups;
    ledger.spend(cache_config_.hit_cycles, next_cost());
    line_ = &cache_.touch(tag);
    if (!observers.empty()) [[unlikely]]
      show_look_up(piece.address, line_->tag == tag);
    if (line_->tag != tag) replace(*line_, piece.address, tag, piece.claims_line);
  }

  void show_look_up(Address address, bool hit) const;
  void transfer(const Piece& piece, LaneMask lanes, BusUse use, Cost cost, Bytes8& word);
  void move_whole_word(const Piece& piece, Bytes8& word);
  void replace(DataCache::Line& line, Address address, PhysicalAddress tag, bool skip_fill);
  void move_line(const DataCache::Line& line, Direction direction);
  void move_line_over_lanes(const DataCache::Line& line, Direction direction);
  Transaction burst_of(const DataCache::Line& line, Direction direction);

  CacheConfig cache_config_;
  ClockRatio ratio_;
  LaneShifter shifter_;
  EnumArray<Direction, CpuCycle> best_case_;
  HeldBurst held_;
  PhysicalAddress held_block_ = kNoBlock;
  DataCache cache_;
  CacheCounters cache_counters_;

  unsigned base_left_ = 0;
  Cost further_ = Cost::base;
  DataCache::Line* line_ = nullptr;  ///< The one that this access looked up last.
};

}  // namespace bytelane
