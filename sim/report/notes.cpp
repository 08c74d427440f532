#include "sim/report/notes.hpp"

#include <fmt/format.h>

#include "bytelane/cpu/fault_registers.hpp"
#include "sim/report/diagnosis.hpp"
#include "sim/report/dram_text.hpp"
#include "sim/report/figures.hpp"
#include "sim/report/program_text.hpp"
#include "sim/report/text.hpp"

namespace bytelane {
namespace {

/// "the load of 4 bytes at 0x1, at t.trace:7".
std::string locate(const Run& run, const Incident& incident) {
  const std::optional<Trace>& trace = run.scenario->trace;
  const std::string site = incident.access.pc ? describe(site_of(run, *incident.access.pc)) : "";
  const std::string instruction = disassembly(run, incident.access.instruction);
  if (!site.empty() || !instruction.empty()) {
    return fmt::format("the {}{}{}", describe(incident.access),
                       instruction.empty() ? "" : ", by " + instruction,
                       site.empty() ? "" : " in " + site);
  }
  if (incident.line == 0 || !trace) return "the " + describe(incident.access);
  return fmt::format("the {}, at {}:{}", describe(incident.access),
                     std::filesystem::path(trace->name).filename().string(), incident.line);
}

std::string why_and_how(const Run& run, const Incident& incident) {
  return paragraph(cause_of(run.spec, incident.access, incident.verdict), "  ") +
         paragraph("To mend it: " + remedy_for(incident.access, incident.verdict), "  ");
}

std::string interrupt_note(const Run& run, const Incident& incident, std::string_view lead) {
  const CpuConfig& cpu = run.setup().cpu;
  std::vector<std::string> reported;
  if (cpu.trap.vector && !incident.verdict.by_program)
    reported.push_back(fmt::format("vector={:#x}", *cpu.trap.vector));
  for (const FaultRegister& reg : cpu.trap.registers) {
    reported.push_back(reg.name + '=' + hex_value(fault_value(cpu, reg, incident.access), 4));
  }
  return paragraph(fmt::format("{} {}.", lead, locate(run, incident))) +
         paragraph(fmt::to_string(fmt::join(reported, " ")), "  ") + why_and_how(run, incident);
}

}  // namespace

std::string describe(const Setup& setup) {
  const unsigned cache = setup.cache.size;
  return fmt::format("{} ({}{}, {}-endian, {}, {})", setup.machine_name,
                     counted(setup.bus.lanes, "lane"),
                     setup.bus.byte_enables ? "" : ", no byte enables",
                     name_of(setup.cpu.byte_order), setup.memory_name,
                     cache == 0          ? "no cache"
                     : cache % 1024 == 0 ? fmt::format("{} KiB cache", cache / 1024)
                                         : fmt::format("{}-byte cache", cache));
}

std::string cost_label(Cost cost, const Setup& setup) {
  switch (cost) {
    case Cost::base:
      return "base cost";
    case Cost::extra_transactions:
      return setup.cache.on() ? "extra look-ups and transactions" : "extra transactions";
    case Cost::memory_waits:
      return setup.cache.on()                        ? "cache misses and memory waits"
             : setup.memory.kind == MemoryKind::sram ? "memory waits"
                                                     : "DRAM waits";
    default:
      return std::string(name_of(cost));
  }
}

std::string fault_note(const Run& run) {
  return run.result.fault ? interrupt_note(run, *run.result.fault, "Stopped by a fault on") : "";
}

std::string trap_note(const Run& run) {
  return run.result.first_trap
             ? interrupt_note(run, *run.result.first_trap, "The first trap was on")
             : "";
}

std::string wrong_data_note(const Run& run) {
  if (!run.result.first_corrupted) return "";
  const Incident& first = *run.result.first_corrupted;
  return paragraph(fmt::format("Wrong data: {} touched the wrong bytes. The first was {}. It {}.",
                               counted(run.result.counters.corrupted, "access", "accesses"),
                               locate(run, first), wrong_data_effect(first))) +
         why_and_how(run, first);
}

std::string missed_value_note(const Run& run) {
  if (!run.result.first_missed) return "";
  const Incident& first = *run.result.first_missed;
  const unsigned size = first.access.size;
  const bool swapped = apply_byte_order(first.value, size, ByteOrder::big) == first.wanted;
  const std::string cause = !swapped ? ""
                                     : fmt::format(
                                           " Those are the same bytes in the other order: this "
                                           "machine is {}-endian. Data that machines share needs a "
                                           "fixed byte order, as with ntohl.",
                                           name_of(run.setup().cpu.byte_order));
  return paragraph(
      fmt::format("{} missed the expected value. The first was {}: it read {}, not {}.{}",
                  counted(run.result.missed_values, "load"), locate(run, first),
                  hex_value(first.value, size), hex_value(first.wanted, size), cause));
}

std::string wrap_note(const Run& run) {
  std::string text;
  for (const Note& note : dram_notes(run)) text += paragraph(note.text);
  return text;
}

std::string pins_note(const Run& run) {
  const unsigned lanes = run.setup().bus.lanes;
  const unsigned pins = address_pins(run.setup(), run.spec.policy);
  const unsigned usual = address_pins(run.setup(), Policy::split);
  if (pins == usual) return "";
  return paragraph(fmt::format(
      "An address bus for each chip takes {} x {} = {} address pins, {} more than one bus.", lanes,
      usual, pins, pins - usual));
}

}  // namespace bytelane
