#pragma once

#include <span>
#include <string>
#include <string_view>

#include "bytelane/cpu/access.hpp"
#include "bytelane/cpu/isa/ppc/encoding.hpp"

namespace bytelane::ppc {

/// A load or store, with its register and displacement fields 0.
struct MemoryInstruction {
  std::string_view mnemonic;
  Encoding encoding;
  Direction direction;
  AccessClass kind;
  unsigned size;  ///< For several registers: of one register.

  [[nodiscard]] bool is_indexed() const { return field(encoding.match, 0, 5) == kIndexedOpcode; }
};

std::span<const MemoryInstruction> memory_instructions();
/// Null if the word is no load or store.
const MemoryInstruction* instruction_of(std::uint32_t word);

const MemoryInstruction& instruction_named(std::string_view mnemonic);

/// Of a load or store.
std::string disassemble(std::uint32_t word);

/// The access's own instruction, or else the plainest one that makes such an access.
std::uint32_t instruction_for(const Access& access, unsigned word);

}  // namespace bytelane::ppc
