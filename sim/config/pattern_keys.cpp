#include <algorithm>

#include "sim/config/keys.hpp"

namespace bytelane {
namespace {

using enum PatternKind;

/// This limit is small enough that no address of a pattern overflows.
constexpr std::uint64_t kFarthest = std::uint64_t{1} << 62;

/// Returns the setup's pattern. Refuses `v` if there is none, or if its kind is not in `kinds`.
Pattern& pattern(Setup& s, Value v, EnumSet<PatternKind> kinds = {sweep, stride, copy, random}) {
  if (!s.pattern) v.refuse("there is no pattern; give pattern.kind");
  if (!kinds.contains(s.pattern->kind)) {
    v.refuse(fmt::format("means nothing to a {} pattern; remove it", name_of(s.pattern->kind)));
  }
  return *s.pattern;
}

void set_sizes(Setup& s, Value v, Word) {
  std::vector<unsigned>& sizes = pattern(s, v).sizes;
  const bool takes_one = pattern(s, v).kind == stride || pattern(s, v).kind == copy;
  if (v.items.empty() || (takes_one && v.items.size() > 1)) v.refuse("give one size");
  sizes.clear();
  for (Word item : v.items) sizes.push_back(v.with(item).count(1, kMaxAccessBytes));
}

// clang-format off
constexpr std::array kPatternKeys = std::to_array<Key>({
  {"pattern.kind", "sweep, stride, copy or random",
   [](Setup& s, Value v, Word) { s.pattern = Pattern{v.choice<PatternKind>()}; }},
  {"pattern.address", "where it starts",
   [](Setup& s, Value v, Word) { pattern(s, v).address = v.number(0, kFarthest); }},
  {"pattern.size", "bytes in an access; a list for sweep and random", set_sizes},
  {"pattern.class", "of every access",
   [](Setup& s, Value v, Word) { pattern(s, v).access_class = v.choice<AccessClass>(); }},
  {"pattern.idle", "CPU cycles before each step",
   [](Setup& s, Value v, Word) { pattern(s, v).idle = v.number(0, 1'000'000); }},
  {"pattern.op", "load, store, or modify: load, negate and store",
   [](Setup& s, Value v, Word) { pattern(s, v, {sweep, stride}).operation = v.choice<PatternOperation>(); }},
  {"pattern.offsets", "sweep: how many offsets each size visits",
   [](Setup& s, Value v, Word) { pattern(s, v, {sweep}).offsets = v.count(1, 4096); }},
  {"pattern.count", "steps of a stride, copy or random pattern",
   [](Setup& s, Value v, Word) { pattern(s, v, {stride, copy, random}).count = v.number(1, 1'000'000'000); }},
  {"pattern.stride", "bytes from one step to the next; default the size",
   [](Setup& s, Value v, Word) { pattern(s, v, {stride}).stride = v.in_bytes().number(0, 1U << 30); }},
  {"pattern.span", "bytes covered, which may stand in for count",
   [](Setup& s, Value v, Word) { pattern(s, v, {stride, copy, random}).span = v.in_bytes().number(1, std::uint64_t{1} << 36); }},
  {"pattern.to", "copy: where it writes",
   [](Setup& s, Value v, Word) { pattern(s, v, {copy}).to = v.number(0, kFarthest); }},
  {"pattern.misaligned", "random: the share off their alignment, 0 to 1",
   [](Setup& s, Value v, Word) { pattern(s, v, {random}).misaligned = v.real(0, 1); }},
  {"pattern.stores", "random: the share that are stores, 0 to 1",
   [](Setup& s, Value v, Word) { pattern(s, v, {random}).stores = v.real(0, 1); }},
  {"pattern.seed", "random: the same seed gives the same accesses",
   [](Setup& s, Value v, Word) { pattern(s, v, {random}).seed = v.number(); }},
});
// clang-format on

}  // namespace

std::span<const Key> pattern_keys() { return kPatternKeys; }

}  // namespace bytelane
