#pragma once

#include "sim/config/setup.hpp"
#include "sim/layout/walk.hpp"

namespace bytelane {

/// The machine, and the array that is walked on it.
struct Bench {
  std::shared_ptr<const Setup> setup;
  Policy policy = Policy::native;
  std::uint64_t count = kDefaultWalkCount;
  Address base = 0;
};

/// Of an array or a nested struct, a study reads this many scalars.
inline constexpr std::size_t kMostStudied = 16;

struct WalkTotals {
  std::uint64_t accesses = 0;
  std::uint64_t misaligned = 0;
  std::uint64_t transactions = 0;
  std::uint64_t traps = 0;
  std::uint64_t corrupted = 0;
  std::int64_t cycles = 0;
  bool stopped = false;  ///< By a fault.

  [[nodiscard]] bool sound() const { return !stopped && corrupted == 0; }
  [[nodiscard]] std::string_view status() const {
    return stopped ? "fault" : corrupted != 0 ? "wrong data" : "ok";
  }
  friend bool operator==(const WalkTotals&, const WalkTotals&) = default;
};

struct WalkCost {
  WalkTotals total;
  std::vector<WalkTotals> by_field;  ///< In the declared order.

  friend bool operator==(const WalkCost&, const WalkCost&) = default;
};

/// One arrangement of a record, and what reading each field of an array of it costs.
struct Arranged {
  Shape shape;
  std::vector<ShapeField> in_declared_order{};
  EnumArray<Reach, WalkCost> costs{};

  [[nodiscard]] bool reach_matters() const { return costs[Reach::cast] != costs[Reach::compiled]; }
};

/// Where a packed record should start.
struct BestBase {
  unsigned offset = 0;
  unsigned modulus = 1;
  unsigned misaligned = 0;  ///< Of one struct's accesses through cast pointers.
  unsigned misaligned_now = 0;
  unsigned accesses = 0;
  std::uint64_t stride = 0;  ///< That keeps each struct of an array there.
  WalkCost cost{};
};

/// All that `layout` says of one record under one ABI.
struct Study {
  Study(const Layouts& layouts, RecordIndex index, Abi its_abi, const Bench& bench);

  Abi abi;
  bool strict = false;
  bool fields_were_cut = false;
  std::uint64_t count;  ///< Fewer than the bench's if they would not fit the memory.
  EnumArray<Arrangement, std::optional<Arranged>> arranged;
  std::optional<BestBase> best_base;

  [[nodiscard]] const Arranged& declared() const { return *arranged[Arrangement::declared]; }
  [[nodiscard]] const Record& record() const { return *declared().shape.record; }
};

/// One record under each ABI that has it sound.
using Studies = std::vector<Study>;

}  // namespace bytelane
