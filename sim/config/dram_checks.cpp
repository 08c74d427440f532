#include "sim/config/dram_checks.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "bytelane/memory/dram/config_error.hpp"
#include "sim/config/catalog.hpp"
#include "sim/config/checks.hpp"
#include "sim/config/keys.hpp"

namespace bytelane {
namespace {

constexpr std::string_view kTiming = "dram.timing.";

/// Between blanks, the timings that only some standards have.
constexpr EnumArray<Standard, std::string_view> kOwnTimings{
    " tRRD ", " CWL tRRD tFAW tWTR tRTP tCCD ",
    " CWL tRRD_S tRRD_L tFAW tWTR_S tWTR_L tRTP tCCD_S tCCD_L "};

bool has(Standard standard, std::string_view timing) {
  const auto lists = [&](std::string_view own) {
    return own.find(fmt::format(" {} ", timing)) != std::string_view::npos;
  };
  return lists(kOwnTimings[standard]) || std::ranges::none_of(kOwnTimings.items, lists);
}

bool is_needed(std::string_view key, std::optional<Standard> standard) {
  if (key.starts_with("chip.")) return true;
  if (!standard) return key == "sram.size";
  if (key == "dram.timing.tRTRS" || (key == "dram.timing.tMRD" && standard != Standard::sdr))
    return false;
  if (key.starts_with(kTiming)) return has(*standard, key.substr(kTiming.size()));
  return key.starts_with("dram.power.") || key == "dram.banks" || key == "dram.rows" ||
         key == "dram.columns" || (key == "dram.bank_groups" && standard == Standard::ddr4);
}

}  // namespace

void check_complete(const Settings& settings, const std::filesystem::path& memory_file) {
  const Setting* const kind = settings.find("chip.kind");
  const std::optional<Standard> standard = kind != nullptr ? standard_of(*kind) : Standard::sdr;
  for (const Key& key : memory_keys()) {
    const Setting* const given = settings.find(key.pattern);
    if (given != nullptr && standard && key.pattern.starts_with(kTiming) &&
        !has(*standard, key.pattern.substr(kTiming.size()))) {
      given->refuse(
          fmt::format("{} has no such timing; its own are{}", name_of(*standard),
                      kOwnTimings[*standard].substr(0, kOwnTimings[*standard].size() - 1)));
    }
    if (given == nullptr && is_needed(key.pattern, standard)) {
      fail(
          "{}: '{}' is missing; add it, or start from a built-in memory, as with extends = "
          "\"ddr3-1600\"",
          printable(memory_file.string()), key.pattern);
    }
  }
}

void check_dram(const Setup& setup) {
  if (const std::optional<ConfigError> found = find_config_error(setup.memory, setup.bus.lanes))
    require(false, setup, found->keys, found->why);
  // A longer tRP by itself is a fair what-if, as the rules then make up for it. One clock is
  // rounding.
  const Timing& t = setup.memory.dram.timing;
  require(is_builtin(setup.settings.find("dram.timing.tRC")->file) || t.tRC + 1 >= t.tRAS + t.tRP,
          setup, {"dram.timing.tRC"}, "tRC cannot be shorter than tRAS and tRP together");
}

}  // namespace bytelane
