#include "sim/report/comparison_text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/report/figures.hpp"
#include "sim/report/hot_spot_text.hpp"
#include "sim/report/notes.hpp"
#include "sim/report/program_text.hpp"
#include "sim/report/text.hpp"

namespace bytelane {
namespace {

constexpr std::size_t kShortestBar = 7;  // As wide as the words that may stand in its place.
constexpr std::size_t kLongestBar = 24;
constexpr EnumArray<Cost, std::string_view> kCostHeadings{"base", "extra", "shift", "handler",
                                                          "waits"};

std::string output_note(const Run& run) {
  return run.result.output_differs
             ? "The program's output or exit code differs from that shown above.\n"
             : "";
}

class Comparison {
 public:
  explicit Comparison(std::span<const Run> runs) : runs_(runs), axes_(Axes::of(runs)) {
    for (const Run& run : runs) {
      one_setup_ = one_setup_ && run.spec.setup == runs.front().spec.setup;
      if (run.result.sound()) sound_.push_back(&run);
    }
    std::ranges::stable_sort(sound_, {}, [](const Run* run) { return run->result.ledger.now(); });
  }

  [[nodiscard]] std::string text() const {
    const std::size_t spare =
        kTerminalWidth - std::min(kTerminalWidth, table(kShortestBar).width());
    std::vector<std::string> sections{heading(),
                                      table(std::min(kShortestBar + spare, kLongestBar)).text(),
                                      legend(), verdict(), hot_spots()};
    add_notes(sections);
    if (!axes_.input) sections.push_back(paragraph(runs_.front().scenario->lesson));
    return join_sections(sections);
  }

 private:
  [[nodiscard]] std::string heading() const {
    const Run& first = runs_.front();
    std::string title = axes_.input ? "Comparison" : first.scenario->name;
    const auto same_hardware = [&](const Run& run) {
      return describe(run.setup()) == describe(first.setup());
    };
    if (std::ranges::all_of(runs_, same_hardware)) {
      title += " on " + describe(first.setup());
    } else if (!axes_.machine) {
      title += " on " + first.setup().machine_name;
    }
    if (!axes_.policy) title += fmt::format(", policy {}", name_of(first.spec.policy));

    std::string text = paragraph(title);
    if (!axes_.input) text += paragraph(first.scenario->description);
    if (const Run* run = baseline_run()) {
      const AccessCounters& counters = run->result.counters;
      text += fmt::format("{}, {} misaligned.\n", counted(counters.accesses, "access", "accesses"),
                          counters.misaligned);
    }
    return text;
  }

  /// A run whose aligned baseline is that of all, if they differ only in policy.
  [[nodiscard]] const Run* baseline_run() const {
    const auto finished =
        std::ranges::find_if(runs_, [](const Run& run) { return run.result.has_baseline(); });
    return one_setup_ && !work_differs() && finished != runs_.end() ? &*finished : nullptr;
  }

  /// Of the struct that each run walks.
  [[nodiscard]] bool shows_size() const {
    return !one_setup_ &&
           std::ranges::any_of(runs_, [](const Run& run) { return run.walk != nullptr; });
  }

  /// Cycles of different inputs or machines are not alike, so their bars show the ratio.
  [[nodiscard]] double bar_length(const Totals& totals) const {
    return axes_.input || axes_.machine ? totals.ratio().value_or(0)
                                        : static_cast<double>(totals.ledger.now().count);
  }

  [[nodiscard]] Table table(std::size_t bar_width) const {
    std::vector<std::string> row;
    for (const Axes::Label& label : axes_.labels(runs_.front())) row.push_back(label.heading);
    Table table(std::string(row.size(), '<') + (shows_size() ? ">" : "") + ">>>><>>>>>");
    if (shows_size()) row.emplace_back("size");
    row.insert(row.end(),
               {"cycles", "transactions", "traps", "ratio", std::string(bar_width, ' ')});
    row.insert(row.end(), kCostHeadings.items.begin(), kCostHeadings.items.end());
    table.add(row);

    double longest = 1;
    for (const Run* run : sound_) longest = std::max(longest, bar_length(run->result));
    if (const Run* run = baseline_run()) {
      Totals aligned;
      aligned.ledger = aligned.baseline = run->result.baseline;
      longest = std::max(longest, bar_length(aligned));
      add_row(table, {"(aligned)"}, aligned, bar(bar_length(aligned) / longest, bar_width));
    }
    for (const Run& run : runs_) {
      row.clear();
      for (const Axes::Label& label : axes_.labels(run)) row.push_back(label.value);
      if (run.result.what_if) row.back() += '*';
      if (shows_size()) row.push_back(run.walk ? std::to_string(run.walk->stride) : "-");
      add_row(table, row, run.result,
              run.result.sound() ? bar(bar_length(run.result) / longest, bar_width)
                                 : flaw_of(run.result, bar_width));
    }
    return table;
  }

