#include "sim/report/hot_spot_text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/report/program_text.hpp"
#include "sim/report/table.hpp"

namespace bytelane {
namespace {

constexpr std::size_t kMostRows = 10;

}  // namespace

std::string extra_cycles_at(Address pc, const Run& run) {
  const auto found = std::ranges::find(run.result.hot_spots, pc, &HotSpot::pc);
  return std::to_string(found == run.result.hot_spots.end() ? 0 : found->extra_cycles.count);
}

std::string hot_spot_text(std::span<const Run* const> runs) {
  if (runs.empty() || runs.front()->result.hot_spots.empty()) return "";
  const Run& first = *runs.front();
  const Axes& axes = first.axes;
  const std::span<const HotSpot> spots = first.result.hot_spots;

  Table table("<><" + std::string(runs.size() + 1, '>'), "  ");
  std::vector<std::string> row{"pc", "misaligned", "offsets"};
  for (const Run* run : runs) row.push_back(axes.name(*run));
  row.push_back(runs.size() == 1 ? "share" : "share of " + axes.name(first));
  table.add(row);
  for (const HotSpot& spot : spots.first(std::min(spots.size(), kMostRows))) {
    row = {fmt::format("{:#x}", spot.pc), std::to_string(spot.misaligned),
           fmt::to_string(fmt::join(spot.offset_list(), ","))};
    for (const Run* run : runs) row.push_back(extra_cycles_at(spot.pc, *run));
    row.push_back(fmt::format("{:.1f}%", 100 * first.result.share_of(spot)));
    table.add(row);
    const std::string site = describe(site_of(first, spot.pc));
    const std::string instruction = disassembly(first, spot.first.access.instruction);
    if (!site.empty() || !instruction.empty()) {
      table.add_line(fmt::format("  {}{}{}", site, site.empty() || instruction.empty() ? "" : ": ",
                                 instruction));
    }
  }
  if (spots.size() > kMostRows)
    table.add_line(fmt::format("and {} more; --json lists all", spots.size() - kMostRows));
  return "The costliest PCs, in cycles beyond the aligned baseline\n" + table.text();
}

}  // namespace bytelane
