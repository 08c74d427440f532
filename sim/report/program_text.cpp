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

namespace {

std::string at_pc(const Run& run, Address pc) {
  const std::string site = describe(site_of(run, pc));
  return fmt::format("at pc {:#x}{}", pc, site.empty() ? "" : " (" + site + ")");
}

/// Empty unless the program died in a handler of its own.
std::string handler_death(const Run& run) {
  const std::optional<Ending::InHandler>& death = run.result.program->died_in_handler;
  if (!death) return "";
  return fmt::format("The program's trap handler did not return: it {} {}.",
                     death->how == Ending::Kind::exit  ? "exited"
                     : death->how == Ending::Kind::wfi ? "halted"
                                                       : "loops",
                     at_pc(run, death->pc));
}

}  // namespace

std::string ending_note(const Run& run) {
  if (!run.result.program) return "";
  const ProgramTotals& program = *run.result.program;
  const std::string where = at_pc(run, program.last_pc);
  const auto ended = [&](std::string_view how) {
    return paragraph(fmt::format("{} {}. The figures are those so far.", how, where));
  };
  switch (program.ending) {
    case Ending::Kind::exit:
      return program.exit_code == 0
                 ? ""
                 : fmt::format("The program exited with code {}.\n", program.exit_code);
    case Ending::Kind::crash:
      return paragraph(fmt::format("The program crashed {}: {}. {}", where, run.result.error,
                                   handler_death(run)));
    case Ending::Kind::alignment_fault:
      return program.died_in_handler
                 ? paragraph(handler_death(run) +
                             " To see what a handler that fixes up the access would cost, use "
                             "--policy trap --set trap.handler=model.")
                 : "";
    case Ending::Kind::wfi:
      return ended("The program waits for an interrupt (wfi)");
    case Ending::Kind::spin:
      return ended("The program jumps to itself");
    case Ending::Kind::instruction_limit:
      return ended("--max-instructions ended the run");
    case Ending::Kind::interrupt:
      return ended("Ctrl-C ended the run");
  }
  return "";
}

std::string handler_note(const Run& run) {
  const std::optional<ProgramTotals>& program = run.result.program;
  if (program && program->ended_in_handler && !program->died_in_handler) {
    return paragraph(
        "The run ended inside the program's alignment handler, so there is no ratio to the "
        "aligned baseline.");
  }
  if (!program || !program->passed_over_vector) return "";
  return paragraph(
      "The program's own trap vector would only stop it, so the trap policy passed over it and "
      "lent the modelled handler. --set trap.handler=program runs the program's.");
}

std::string strict_build_note(const Run& run) {
  const RunResult& result = run.result;
  if (!result.program || result.status != Status::ok || result.counters.misaligned != 0 ||
      result.ledger.traps != 0)
    return "";
  if (result.program->was_cut_short() || result.own_instructions == 0) return "";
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
  const std::optional<ProgramTotals>& program = run.result.program;
  if (program && !run.spec.program->only.ranges.empty() && run.result.own_instructions == 0) {
    notes.push_back(
        {"only-never-ran", "The code that --only names never ran, so there is nothing to count."});
  }
  if (program && program->emulated_floats != 0) {
    notes.push_back(
        {"emulated-float",
         fmt::format("{} has no FPU, so {} trapped to an emulator, at {} cycles each. They count "
                     "as base cost. A build with -msoft-float avoids the traps.",
                     run.setup().machine_name,
                     counted(program->emulated_floats, "floating-point instruction"),
                     run.setup().cpu.handler.float_cycles.count)});
  }
  return notes;
}

}  // namespace bytelane
