#pragma once

#include <algorithm>
#include <span>

#include "bytelane/memory/dram/command.hpp"
#include "bytelane/memory/dram/timing.hpp"

namespace bytelane {

enum class Scope : std::uint8_t { bank, group, rank, other_ranks };
constexpr auto names(Scope) { return name_list("bank", "group", "rank", "other ranks"); }

/// After `from`, `to` must wait this long anywhere in the scope.
struct Rule {
  std::string_view name;
  Scope scope;
  CommandType from;
  EnumSet<CommandType> to;
  int (*delay)(const Timing&);
  bool from_fourth_last = false;  ///< Only for ACTIVATE in a rank.
};

namespace rules {

using enum CommandType;
using enum Scope;
using T = const Timing&;
inline constexpr EnumSet<CommandType> kAny{activate, read, write, precharge, refresh, load_mode};

template <std::size_t M, std::size_t N>
constexpr auto operator+(const std::array<Rule, M>& first, const std::array<Rule, N>& second) {
  std::array<Rule, M + N> both{};
  for (std::size_t i = 0; i < both.size(); ++i) both[i] = i < M ? first[i] : second[i - M];
  return both;
}

// clang-format off
inline constexpr std::array kEveryDram = std::to_array<Rule>({
  {"tRCD", bank, activate,  {read, write},        [](T t) { return t.tRCD; }},
  {"tRAS", bank, activate,  {precharge},          [](T t) { return t.tRAS; }},
  {"tRP",  bank, precharge, {activate},           [](T t) { return t.tRP; }},
  {"tRP",  rank, precharge, {refresh, load_mode}, [](T t) { return t.tRP; }},
  {"tRC",  bank, activate,  {activate},           [](T t) { return t.tRC; }},
  {"tRC",  rank, activate,  {refresh},            [](T t) { return t.tRC; }},
  {"tRFC", rank, refresh,   kAny,                 [](T t) { return t.tRFC; }},
  {"tMRD", rank, load_mode, kAny,                 [](T t) { return t.tMRD; }},
});

inline constexpr std::array kSdr = kEveryDram + std::to_array<Rule>({
  {"tRRD", rank, activate, {activate},  [](T t) { return t.tRRD; }},
  {"tWR",  bank, write,    {precharge}, [](T t) { return t.burst - 1 + t.tWR; }},
  // One idle clock on DQ lets the chips' drivers turn off before the controller's turn on.
  {"read to write", rank, read, {write}, [](T t) { return t.CL + t.burst + 1; }},
  // A real SDR chip lets a command cut a burst short. Ours never do.
  {"whole burst", bank,        read,  {precharge},   [](T t) { return t.burst; }},
  {"whole burst", rank,        read,  {read},        [](T t) { return t.burst; }},
  {"whole burst", rank,        write, {read, write}, [](T t) { return t.burst; }},
  {"whole burst", other_ranks, write, {read, write}, [](T t) { return t.burst; }},
  {"tRTRS",       other_ranks, read,  {read},        [](T t) { return t.burst + t.tRTRS; }},
  {"tRTRS",       other_ranks, read,  {write},       [](T t) { return t.CL + t.burst + t.tRTRS; }},
});

// A burst of eight words takes four clocks.
inline constexpr std::array kEveryDdr = kEveryDram + std::to_array<Rule>({
  {"tFAW", rank, activate, {activate},  [](T t) { return t.tFAW; }, true},
  {"tRTP", bank, read,     {precharge}, [](T t) { return t.tRTP; }},
  {"tWR",  bank, write,    {precharge}, [](T t) { return t.CWL + 4 + t.tWR; }},
  {"read to write", rank, read, {write}, [](T t) { return t.CL + 4 + 2 - t.CWL; }},
  {"tRTRS", other_ranks, read,  {read},  [](T t) { return 4 + t.tRTRS; }},
  {"tRTRS", other_ranks, read,  {write}, [](T t) { return t.CL + 4 + t.tRTRS - t.CWL; }},
  {"tRTRS", other_ranks, write, {read},  [](T t) { return t.CWL + 4 + t.tRTRS - t.CL; }},
  {"tRTRS", other_ranks, write, {write}, [](T t) { return 4 + t.tRTRS; }},
});

inline constexpr std::array kDdr3 = kEveryDdr + std::to_array<Rule>({
  {"tRRD", rank, activate, {activate}, [](T t) { return t.tRRD; }},
  {"tCCD", rank, read,     {read},     [](T t) { return t.tCCD; }},
  {"tCCD", rank, write,    {write},    [](T t) { return t.tCCD; }},
  {"tWTR", rank, write,    {read},     [](T t) { return t.CWL + 4 + t.tWTR; }},
});

inline constexpr std::array kDdr4 = kEveryDdr + std::to_array<Rule>({
  {"tRRD_L", group, activate, {activate}, [](T t) { return t.tRRD_L; }},
  {"tRRD_S", rank,  activate, {activate}, [](T t) { return t.tRRD; }},
  {"tCCD_L", group, read,     {read},     [](T t) { return t.tCCD_L; }},
  {"tCCD_S", rank,  read,     {read},     [](T t) { return t.tCCD; }},
  {"tCCD_L", group, write,    {write},    [](T t) { return t.tCCD_L; }},
  {"tCCD_S", rank,  write,    {write},    [](T t) { return t.tCCD; }},
  {"tWTR_L", group, write,    {read},     [](T t) { return t.CWL + 4 + t.tWTR_L; }},
  {"tWTR_S", rank,  write,    {read},     [](T t) { return t.CWL + 4 + t.tWTR; }},
});
// clang-format on

}  // namespace rules

inline constexpr EnumArray<Standard, std::span<const Rule>> kRules{rules::kSdr, rules::kDdr3,
                                                                   rules::kDdr4};

/// Whether a rule of any standard makes `to` wait for `from`: in its bank, or else beyond that.
constexpr bool holds_up(CommandType from, CommandType to, bool in_bank) {
  return std::ranges::any_of(kRules.items, [&](std::span<const Rule> table) {
    return std::ranges::any_of(table, [&](const Rule& rule) {
      return rule.from == from && rule.to.contains(to) && (rule.scope == Scope::bank) == in_bank;
    });
  });
}

/// These two go to a whole rank. So must every rule for them, and none may count from a burst.
constexpr bool is_for_rank(CommandType type) {
  return type == CommandType::refresh || type == CommandType::load_mode;
}
static_assert(std::ranges::all_of(kRules.items, [](std::span<const Rule> table) {
  return std::ranges::all_of(table, [](const Rule& rule) {
    return (rule.scope == Scope::rank && !Command{{}, rule.from}.moves_data()) ||
           !(rule.to.contains(CommandType::refresh) || rule.to.contains(CommandType::load_mode));
  });
}));

}  // namespace bytelane
