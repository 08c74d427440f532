#include "bytelane/cpu/isa/ppc/access_encoding.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "bytelane/cpu/isa/ppc/memory_instructions.hpp"

namespace bytelane::ppc {

namespace {

/// The fields of DSISR after an alignment interrupt. The manual counts bit 0 as most significant.
struct Dsisr {
  std::uint32_t opcode;         ///< Bits 15-21: enough of the opcode to tell the instruction.
  std::uint32_t data_register;  ///< Bits 22-26.
  std::uint32_t base_register;  ///< Bits 27-31.

  static Dsisr of_instruction(std::uint32_t instruction) {
    const auto bits = [&](unsigned first, unsigned last) {
      return field(instruction, first, last);
    };
    const std::uint32_t opcode = bits(0, 5) == kIndexedOpcode
                                     ? bits(29, 30) << 5 | bits(25, 25) << 4 | bits(21, 24)
                                     : bits(5, 5) << 4 | bits(1, 4);
    return {opcode, bits(6, 10), bits(11, 15)};
  }
  static Dsisr of_bits(std::uint32_t bits) {
    return {bits >> 10 & 0x7F, bits >> 5 & 31, bits & 31};
  }
  [[nodiscard]] std::uint32_t bits() const {
    return opcode << 10 | data_register << 5 | base_register;
  }
};

std::optional<AccessInstruction> decode_access(std::uint32_t word) {
  using enum AccessClass;
  const MemoryInstruction* const found = instruction_of(word);
  if (found == nullptr) return std::nullopt;
  const bool has_one_size =
      found->kind != multiple && found->kind != string && found->kind != zero_line;
  return AccessInstruction{
      found->mnemonic,
      {found->direction, found->kind, has_one_size ? found->size : 0, 0, {}, word}};
}

/// There is one at most, but for lwz and lwarx, which share their DSISR.
std::vector<AccessInstruction> instructions_behind(std::uint64_t bits) {
  const Dsisr dsisr = Dsisr::of_bits(static_cast<std::uint32_t>(bits));
  std::vector<AccessInstruction> found;
  for (const MemoryInstruction& one : memory_instructions()) {
    if (dsisr.bits() != bits || one.size == 1 ||
        Dsisr::of_instruction(one.encoding.match).opcode != dsisr.opcode)
      continue;
    // lmw and stmw go up to r31.
    const unsigned registers = one.kind == AccessClass::multiple ? 32 - dsisr.data_register : 1;
    found.push_back({one.mnemonic,
                     {one.direction,
                      one.kind,
                      one.size * registers,
                      0,
                      {},
                      one.encoding.match | dsisr.data_register << 21 | dsisr.base_register << 16}});
  }
  return found;
}

std::vector<AccessEncoding::Field> dsisr_fields(std::uint32_t bits, AccessClass kind) {
  const Dsisr dsisr = Dsisr::of_bits(bits);
  const std::vector<AccessInstruction> candidates = instructions_behind(dsisr.bits());
  auto found = std::ranges::find(candidates, kind, [](const auto& one) { return one.access.kind; });
  if (found == candidates.end()) found = candidates.begin();
  const bool known = found != candidates.end();
  const char bank = known && found->access.kind == AccessClass::floating ? 'f' : 'r';
  return {
      {fmt::format("{:02b} {:b} {:04b}", dsisr.opcode >> 5, dsisr.opcode >> 4 & 1,
                   dsisr.opcode & 15),
       fmt::format("bits 15-21: {}", known ? found->mnemonic : "no load or store that can trap")},
      {fmt::format("{:05b}", dsisr.data_register),
       fmt::format("bits 22-26: the data register, {}{}", bank, dsisr.data_register)},
      {fmt::format("{:05b}", dsisr.base_register),
       fmt::format("bits 27-31: the base register, r{}", dsisr.base_register)}};
}

}  // namespace

const AccessEncoding& access_encoding() {
  static constexpr AccessEncoding encoding{
      .family = "PowerPC",
      .decode = decode_access,
      .instruction_for = instruction_for,
      .syndrome_of = [](std::uint32_t word) { return Dsisr::of_instruction(word).bits(); },
      .instructions_behind = instructions_behind,
      .other_syndrome_advice =
          "check that the vector was 0x600, and not 0x300, a data storage interrupt",
      .syndrome_fields = dsisr_fields};
  return encoding;
}

}  // namespace bytelane::ppc
