#include "sim/report/dram_text.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "sim/report/dram_figures.hpp"
#include "sim/report/notes.hpp"
#include "sim/report/table.hpp"

namespace bytelane {
namespace {

constexpr std::size_t kHistogramWidth = 30;

std::string dram_summary(const Run& run) {
  const MemoryCounters& m = run.result.memory;
  const DramProfile& profile = run.result.profile;
  Table table("<><", "  ");
  table.add({"DRAM clocks", std::to_string(m.last_data.count),
             fmt::format("{:.3f} us", static_cast<double>(m.last_data.count) *
                                          run.setup().memory.clock_ns / 1000)});
  table.add({"requests", std::to_string(run.result.requests->count),
             fmt::format("{}, {}; {}", counted(profile.latency[Direction::load].count(), "read"),
                         counted(profile.latency[Direction::store].count(), "write"),
                         counted(m.bytes, "byte"))});
  table.add({"bursts", std::to_string(m.reads + m.writes),
             fmt::format("{} READ, {} WRITE", m.reads, m.writes)});
  if (run.result.requests->is_timed) {
    table.add({"longest wait", std::to_string(run.result.requests->most_late.count),
               "clocks for room in the queue, which the latency leaves out"});
  }
  for (Cells& row : dram_rows(run)) table.add(std::move(row));
  return table.text();
}

std::string latencies(const DramProfile& profile) {
  Table table("<>>>>>", "  ");
  for (Cells& row : latency_rows(profile)) table.add(std::move(row));
  return "Latency in clocks, from entering the queue to the last data\n" + table.text();
}

std::string histogram(const DramProfile& profile) {
  const std::vector<LatencyBin> bins = latency_bins(profile);
  const auto total = [](const LatencyBin& bin) {
    return bin.counts[Direction::load] + bin.counts[Direction::store];
  };
  Table table(">>><", "  ");
  table.add({"clocks", "reads", "writes"});
  for (const LatencyBin& bin : bins) {
    table.add({bin.first == bin.last ? std::to_string(bin.first)
                                     : fmt::format("{}-{}", bin.first, bin.last),
               std::to_string(bin.counts[Direction::load]),
               std::to_string(bin.counts[Direction::store]),
               bar(share(total(bin), total(std::ranges::max(bins, {}, total))), kHistogramWidth)});
  }
  return table.text();
}

std::string banks(const Run& run) {
  const DramConfig& dram = run.setup().memory.dram;
  const std::vector<BankUse>& uses = run.result.profile.banks;
  const std::uint64_t busiest = std::ranges::max(uses, {}, &BankUse::bursts).bursts;
  Table table(">>>><", "  ");
  table.add({dram.ranks > 1 ? "rank.bank" : "bank", "bursts", "rows opened", "row hits"});
  for (std::size_t bank = 0; const BankUse& use : uses) {
    table.add({bank_name(dram, bank), std::to_string(use.bursts), std::to_string(use.activates),
               use.bursts == 0
                   ? "-"
                   : fmt::format("{:.1f}%", 100 * share(use.bursts - use.activates, use.bursts)),
               bar(share(use.bursts, busiest), kHistogramWidth)});
    ++bank;
  }
  return "Use of each bank\n" + table.text();
}

}  // namespace

std::vector<Cells> dram_rows(const Run& run) {
  std::vector<Cells> rows;
  const MemoryCounters& m = run.result.memory;
  rows.push_back({"row hits", std::to_string(m.row_hits()),
                  fmt::format("{}, {}, {}", counted(m.row_misses(), "miss", "misses"),
                              counted(m.row_conflicts, "conflict"),
                              counted(m.refreshes, "refresh", "refreshes"))});
  if (const std::optional<double> bandwidth = bandwidth_gb_s(run)) {
    rows.push_back(
        {"bandwidth", fmt::format("{:.3f}", *bandwidth),
         fmt::format("GB/s of a peak of {:.3f}; the data lines were busy {:.1f}% of the time",
                     peak_gb_s(run.setup()), 100 * *data_bus_use(run))});
  }
  const Energy& energy = *run.result.energy;
  std::vector<std::string> uses;
  for (const EnergyUse use : all_of<EnergyUse>()) {
    if (energy.by_use[use] > 0)
      uses.push_back(
          fmt::format("{} {:.0f}%", name_of(use), 100 * energy.by_use[use] / energy.total()));
  }
  const std::vector<std::string> amount = split(energy_text(energy.total(), " "), ' ');
  rows.push_back(
      {"DRAM energy", amount.front(),
       fmt::format("{}{}{}", amount.back(), uses.empty() ? "" : ": ", fmt::join(uses, ", "))});
  return rows;
}

std::vector<Cells> latency_rows(const DramProfile& profile) {
  std::vector<Cells> rows;
  std::vector<std::string> row{"latency", "mean"};
  for (const unsigned percent : kPercentiles) row.push_back(fmt::format("{}%", percent));
  row.emplace_back("longest");
  rows.push_back(row);
  for (const Direction way : all_of<Direction>()) {
    const Histogram& latency = profile.latency[way];
    if (latency.count() == 0) continue;
    row = {way == Direction::load ? "reads" : "writes", fmt::format("{:.1f}", latency.mean())};
    for (const unsigned percent : kPercentiles)
      row.push_back(std::to_string(latency.percentile(percent)));
    row.push_back(std::to_string(latency.max()));
    rows.push_back(row);
  }
  return rows;
}

std::string request_text(const Run& run) {
  return join_sections({dram_summary(run), latencies(run.result.profile),
                        histogram(run.result.profile), banks(run)});
}

std::string describe_dram(const Setup& setup) {
  const DramConfig& dram = setup.memory.dram;
  std::vector<std::string_view> fields(dram.mapping.size());
  std::ranges::transform(dram.mapping, fields.begin(), name_of<AddressField>);
  return fmt::format("{} ({}, {}, {}, {} page, {})", setup.memory_name,
                     counted(setup.bus.lanes, "lane"), counted(dram.ranks, "rank"),
                     name_of(dram.queue.scheduling), name_of(dram.page_policy),
                     fmt::join(fields, "|"));
}

std::vector<Note> dram_notes(const Run& run) {
  if (!run.result.requests || run.result.requests->wrapped == 0) return {};
  return {{"wrapped-addresses",
           fmt::format("{} lay beyond the memory's {} MiB and wrapped round. For more room, set "
                       "dram.ranks or bus.lanes, or choose another --memory.",
                       counted(run.result.requests->wrapped, "request"),
                       run.setup().capacity() >> 20)}};
}

}  // namespace bytelane
