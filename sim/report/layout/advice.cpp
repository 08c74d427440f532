#include "sim/report/layout/advice.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/report/notes.hpp"
#include "sim/report/text.hpp"

namespace bytelane {
namespace {

/// "costs 3.20x the cycles", against `usual`.
std::string outcome(const WalkTotals& own, const WalkTotals& usual) {
  if (own.stopped) return "stops on an alignment fault";
  if (own.corrupted != 0) return "reads wrong data";
  const std::string traps = own.traps == 0 ? "" : ", with " + counted(own.traps, "trap");
  if (!usual.sound() || usual.cycles == 0)
    return fmt::format("takes {} cycles{}", own.cycles, traps);
  return fmt::format("takes {:.2f}x the cycles{}",
                     static_cast<double>(own.cycles) / static_cast<double>(usual.cycles), traps);
}

std::string both_outcomes(const Arranged& packed, const WalkTotals& usual) {
  const std::string compiled =
      "the compiler's code " + outcome(packed.costs[Reach::compiled].total, usual);
  return packed.reach_matters()
             ? compiled + ", and a cast pointer " + outcome(packed.costs[Reach::cast].total, usual)
             : compiled;
}

std::string base_advice(const Record& record, const BestBase& best) {
  const std::string lead =
      "It is packed, so it is probably a wire format, which reordering would break. ";
  if (best.modulus == 1) return lead + "It is read byte by byte, so any base offset will do.";
  std::string text =
      lead + fmt::format(
                 "The best base offset is {} modulo {}: there {} of the {} that cast pointers make "
                 "{} misaligned",
                 best.offset, best.modulus, best.misaligned,
                 counted(best.accesses, "access", "accesses"), best.misaligned == 1 ? "is" : "are");
  text += best.misaligned < best.misaligned_now
              ? fmt::format(", in place of {}.", best.misaligned_now)
              : ", as now.";
  if (record.size % best.modulus == 0) return text;
  return text + fmt::format(" In an array, only a stride of {} keeps each one there.", best.stride);
}

std::string packing_advice(const Arranged& loose, const Arranged& packed) {
  const std::uint64_t size = loose.shape.record->size;
  const WalkTotals& usual = loose.costs[Reach::compiled].total;
  const std::string cost = both_outcomes(packed, usual);
  if (packed.shape.record->size < size) {
    return fmt::format("saves {} of {}; {}.", counted(size - packed.shape.record->size, "byte"),
                       size, cost);
  }
  if (!usual.sound()) return "saves no byte; " + cost + '.';
  if (packed.costs[Reach::compiled].total.cycles > usual.cycles) {
    return fmt::format(
        "saves no byte and still costs cycles, as the compiler can no longer prove the "
        "fields aligned: {}.",
        cost);
  }
  return "saves no byte.";
}

std::string reordering_advice(const Study& study, const Bench& bench) {
  const Record& record = study.record();
  const std::optional<Arranged>& reordered = study.arranged[Arrangement::reordered];
  if (!reordered)
    return "No other order is shown: its members depend on each other, or on a macro that changes.";
  if (record.reordered_source.empty()) return record.is_union() ? "" : "No other order is smaller.";
  const Record& other = *reordered->shape.record;
  const std::string_view aligned = bench.base % other.align != 0 ? ""
                                   : reordered->costs[Reach::cast].total.misaligned == 0
                                       ? ", with nothing misaligned"
                                       : ", though some accesses are then misaligned";
  if (record.is_packed()) {
    return fmt::format(
        "If no other code or device shares its format, this takes {}{}, outside any #pragma pack:",
        counted(other.size, "byte"), aligned);
  }
  const auto is_volatile = [](const Member& member) {
    return member.type.find("volatile") != std::string::npos;
  };
  return fmt::format("{} saves {} of {}{}:",
                     std::ranges::any_of(record.members, is_volatile) ||
                             record.reordered_source.find("volatile") != std::string::npos
                         ? "If its members are a device's registers, their offsets must "
                           "stay. Otherwise reordering"
                         : "Reordering",
                     counted(record.size - other.size, "byte"), record.size, aligned);
}

}  // namespace

std::vector<std::string> advice_on(const Study& study, const Bench& bench) {
  std::vector<std::string> advice;
  const Record& record = study.record();
  const auto& [declared, packed, reordered] = study.arranged.items;
  if (study.best_base) {
    advice.push_back(base_advice(record, *study.best_base));
    if (reordered)
      advice.push_back("Against the reordered layout, packing " +
                       packing_advice(*reordered, *declared));
  } else {
    if (bench.base % record.align != 0) {
      advice.push_back(fmt::format(
          "Base {} is not a multiple of its alignment, {}, and the compiler does not know: it "
          "emits what a cast pointer does. Move the base to {}, or declare it packed.",
          bench.base, record.align, round_down(bench.base, record.align) + record.align));
    }
    if (packed) advice.push_back("Packing " + packing_advice(*declared, *packed));
  }
  if (std::string text = reordering_advice(study, bench); !text.empty())
    advice.push_back(std::move(text));
  return advice;
}

std::vector<std::string> layout_notes(std::span<const Studies> records, const Bench& bench) {
  const Setup& setup = *bench.setup;
  const Study& first = records.front().front();
  std::vector<std::string> notes{fmt::format(
      "The walks ran on {}, policy {}. 'compiled' is what a compiler like GCC emits for "
      "p->field{}; 'cast pointer' is one access for each register, as from *(int *)(p + offset).",
      describe(setup), name_of(bench.policy),
      first.strict ? fmt::format(", which for {} here is only accesses that it can prove aligned "
                                 "(--set compiler.strict_align=false lifts that)",
                                 name_of(first.abi))
                   : "")};
  if (!setup.compiler.abi) {
    notes.push_back(fmt::format(
        "{} names no ABI that bytelane knows, so its own compiler may lay records out otherwise.",
        setup.machine_name));
  }
  return notes;
}

}  // namespace bytelane
