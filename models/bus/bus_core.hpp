#pragma once

#include "bytelane/base/sparse_store.hpp"
#include "bytelane/bus/bus_config.hpp"
#include "bytelane/bus/memory_timing.hpp"

namespace bytelane {

/// The bus as the CPU sees it, in either engine: direct calls, or a port that drives the wires.
class BusCore {
 public:
  BusCore(const BusConfig& config, MemoryTiming& timing, SparseStore& store)
      : config_(config), timing_(&timing), store_(&store) {}

  /// Its transactions take their time, and move no data.
  BusCore(const BusConfig& config, MemoryTiming& timing) : config_(config), timing_(&timing) {}

  /// Null goes back to direct calls.
  void use_wires(BusPort* wires) { wires_ = wires; }

  BusCycle transfer(const Transaction& transaction, BusCycle start) {
    if (wires_ != nullptr) return wires_->transfer(transaction, start);
    move_data(transaction);
    if (transaction.same_burst) return timing_->serve_held(start);
    return transaction.wrapped == 0
               ? timing_->serve(transaction.direction, transaction.word, transaction.beats, start)
               : timing_->serve_wrapped(transaction, start);
  }

  /// A direct transaction for `size` bytes of one word, which never visit their lanes.
  BusCycle transfer_bytes(Direction direction, PhysicalAddress address, unsigned size,
                          std::uint8_t* bytes, BusCycle start) {
    move_bytes(direction, address, size, bytes);
    return timing_->serve(direction, address, 1, start);
  }

  /// A direct burst of whole words.
  BusCycle transfer_burst(Direction direction, PhysicalAddress address,
                          std::span<std::uint8_t> bytes, BusCycle start) {
    move_burst(direction, address, bytes);
    return timing_->serve(direction, address, bytes.size() >> std::countr_zero(config_.lanes),
                          start);
  }

  /// Moves some bytes of one word in no time.
  void move_bytes(Direction direction, PhysicalAddress address, unsigned size,
                  std::uint8_t* bytes) {
    if (store_ == nullptr) return;
    if (direction == Direction::load) {
      merge_into(bytes, store_->read(address), size);
    } else {
      store_->write(address, load_bytes(bytes), first_bytes(size));
    }
  }

  /// Moves a transaction's data in no time.
  void move_data(const Transaction& transaction) {
    if (store_ == nullptr) return;
    if (transaction.beats > 1) {
      return move_burst(transaction.direction, transaction.word,
                        {transaction.data, std::size_t{transaction.beats} * config_.lanes});
    }
    move_word(transaction, transaction.word, transaction.enables & ~transaction.wrapped);
    if (transaction.wrapped != 0)
      move_word(transaction, transaction.next_word, transaction.enables & transaction.wrapped);
  }

  /// Tells the host's cache of a byte that will soon be needed.
  [[gnu::always_inline]] void prefetch(PhysicalAddress address) const { store_->prefetch(address); }

  [[nodiscard]] bool is_direct() const { return wires_ == nullptr; }
  [[nodiscard]] const BusConfig& config() const { return config_; }
  [[nodiscard]] MemoryTiming& timing() const { return *timing_; }
  [[nodiscard]] SparseStore& store() const { return *store_; }

 private:
  void move_burst(Direction direction, PhysicalAddress address, std::span<std::uint8_t> bytes) {
    if (store_ != nullptr)
      direction == Direction::load ? store_->read(address, bytes) : store_->write(address, bytes);
  }

  void move_word(const Transaction& transaction, PhysicalAddress word, LaneMask lanes) {
    if (transaction.direction == Direction::load) {
      merge_lanes(transaction.data, store_->read(word), lanes);
    } else {
      store_->write(word, load_bytes(transaction.data), bytes_of_lanes(lanes));
    }
  }

  BusConfig config_;
  MemoryTiming* timing_;
  SparseStore* store_ = nullptr;
  BusPort* wires_ = nullptr;
};

}  // namespace bytelane
