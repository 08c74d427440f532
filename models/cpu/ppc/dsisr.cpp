#include "bytelane/cpu/ppc/dsisr.hpp"

namespace bytelane::ppc {
std::vector<MemoryInstruction> instructions_with(const Dsisr& dsisr) {
  std::vector<MemoryInstruction> found;
  for (const MemoryInstruction& candidate : memory_instructions()) {
    if (candidate.size > 1 &&
        Dsisr::of_instruction(candidate.encoding.match).opcode == dsisr.opcode)
      found.push_back(candidate);
  }
  return found;
}

Dsisr Dsisr::of_instruction(std::uint32_t instruction) {
  const auto bits = [&](unsigned first, unsigned last) { return field(instruction, first, last); };
  const std::uint32_t opcode = bits(0, 5) == kIndexedOpcode
                                   ? bits(29, 30) << 5 | bits(25, 25) << 4 | bits(21, 24)
                                   : bits(5, 5) << 4 | bits(1, 4);
  return {opcode, bits(6, 10), bits(11, 15)};
}

}  // namespace bytelane::ppc
