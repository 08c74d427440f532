#include "bytelane/cpu/lsu/fault_registers.hpp"

#include <algorithm>

#include "bytelane/cpu/isa/instruction_set.hpp"

namespace bytelane {

std::uint32_t instruction_behind(const CpuConfig& cpu, const Access& access) {
  const bool has_syndrome =
      std::ranges::count(cpu.trap.registers, RegisterSource::dsisr, &FaultRegister::source) != 0;
  const AccessEncoding* const encoding = has_syndrome         ? &trace_encoding()
                                         : cpu.isa != nullptr ? cpu.isa->access_encoding
                                                              : nullptr;
  return encoding != nullptr ? encoding->instruction_for(access, cpu.word)
                             : access.instruction.value_or(0);
}

std::uint64_t fault_value(const CpuConfig& cpu, const FaultRegister& reg, const Access& access) {
  const std::uint64_t flags = reg.always | reg.by_direction[access.direction] |
                              (access.kind == AccessClass::floating ? reg.if_float : 0);
  switch (reg.source) {
    case RegisterSource::pc:
      return flags | access.pc.value_or(0);
    case RegisterSource::address:
      return flags | (access.address + cpu.rules[access.kind].address_offset);
    case RegisterSource::dsisr:
      return flags | trace_encoding().syndrome_of(instruction_behind(cpu, access));
    case RegisterSource::flags:
      break;
  }
  return flags;
}

}  // namespace bytelane
