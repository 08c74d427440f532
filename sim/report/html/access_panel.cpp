#include "sim/report/html/access_panel.hpp"

#include <fmt/ranges.h>

#include "sim/report/explain/drawings.hpp"
#include "sim/report/html/lanes_picture.hpp"
#include "sim/report/html/page.hpp"
#include "sim/report/html/timing_diagram.hpp"
#include "sim/report/text.hpp"
#include "sim/report/text/diagnosis.hpp"

namespace bytelane {
namespace {

/// The most bytes of markup for a panel's steps, so that a page with six panels stays under 2 MB.
constexpr std::size_t kLargestStepper = 140'000;

std::string caption_of(const Phase& phase) {
  return fmt::format("Cycles {} to {}: {}.{}{}{}", phase.start.count, phase.end.count, phase.what,
                     phase.details.empty() ? "" : " (", fmt::join(phase.details, "; "),
                     phase.details.empty() ? "" : ")");
}

std::string summary_of(const Run& run) {
  const RunResult& result = run.result;
  if (result.fault)
    return "The access never finishes: the run stops, with memory and registers untouched.";
  const std::string text =
      fmt::format("In all, {} and {}", counted(result.ledger.transactions, "transaction"),
                  counted(result.ledger.now().count, "cycle"));
  if (result.first_corrupted)
    return text + ", but the data is wrong: the access " +
           wrong_data_effect(*result.first_corrupted) + '.';
  if (result.counters.misaligned == 0) return text + '.';
  return text + fmt::format(", against {} and {} if it were aligned.", result.baseline.transactions,
                            result.baseline.now().count);
}

}  // namespace

AccessDrawing draw_access(const Run& run, const Explanation& seen, const SignalRecorder* signals) {
  const AccessRecord& record = seen.record;
  const std::vector<Phase> phases = phases_of(run, seen);
  std::string steps;
  const auto add_step = [&](std::size_t number, const std::string& caption, const Svg& picture,
                            bool is_last = false) {
    steps += fmt::format(R"(<div class="step{}" data-step="{}">{}{}</div>)", is_last ? " last" : "",
                         number, paragraph_html(caption), figure_html(picture.markup(caption)));
  };
  add_step(0, introduction(run, seen) + " The wanted bytes have a heavy outline.",
           lanes_picture(run.setup(), record, {}, false));
  std::size_t shown = 0;
  for (; shown < phases.size() && steps.size() < kLargestStepper; ++shown) {
    add_step(shown + 1, caption_of(phases[shown]),
             lanes_picture(run.setup(), record, std::span(phases).first(shown + 1), false));
  }
  const Svg whole = lanes_picture(run.setup(), record, phases, true);
  add_step(shown + 1, summary_of(run), whole, true);

  const std::string title =
      fmt::format("One {} on {} with {}, policy {}", describe(record.access),
                  run.setup().machine_name, run.setup().memory_name, name_of(run.spec.policy));
  Svg picture;
  const TextStyle heading{TextStyle::start, 18, false, true};
  picture.text({0, 10}, title, heading);
  picture.width = heading.width_of(title);
  double y = 34;
  for (const std::string& line : split(paragraph(summary_of(run)), '\n')) {
    if (line.empty()) continue;
    picture.text({0, y}, line);
    picture.width = std::max(picture.width, TextStyle{}.width_of(line));
    y += 20;
  }
  picture.place(whole, {16, y + 4});
  std::string diagram_html;
  if (signals != nullptr && !phases.empty()) {
    const Svg diagram = timing_diagram(run.setup(), record, *signals, std::span(phases));
    picture.place(diagram, {0, picture.height + 20});
    diagram_html =
        figure_html(diagram.markup("Timing diagram of the access"),
                    "The recorded signals. Addresses and data are hexadecimal, and the enabled "
                    "lanes binary. Each is sampled at the clock edge that ends its value.",
                    true);
  }
  return {fmt::format(
              R"(<div class="stepper"><div aria-live="polite">{}</div>{}</div>{}{})", steps,
              diagram_html, preformatted_html(shift_drawing(run.setup(), record)),
              preformatted_html(interrupt_report(run.setup().cpu, record.access, record.verdict))),
          picture.markup(title + ". " + summary_of(run))};
}

}  // namespace bytelane
