#include "sim/layout/study.hpp"

#include <algorithm>
#include <unordered_map>

#include "sim/platform/bare_board.hpp"

namespace bytelane {
namespace {

/// Charges each access, and the instructions before it, to its field.
class Meter {
 public:
  Meter(const Bench& bench, std::size_t fields) : board_(*bench.setup, bench.policy) {
    cost.by_field.resize(fields);
  }

  WalkCost cost;

  void idle(std::uint64_t cycles) { board_.unit.idle({static_cast<std::int64_t>(cycles)}); }
  [[nodiscard]] bool stopped() const { return cost.total.stopped; }

  void access(const TraceAccess& record) {
    const Verdict verdict = board_.unit.execute(record.access, bytes_).verdict;
    const Ledger& ledger = board_.unit.path().ledger;
    const WalkTotals before = cost.total;
    for (WalkTotals* totals : {&cost.total, &cost.by_field[Walk::use_at(*record.access.pc)]}) {
      ++totals->accesses;
      totals->misaligned += verdict.misaligned ? 1 : 0;
      totals->corrupted += verdict.action == Action::rotate ? 1 : 0;
      totals->transactions += ledger.transactions - before.transactions;
      totals->traps += ledger.traps - before.traps;
      totals->cycles += ledger.now().count - before.cycles;
      totals->stopped = verdict.action == Action::fault;
    }
  }

 private:
  BareBoard board_;
  AccessBytes bytes_{};
};

[[gnu::flatten]] WalkCost cost_of(const Walk& walk, std::size_t fields, const Bench& bench) {
  Meter meter(bench, fields);
  play_walk(walk, meter);
  return std::move(meter.cost);
}

BestBase find_best_base(Walk walk, unsigned align, std::size_t fields, const Bench& bench) {
  const CpuConfig& cpu = bench.setup->cpu;
  const auto misaligned_at = [&](Address base) {
    return static_cast<unsigned>(std::ranges::count_if(walk.steps, [&](const WalkStep& step) {
      return offset_in(base + step.offset, cpu.alignment_of(step.kind, step.size)) != 0;
    }));
  };
  BestBase best{.misaligned = misaligned_at(bench.base),
                .misaligned_now = misaligned_at(bench.base),
                .accesses = static_cast<unsigned>(walk.steps.size())};
  for (const WalkStep& step : walk.steps)
    best.modulus = std::max(best.modulus, cpu.alignment_of(step.kind, step.size));
  for (Address base = round_up(bench.base, align); base < bench.base + best.modulus;
       base += align) {
    if (misaligned_at(base) >= best.misaligned) continue;
    best.misaligned = misaligned_at(base);
    walk.base = base;
  }
  best.offset = offset_in(walk.base, best.modulus);
  best.stride = walk.stride = round_up(walk.stride, best.modulus);
  if (best.misaligned < best.misaligned_now) best.cost = cost_of(walk, fields, bench);
  return best;
}

}  // namespace

Study::Study(const Layouts& layouts, RecordIndex index, Abi its_abi, const Bench& bench)
    : abi(its_abi) {
  const Setup& setup = *bench.setup;
  const Shape as_declared(layouts.records, index);
  const Record& own = *as_declared.record;
  const std::size_t fields = as_declared.fields.size();
  // Room for an unpacked arrangement too.
  const std::uint64_t room = setup.capacity() / 16;
  count = std::clamp<std::uint64_t>(room / std::max<std::uint64_t>(own.size, 1), 1, bench.count);

  for (const Arrangement arrangement : all_of<Arrangement>()) {
    if (!own.arranged[arrangement]) continue;
    if (arrangement != Arrangement::declared && own.arranged[arrangement] == index) {
      arranged[arrangement] = declared();
      continue;
    }
    Arranged& next =
        arranged[arrangement].emplace(Arranged{Shape(layouts.records, *own.arranged[arrangement])});
    std::unordered_map<std::string_view, const ShapeField*> by_name;
    for (const ShapeField& field : next.shape.fields) by_name[field.member->name] = &field;
    for (const ShapeField& field : as_declared.fields)
      next.in_declared_order.push_back(*by_name.at(field.member->name));

    EnumArray<Reach, Walk> walks;
    for (const Reach reach : all_of<Reach>()) {
      const Codegen codegen(setup.cpu, setup.compiler, abi, reach);
      strict = codegen.is_strict();
      Walk& walk = walks[reach] = {{}, next.shape.record->size, count, bench.base};
      for (std::size_t i = 0; i < fields; ++i) {
        if (!codegen.add(next.shape, next.in_declared_order[i], {.use = i}, kMostStudied,
                         walk.steps))
          fields_were_cut = true;
      }
    }

    next.costs[Reach::compiled] = cost_of(walks[Reach::compiled], fields, bench);
    next.costs[Reach::cast] = walks[Reach::cast].steps != walks[Reach::compiled].steps
                                  ? cost_of(walks[Reach::cast], fields, bench)
                                  : next.costs[Reach::compiled];
    if (arrangement == Arrangement::declared && own.is_packed())
      best_base = find_best_base(walks[Reach::cast], own.align, fields, bench);
  }
}

}  // namespace bytelane