  static std::string flaw_of(const Totals& totals, std::size_t width) {
    if (totals.status != Status::ok)
      return totals.status == Status::fault     ? "stopped"
             : totals.status == Status::crashed ? "crashed"
                                                : "error";
    if (totals.counters.corrupted == 0) return totals.output_differs ? "differs" : "expect=";
    constexpr std::string_view kWrongData = "wrong data";
    return std::string(width < kWrongData.size() ? "wrong" : kWrongData);
  }

  static void add_row(Table& table, std::vector<std::string> row, const Totals& totals,
                      const std::string& mark) {
    const auto cell = [&](auto count) {
      return totals.status == Status::error ? "-" : std::to_string(count);
    };
    const std::optional<double> ratio = totals.ratio();
    row.insert(row.end(),
               {cell(totals.ledger.now().count), cell(totals.ledger.transactions),
                cell(totals.ledger.traps), ratio ? fmt::format("{:.2f}x", *ratio) : "-", mark});
    for (const CpuCycle cycles : totals.ledger.costs().items) row.push_back(cell(cycles.count));
    table.add(std::move(row));
  }

  [[nodiscard]] std::string legend() const {
    std::string text = paragraph(
        "The ratio is to the same run with every access aligned. The cycles are the sum of the "
        "base cost, extra "
        "transactions, shifting, the trap handler, and waits for DRAM rows, refreshes and cache "
        "misses.");
    if (std::ranges::any_of(runs_, [](const Run& run) { return run.result.what_if; })) {
      text += "* A what-if: the real core cannot do this.\n";
    }
    return text;
  }

  /// Whether the program's runs did different work, so that their cycles cannot be ranked.
  [[nodiscard]] bool work_differs() const {
    return std::ranges::any_of(runs_, [&](const Run& run) {
      const std::optional<ProgramTotals>& program = run.result.program;
      return program &&
             (run.result.output_differs || program->was_cut_short() ||
              (run.result.sound() &&
               program->last_pc != sound_.front()->result.program.value_or(*program).last_pc));
    });
  }

  [[nodiscard]] std::string verdict() const {
    if (one_setup_ && work_differs())
      return "The runs are not ranked: they were cut short, or ended or printed differently.\n";
    if (const Run* run = baseline_run(); run != nullptr && run->result.counters.misaligned == 0 &&
                                         !run->spec.program && axes_.policy &&
                                         run->result.ledger.traps == 0) {
      return "No access is misaligned, so the policy makes no difference.\n";
    }
    if (!one_setup_ || sound_.size() < 2) return "";
    std::vector<std::string> cheapest;
    for (const Run* run : sound_) {
      if (run->result.ledger.now() == sound_.front()->result.ledger.now()) {
        cheapest.push_back(axes_.name(*run) + (run->result.what_if ? "*" : ""));
      }
    }
    return paragraph(fmt::format("Cheapest with the right data: {}.", fmt::join(cheapest, ", ")));
  }

  /// Ranked by the run whose misaligned accesses cost most.
  [[nodiscard]] std::string hot_spots() const {
    std::vector<const Run*> shown(sound_.rbegin(), sound_.rend());
    if (!one_setup_ && !shown.empty()) {
      shown = {
          *std::ranges::max_element(shown, {}, [](const Run* run) { return run->result.ratio(); })};
    }
    return hot_spot_text(shown, axes_);
  }

  /// Runs with the same note share it.
  void add_notes(std::vector<std::string>& sections) const {
    std::vector<std::pair<std::string, std::vector<std::string>>> notes;
    for (const auto note_of : {pins_note, fault_note, wrong_data_note, missed_value_note,
                               handler_note, strict_build_note, ending_note, output_note}) {
      for (const Run& run : runs_) {
        const std::string note = note_of(run);
        if (note.empty() || (note_of == missed_value_note && run.result.first_corrupted)) continue;
        auto same = std::ranges::find(notes, note, &decltype(notes)::value_type::first);
        if (same == notes.end()) same = notes.insert(same, {note, {}});
        same->second.push_back(axes_.name(run));
      }
    }
    for (const auto& [note, names] : notes) {
      sections.push_back(paragraph(fmt::format("[{}]", fmt::join(names, ", "))) + note);
    }
  }

  std::span<const Run> runs_;
  Axes axes_;
  bool one_setup_ = true;
  std::vector<const Run*> sound_;  ///< Cheapest first.
};

}  // namespace

std::string comparison_text(std::span<const Run> runs) { return Comparison(runs).text(); }

}  // namespace bytelane
