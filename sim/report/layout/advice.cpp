#include "sim/report/layout/advice.hpp"

#include <fmt/format.h>

#include "sim/report/text.hpp"

namespace bytelane {
namespace {

/// Compares a walk with the `usual` one, as in "takes 3.20x the cycles".
std::string outcome(const WalkTotals& own, const WalkTotals& usual) {
  if (own.stopped) return "stops on an alignment fault";
  if (own.corrupted != 0) return "reads wrong data";
  const std::string traps = own.traps == 0 ? "" : ", with " + counted(own.traps, "trap");
  if (!usual.is_ok() || usual.cycles == 0)
    return fmt::format("takes {} cycles{}", own.cycles, traps);
  return fmt::format("takes {:.2f}x the cycles{}",
                     static_cast<double>(own.cycles) / static_cast<double>(usual.cycles), traps);
}

std::string both_outcomes(const Arranged& packed, const WalkTotals& usual) {
  const std::string compiled =
      "the compiler's code " + outcome(packed.costs[AccessMethod::compiled].total, usual);
  return packed.methods_differ() ? compiled + ", and a cast pointer " +
                                       outcome(packed.costs[AccessMethod::cast].total, usual)
                                 : compiled;
}

std::string base_advice(const Record& record, const BestBase& best) {
  if (best.modulus == 1) return "It is read byte by byte, so any base offset will do.";
  std::string text = fmt::format(
      "The best base offset is {} modulo {}: there {} of the {} that cast pointers make "
      "{} misaligned",
      best.offset, best.modulus, best.misaligned, counted(best.accesses, "access", "accesses"),
      best.misaligned == 1 ? "is" : "are");
  text += best.misaligned < best.misaligned_now
              ? fmt::format(", in place of {}.", best.misaligned_now)
              : ", as now.";
  if (record.size % best.modulus == 0) return text;
  return text + fmt::format(" In an array, only a stride of {} keeps each one there.", best.stride);
}

std::string packing_advice(const Arranged& loose, const Arranged& packed) {
  const std::uint64_t size = loose.shape.record->size;
  const WalkTotals& usual = loose.costs[AccessMethod::compiled].total;
  const std::string cost = both_outcomes(packed, usual);
  if (packed.shape.record->size < size) {
    return fmt::format("saves {} of {}; {}.", counted(size - packed.shape.record->size, "byte"),
                       size, cost);
  }
  if (!usual.is_ok()) return "saves no byte; " + cost + '.';
  if (packed.costs[AccessMethod::compiled].total.cycles > usual.cycles) {
    return fmt::format(
        "saves no byte and still costs cycles, as the compiler can no longer prove the "
        "fields aligned: {}.",
        cost);
  }
  return "saves no byte.";
}

std::string reordering_advice(const Analysis& analysis, const LayoutRun& run) {
  const Record& record = analysis.record();
  const std::optional<Arranged>& reordered = analysis.arranged[Arrangement::reordered];
  if (!reordered || (record.is_union() && record.reordered_source.empty())) return "";
  if (record.reordered_source.empty()) return "No other order is smaller.";
  const Record& other = *reordered->shape.record;
  const std::string_view aligned = run.base % other.align != 0 ? ""
                                   : reordered->costs[AccessMethod::cast].total.misaligned == 0
                                       ? ", with nothing misaligned"
                                       : ", though some accesses are then misaligned";
  if (record.is_packed()) {
    return fmt::format(
        "If no other code or device shares its format, this takes {}{}, outside any #pragma pack:",
        counted(other.size, "byte"), aligned);
  }
  return fmt::format("Reordering saves {} of {}{}:", counted(record.size - other.size, "byte"),
                     record.size, aligned);
}

}  // namespace

std::vector<std::string> advice_on(const Analysis& analysis, const LayoutRun& run) {
  std::vector<std::string> advice;
  const auto& [declared, packed, reordered] = analysis.arranged.items;
  if (analysis.best_base) {
    advice.push_back(base_advice(analysis.record(), *analysis.best_base));
    if (reordered)
      advice.push_back("Against the reordered layout, packing " +
                       packing_advice(*reordered, *declared));
  } else if (packed) {
    advice.push_back("Packing " + packing_advice(*declared, *packed));
  }
  if (std::string text = reordering_advice(analysis, run); !text.empty())
    advice.push_back(std::move(text));
  return advice;
}

}  // namespace bytelane
