#include "sim/report/explain/explanation.hpp"

#include <fmt/format.h>

#include "sim/report/explain/drawings.hpp"
#include "sim/report/explain/timeline.hpp"
#include "sim/report/table.hpp"
#include "sim/report/text.hpp"
#include "sim/report/text/caveats.hpp"
#include "sim/report/text/diagnosis.hpp"
#include "sim/report/text/memories.hpp"
#include "sim/report/text/notes.hpp"
#include "sim/report/text/remedy.hpp"

namespace bytelane {
namespace {

std::string cycles(const Run& run, const AccessRecord& record) {
  const RunResult& result = run.result;
  const bool beside_aligned = record.verdict.misaligned;
  Table table("<>>", "  ");
  const auto add = [&](std::string name, auto own, auto aligned) {
    table.add(
        {std::move(name), fmt::to_string(own), beside_aligned ? fmt::to_string(aligned) : ""});
  };
  add("", "this access",
      fmt::format("aligned at {:#x}", record.verdict.aligned_address(record.access)));
  for (const Cost cost : all_of<Cost>()) {
    const std::int64_t own = result.ledger.costs()[cost].count;
    const std::int64_t aligned = result.baseline.costs()[cost].count;
    if (own != 0 || aligned != 0) add(cost_label(cost, run.setup()), own, aligned);
  }
  add("total", result.ledger.now().count, result.baseline.now().count);

  std::string verdict;
  if (const auto ratio = result.ratio(); ratio && beside_aligned) {
    verdict = fmt::format(
        "  That is {:.2f}x the cost of the aligned access, with {} in place of {}.\n", *ratio,
        counted(result.ledger.transactions, "transaction"), result.baseline.transactions);
  } else if (result.fault) {
    verdict = "  The access never finishes.\n";
  }
  return "CPU cycles\n" + table.text() + verdict;
}

std::string advice(const Run& run, const AccessRecord& record) {
  const std::string remedy =
      paragraph("To mend it: " + remedy_for(run, record.access, record.verdict));
  if (const std::optional<Incident>& wrong = run.result.first_corrupted) {
    return styled(Style::failure,
                  paragraph("Wrong data: the access " + wrong_data_effect(*wrong) + ".")) +
           remedy;
  }
  return is_interrupt(record.verdict.action) ? remedy : "";
}

std::string why_aligned_or_not(const Run& run, const Access& access, const Verdict& verdict) {
  if (verdict.action != Action::aligned) return cause_of(run, access, verdict);
  const unsigned alignment = run.setup().cpu.alignment_of(access.kind, access.size);
  return alignment == 1 ? "Such an access is aligned at any address."
                        : fmt::format("{:#x} is a multiple of {}, so the access is aligned.",
                                      access.address, alignment);
}

}  // namespace

std::string introduction(const Run& run, const Explanation& seen) {
  const std::string where = whereabouts(run.setup(), seen.record.access);
  return where + (where.empty() ? "" : " ") +
         why_aligned_or_not(run, seen.record.access, seen.record.verdict);
}

std::string explanation_text(const Run& run, const Explanation& seen) {
  const AccessRecord& record = seen.record;
  const std::string heading = fmt::format("{} on {}, policy {}", describe(record.access),
                                          describe(run.setup()), name_of(run.spec.policy));
  return join_sections(
      {styled(Style::title, paragraph(heading)) + paragraph(seen.preface),
       paragraph(introduction(run, seen)), chips_drawing(run.setup(), record.access),
       timeline(run, seen), shift_drawing(run.setup(), record),
       interrupt_report(run.setup().cpu, record.access, record.verdict), cycles(run, record),
       advice(run, record),
       caveat_text(caveats_of({&run, 1}, {kAssumedAccess, kFirstTrap, kFault, kWrongData}))});
}

}  // namespace bytelane
