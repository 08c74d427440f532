#include "bytelane/cpu/fault_registers.hpp"

#include <algorithm>

#include "bytelane/cpu/ppc/dsisr.hpp"

namespace bytelane {

std::uint32_t instruction_behind(const CpuConfig& cpu, const Access& access) {
  const bool is_ppc =
      cpu.isa == Isa::ppc ||
      std::ranges::count(cpu.trap.registers, RegisterSource::dsisr, &FaultRegister::source) != 0;
  return is_ppc ? ppc::instruction_for(access, cpu.word) : access.instruction.value_or(0);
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
      return flags | ppc::Dsisr::of_instruction(instruction_behind(cpu, access)).bits();
    case RegisterSource::flags:
      break;
  }
  return flags;
}

}  // namespace bytelane
