#include "sim/report/html/run_page.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/report/break_even.hpp"
#include "sim/report/comparison_columns.hpp"
#include "sim/report/diagnosis.hpp"
#include "sim/report/dram_figures.hpp"
#include "sim/report/dram_text.hpp"
#include "sim/report/html/charts.hpp"
#include "sim/report/html/layout_page.hpp"
#include "sim/report/html/run_parts.hpp"
#include "sim/report/html/svg.hpp"
#include "sim/report/notes.hpp"
#include "sim/report/text.hpp"

namespace bytelane {
namespace {

constexpr std::size_t kMostNotes = 10;
constexpr std::size_t kMostDetailed = 6;

std::string verdict_on(const Run& run) {
  const RunResult& r = run.result;
  if (r.status == Status::error) return "The run failed: " + r.error;
  if (r.requests) {
    return fmt::format("{} took {} DRAM clocks, at {:.2f} GB/s of a peak of {:.2f}, and {}.",
                       counted(r.requests->count, "request"), r.memory.last_data.count,
                       bandwidth_gb_s(run).value_or(0), peak_gb_s(run.setup()),
                       energy_text(energy_nj(r).value_or(0), " "));
  }
  const std::string cycles = counted(r.ledger.now().count, "cycle");
  if (r.fault)
    return fmt::format("An alignment fault stopped the run after {}, on the {}.", cycles,
                       describe(r.fault->access));
  if (r.status == Status::crashed) return fmt::format("The program crashed after {}.", cycles);
  const std::string took =
      fmt::format("{} took {}", counted(r.counters.accesses, "access", "accesses"), cycles);
  if (r.counters.corrupted != 0)
    return fmt::format("{}, but {} touched the wrong bytes.", took, r.counters.corrupted);
  if (r.missed_values != 0)
    return fmt::format("{}, but {} did not get the expected value.", took,
                       counted(r.missed_values, "load"));
  if (r.program && r.program->was_cut_short())
    return fmt::format("The program was cut short; until then, {}.", took);
  if (r.counters.misaligned == 0 || !r.ratio())
    return fmt::format("{}, with {} misaligned and {}.", took, r.counters.misaligned,
                       counted(r.ledger.traps, "trap"));
  return fmt::format("{}, {:.2f}x the aligned run, with {} misaligned and {}.", took, *r.ratio(),
                     r.counters.misaligned, counted(r.ledger.traps, "trap"));
}

std::string verdict_on(const Comparison& comparison) {
  if (comparison.runs.size() == 1) return verdict_on(comparison.runs.front());
  const auto ratio_under = [&](Policy policy) {
    const auto run =
        std::ranges::find(comparison.runs, policy, [](const Run& one) { return one.spec.policy; });
    return run != comparison.runs.end() && run->result.sound() &&
                   run->result.counters.misaligned != 0
               ? run->result.ratio()
               : std::nullopt;
  };
  const std::optional<double> trap = ratio_under(Policy::trap);
  const std::optional<double> split = ratio_under(Policy::split);
  if (trap && split && !comparison.counts().empty()) {
    return fmt::format(
        "Trapping takes {:.2f}x the cycles of the aligned run, and splitting {:.2f}x. {}", *trap,
        *split, comparison.verdict());
  }
  std::string ranked = comparison.verdict();
  if (!ranked.empty() && (comparison.of_requests || !comparison.counts().empty())) return ranked;

  const auto flawed =
      std::ranges::count_if(comparison.runs, [](const Run& run) { return !run.result.sound(); });
  const Run& worst = *std::ranges::max_element(comparison.runs, {}, [](const Run& run) {
    return run.result.sound() ? run.result.ratio() : std::nullopt;
  });
  const std::string failures =
      fmt::format("{} of {} runs stopped or went wrong", flawed, comparison.runs.size());
  if (!worst.result.sound() || worst.result.ratio().value_or(0) <= 1) {
    return flawed != 0              ? failures + '.'
           : !ranked.empty()        ? ranked
           : comparison.of_requests ? "The runs are not ranked, as their work differs."
                                    : "Misalignment costs nothing in any of these runs.";
  }
  return fmt::format("Misalignment costs most for {}: {:.2f}x the aligned run{}. {}",
                     worst.axes.name(worst), *worst.result.ratio(),
                     flawed != 0 ? "; " + failures : "", ranked);
}

std::string cycles_html(const Comparison& comparison) {
  std::vector<FigureColumn> columns = main_columns(comparison);
  std::ranges::move(cause_columns(comparison), std::back_inserter(columns));
  std::vector<Cells> rows(1);
  for (const Axes::Label& label : comparison.axes.labels(comparison.runs.front()))
    rows.front().push_back(label.heading);
  const std::string alignment =
      std::string(rows.front().size(), '<') + std::string(columns.size(), '>') + '<';
  for (const FigureColumn& column : columns) rows.front().push_back(column.heading);
  for (const Comparison::Row& row : comparison.rows) {
    Cells& cells = rows.emplace_back(row.labels);
    for (const FigureColumn& column : columns) cells.push_back(column.cell(row));
    cells.push_back(row.flaw);
  }
  std::string html = figure_html(cycles_svg(comparison)) + table_html(alignment, rows);
  for (const std::string& text : legend_of(comparison)) html += paragraph_html(text, true);
  return html;
}

void add_accesses(Page& page, std::span<const AccessPanel> panels, bool is_replay) {
  std::string accesses;
  std::string grids;
  for (const AccessPanel& panel : panels) {
    accesses +=
        panels.size() == 1
            ? paragraph_html(is_replay ? "The " + describe(panel.access) + '.' : "") + panel.html
            : details_html(panel.name + ": the " + describe(panel.access), panel.html,
                           &panel == panels.data());
    grids += figure_html(
        cost_grid_svg(panel.spec, panel.access.direction),
        fmt::format("{}{}CPU cycles of one {} in normal memory, with no cache and no row open.",
                    panels.size() == 1 ? "" : panel.name, panels.size() == 1 ? "" : ": ",
                    name_of(panel.access.direction)));
  }
  if (panels.empty()) return;
  page.add_section("One access, step by step",
                   paragraph_html(is_replay ? "The run's costliest or first misaligned access, "
                                              "replayed by itself with sample data and no cache."
                                            : "",
                                  true) +
                       accesses);
  page.add_section("Cost by size and offset", R"(<div class="row">)" + grids + "</div>");
}

/// A section with a part for each of the first few runs that have one.
void add_for_each(Page& page, std::string_view heading, std::span<const Run> runs,
                  std::string (*part_of)(const Run&)) {
  std::vector<std::string> parts;
  std::string html;
  for (const Run& run : runs) {
    std::string part =
        run.result.status == Status::error || parts.size() == kMostDetailed ? "" : part_of(run);
    if (part.empty() || std::ranges::count(parts, part) != 0) continue;
    html += runs.size() == 1 ? part : details_html(run.axes.name(run), part, parts.empty());
    parts.push_back(std::move(part));
  }
  page.add_section(heading, html);
}

std::string notes_html(const Comparison& comparison) {
  std::string html;
  std::size_t left = kMostNotes;
  for (const auto& [names, note] : comparison.notes()) {
    if (left-- == 0) break;
    html += (comparison.runs.size() == 1 ? "" : "<h3>" + escaped(names, 200) + "</h3>") +
            preformatted_html(note);
  }
  for (const Run& run : comparison.runs.first(std::min<std::size_t>(comparison.runs.size(), 200))) {
    if (run.result.status == Status::error && html.size() < 50'000)
      html += paragraph_html(run.axes.name(run) + ": " + run.result.error);
  }
  return html +
         preformatted_html(comparison.runs.size() == 1 ? trap_note(comparison.runs.front()) : "");
}

std::string walk_html(const Run& run) {
  return run.walk ? byte_map_html(run.walk->title, *run.walk->shape, run.walk->base,
                                  run.setup().bus.lanes)
                  : "";
}

}  // namespace

Page comparison_page(std::span<const Run> runs, std::span<const AccessPanel> panels) {
  const Comparison comparison(runs);
  const Scenario* const only = comparison.axes.input ? nullptr : runs.front().scenario.get();
  Page page{comparison.title(), verdict_on(comparison), "",
            cycles_svg(comparison, comparison.title()), settings_rows(runs)};
  if (only != nullptr)
    page.body_html = paragraph_html(only->description) + paragraph_html(only->lesson);
  if (comparison.of_requests && runs.size() == 1 && runs.front().result.requests) {
    page.picture = latency_svg(runs.front().result.profile);
    page.add_section("DRAM", dram_html(runs.front()) + paragraph_html(wrap_note(runs.front())) +
                                 figures_html(runs.front()));
    return page;
  }
  page.add_section(comparison.of_requests ? "Time" : "Where the cycles went",
                   paragraph_html(comparison.counts()) + cycles_html(comparison) +
                       (runs.size() == 1 ? figures_html(runs.front()) : ""));
  const BreakEvenTable even(runs);
  if (!even.rows.empty()) {
    page.add_section(
        "Trap against split",
        paragraph_html(even.heading + '.') +
            table_html('<' + std::string(even.rows.front().size() - 1, '>'), even.rows));
  }
  page.add_section("Hot spots", hot_spots_html(comparison.runs_for_hot_spots()));
  add_for_each(page, "The struct", runs, walk_html);
  add_accesses(page, panels, true);
  page.add_section("What to know", notes_html(comparison));
  add_for_each(page, "DRAM", runs, dram_html);
  return page;
}

Page remark_page(std::string_view remark) {
  Svg picture;
  picture.text({0, 10}, remark);
  picture.width = TextStyle{}.width_of(remark);
  picture.height = 20;
  return {std::string(remark), "", "", picture.markup(remark)};
}

Page run_page(const Run& run, std::span<const AccessPanel> panels) {
  return comparison_page({&run, 1}, panels);
}

Page explanation_page(const Run& run, const Explanation& seen, const AccessPanel& panel) {
  const Comparison comparison({&run, 1});
  Page page{fmt::format("A {} on {}, policy {}", describe(seen.record.access),
                        describe(run.setup()), name_of(run.spec.policy)),
            verdict_on(run), paragraph_html(seen.preface), panel.picture, settings_rows({&run, 1})};
  if (run.result.sound() && run.result.counters.misaligned != 0) {
    page.verdict = fmt::format("It is misaligned, and takes {} in place of {}: {:.2f}x.",
                               counted(run.result.ledger.now().count, "cycle"),
                               run.result.baseline.now().count, run.result.ratio().value_or(1));
  }
  add_accesses(page, {&panel, 1}, false);
  page.add_section("Where the cycles went", cycles_html(comparison));
  page.add_section("What to know", notes_html(comparison));
  return page;
}

}  // namespace bytelane
