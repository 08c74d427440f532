#include "sim/report/program_text.hpp"

#include "bytelane/cpu/ppc/memory_instructions.hpp"
#include "bytelane/cpu/riscv/instructions.hpp"
#include "sim/report/text.hpp"

namespace bytelane {

Site site_of(const Run& run, Address pc) {
  if (run.walk && Walk::use_at(pc) < run.walk->uses.size())
    return {.function = run.walk->uses[Walk::use_at(pc)], .file = {}};
  return run.scenario->symbols ? run.scenario->symbols->site_of(pc) : Site{};
}

std::string describe(const Site& site) {
  if (site.file.empty()) return site.function;
  return fmt::format("{}{}{}:{}", site.function, site.function.empty() ? "" : ", ",
                     std::filesystem::path(site.file).filename().string(), site.line);
}

std::string disassembly(const Run& run, std::optional<std::uint32_t> instruction) {
  if (!instruction || !run.spec.program) return "";
  return run.setup().cpu.isa == Isa::ppc ? ppc::disassemble(*instruction)
                                         : riscv::disassemble(*instruction);
}

std::string ending_note(const Run& run) {
  if (!run.result.program) return "";
  const ProgramTotals& program = *run.result.program;
  const std::string site = describe(site_of(run, program.last_pc));
  const std::string where =
      fmt::format("at pc {:#x}{}", program.last_pc, site.empty() ? "" : " (" + site + ")");
  const auto ended = [&](std::string_view how) {
    return paragraph(fmt::format("{} {}. The figures are those so far.", how, where));
  };
  switch (program.ending) {
    case Ending::Kind::exit:
      return program.exit_code == 0
                 ? ""
                 : fmt::format("The program exited with code {}.\n", program.exit_code);
    case Ending::Kind::crash:
      return paragraph(fmt::format("The program crashed {}: {}.", where, run.result.error));
    case Ending::Kind::wfi:
      return ended("The program waits for an interrupt (wfi)");
    case Ending::Kind::spin:
      return ended("The program jumps to itself");
    case Ending::Kind::instruction_limit:
      return ended("--max-instructions ended the run");
    case Ending::Kind::interrupt:
      return ended("Ctrl-C ended the run");
    default:
      return "";
  }
}

std::string handler_note(const Run& run) {
  if (run.result.program && run.result.program->ended_in_handler) {
    return paragraph(
        "The program's handler had not returned with mret or rfi, so all that followed the trap "
        "counts as its cost, there is no ratio, and a further trap stops the run.");
  }
  if (!run.result.program || !run.result.program->passed_over_library_vector) return "";
  return paragraph(
      "picolibc's own trap vector only prints and exits, so it was passed over in favour of the "
      "modelled handler. --set trap.handler=program runs it.");
}

std::string strict_build_note(const Run& run) {
  const RunResult& result = run.result;
  if (!result.program || result.status != Status::ok || result.counters.misaligned != 0 ||
      result.ledger.traps != 0)
    return "";
  if (result.program->was_cut_short()) return "";
  return paragraph(fmt::format(
      "The {} makes no misaligned access, so trap and split tie. A compiler that assumes strict "
      "alignment pays in byte loads instead, which count as base cost.{}",
      run.spec.program->only.ranges.empty() ? "program" : "code that --only names",
      run.setup().cpu.isa == Isa::rv32
          ? " To weigh hardware that splits, build it again with -mno-strict-align -mtune=size "
            "and run that on rv32-split."
          : ""));
}

std::vector<Note> program_notes(const Run& run) {
  std::vector<Note> notes{{"handler", handler_note(run)},
                          {"strict-build", strict_build_note(run)},
                          {"ending", ending_note(run)}};
  std::erase_if(notes, [](const Note& note) { return note.text.empty(); });
  for (Note& note : notes) {
    note.text.pop_back();
    std::ranges::replace(note.text, '\n', ' ');
  }
  return notes;
}

}  // namespace bytelane
