#include "bytelane/cpu/isa/ppc/memory_instructions.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace bytelane::ppc {
namespace {

using enum Direction;
using enum AccessClass;

constexpr Encoding d_form(std::uint32_t opcode) { return primary(opcode); }
constexpr Encoding x_word(std::uint32_t extended, bool records = false) {
  return x_form(extended).with(31, 31, records ? 1 : 0);
}

// The plainest instruction of each kind stands first.
// clang-format off
constexpr std::array kInstructions = std::to_array<MemoryInstruction>({
  {"lwz",   d_form(32),  load, integer,   4}, {"stw",    d_form(36),      store, integer,   4},
  {"lhz",   d_form(40),  load, integer,   2}, {"sth",    d_form(44),      store, integer,   2},
  {"ld",    d_form(58),  load, integer,   8}, {"std",    d_form(62),      store, integer,   8},
  {"lfd",   d_form(50),  load, floating,  8}, {"stfd",   d_form(54),      store, floating,  8},
  {"lfs",   d_form(48),  load, floating,  4}, {"stfs",   d_form(52),      store, floating,  4},
  {"lmw",   d_form(46),  load, multiple,  4}, {"stmw",   d_form(47),      store, multiple,  4},
  {"lwarx", x_word(20),  load, atomic,    4}, {"stwcx.", x_word(150, true), store, atomic,    4},
                                              {"dcbz",   x_word(1014),    store, zero_line, 32},
  {"lwzu",  d_form(33),  load, integer,   4}, {"stwu",   d_form(37),      store, integer,   4},
  {"lwzx",  x_word(23),  load, integer,   4}, {"stwx",   x_word(151),     store, integer,   4},
  {"lwzux", x_word(55),  load, integer,   4}, {"stwux",  x_word(183),     store, integer,   4},
  {"lwbrx", x_word(534), load, integer,   4}, {"stwbrx", x_word(662),     store, integer,   4},
  {"lhzu",  d_form(41),  load, integer,   2}, {"sthu",   d_form(45),      store, integer,   2},
  {"lhzx",  x_word(279), load, integer,   2}, {"sthx",   x_word(407),     store, integer,   2},
  {"lhzux", x_word(311), load, integer,   2}, {"sthux",  x_word(439),     store, integer,   2},
  {"lhbrx", x_word(790), load, integer,   2}, {"sthbrx", x_word(918),     store, integer,   2},
  {"lha",   d_form(42),  load, integer,   2},
  {"lhau",  d_form(43),  load, integer,   2},
  {"lhax",  x_word(343), load, integer,   2},
  {"lhaux", x_word(375), load, integer,   2},
  {"lfsu",  d_form(49),  load, floating,  4}, {"stfsu",  d_form(53),      store, floating,  4},
  {"lfsx",  x_word(535), load, floating,  4}, {"stfsx",  x_word(663),     store, floating,  4},
  {"lfsux", x_word(567), load, floating,  4}, {"stfsux", x_word(695),     store, floating,  4},
                                              {"stfiwx", x_word(983),     store, floating,  4},
  {"lfdu",  d_form(51),  load, floating,  8}, {"stfdu",  d_form(55),      store, floating,  8},
  {"lfdx",  x_word(599), load, floating,  8}, {"stfdx",  x_word(727),     store, floating,  8},
  {"lfdux", x_word(631), load, floating,  8}, {"stfdux", x_word(759),     store, floating,  8},
  {"lswi",  x_word(597), load, string,    4}, {"stswi",  x_word(725),     store, string,    4},
  {"lswx",  x_word(533), load, string,    4}, {"stswx",  x_word(661),     store, string,    4},
  {"lbz",   d_form(34),  load, integer,   1}, {"stb",    d_form(38),      store, integer,   1},
  {"lbzu",  d_form(35),  load, integer,   1}, {"stbu",   d_form(39),      store, integer,   1},
  {"lbzx",  x_word(87),  load, integer,   1}, {"stbx",   x_word(215),     store, integer,   1},
  {"lbzux", x_word(119), load, integer,   1}, {"stbux",  x_word(247),     store, integer,   1},
  {"eciwx", x_word(310), load, atomic,    4}, {"ecowx",  x_word(438),     store, atomic,    4},
});
// clang-format on

}  // namespace

std::span<const MemoryInstruction> memory_instructions() { return kInstructions; }

const MemoryInstruction* instruction_of(std::uint32_t word) {
  const auto* found = std::ranges::find_if(
      kInstructions, [&](const MemoryInstruction& one) { return one.encoding.matches(word); });
  return found == kInstructions.end() ? nullptr : found;
}

const MemoryInstruction& instruction_named(std::string_view mnemonic) {
  return *std::ranges::find(kInstructions, mnemonic, &MemoryInstruction::mnemonic);
}

std::string disassemble(std::uint32_t word) {
  const MemoryInstruction* const found = instruction_of(word);
  if (found == nullptr) return fmt::format(".long {:#x}", word);
  const std::uint32_t a = word >> 16 & 31;
  const std::uint32_t b = word >> 11 & 31;
  const std::string data =
      found->kind == zero_line
          ? ""
          : fmt::format("{}{},", found->kind == floating ? 'f' : 'r', word >> 21 & 31);
  const std::string base = a == 0 ? "0" : fmt::format("r{}", a);
  if (!found->is_indexed())
    return fmt::format("{} {}{}({})", found->mnemonic, data, static_cast<std::int16_t>(word), base);
  return fmt::format("{} {}{},{}{}", found->mnemonic, data, base,
                     found->mnemonic.ends_with("swi") ? "" : "r", b);
}

std::uint32_t instruction_for(const Access& access, unsigned word) {
  if (access.instruction) return *access.instruction;
  // PowerPC has no pairs, and moves an integer wider than a register one word at a time.
  const AccessClass kind = access.kind == pair ? integer : access.kind;
  const unsigned size = kind == integer ? std::min(access.size, word) : access.size;
  const auto same_kind = [&](const MemoryInstruction& candidate) {
    return candidate.direction == access.direction && candidate.kind == kind;
  };
  const auto* found = std::ranges::find_if(kInstructions, [&](const MemoryInstruction& candidate) {
    return same_kind(candidate) && candidate.size == size;
  });
  if (found == kInstructions.end()) found = std::ranges::find_if(kInstructions, same_kind);
  return found->encoding.match;
}

}  // namespace bytelane::ppc
