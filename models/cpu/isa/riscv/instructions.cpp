#include "bytelane/cpu/isa/riscv/instructions.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "bytelane/cpu/hart/step.hpp"
#include "bytelane/cpu/isa/riscv/compressed.hpp"
#include "bytelane/cpu/isa/riscv/rv32_hart.hpp"

namespace bytelane::riscv {
namespace {

struct S : Step<Rv32Hart> {
  [[nodiscard]] u32& rd() const { return hart.r[op.d]; }
  [[nodiscard]] u32 rs1() const { return hart.r[op.a]; }
  [[nodiscard]] u32 rs2() const { return hart.r[op.b]; }
  [[nodiscard]] u32 imm() const { return op.imm; }
  [[nodiscard]] i32 signed1() const { return static_cast<i32>(rs1()); }
  [[nodiscard]] i32 signed2() const { return static_cast<i32>(rs2()); }
  [[nodiscard]] u32 address() const { return rs1() + imm(); }
  /// The op after this one is always that of the next address.
  [[nodiscard]] u32 next_pc() const { return (&op)[1].pc; }

  /// A misaligned one raises the interrupt of a store, so the store is judged first.
  template <typename Combine>
  Flow atomic(Combine combine) {
    const u32 at = rs1();
    u32 old = static_cast<u32>(hart.memory.read_value(at).value_or(0));
    Flow flow = hart.atomic_interrupts(at) ? Flow::next : load<u32>(at, old, AccessClass::atomic);
    if (flow == Flow::next) flow = store<u32>(at, combine(old, rs2()), AccessClass::atomic);
    if (flow == Flow::next) rd() = old;
    return flow;
  }

  Flow load_reserved() {
    hart.reservation = rs1();
    return load<u32>(rs1(), rd(), AccessClass::atomic);
  }
  Flow store_conditional() {
    const bool holds = std::exchange(hart.reservation, std::nullopt) == rs1();
    const Flow flow = store_if(holds, rs1(), rs2());
    if (flow == Flow::next) rd() = holds ? 0 : 1;
    return flow;
  }

  /// Bits 13-12 say write, set or clear, and bit 14 makes the register's number the operand.
  [[nodiscard]] Flow csr() const {
    const u32 number = op.word >> 20;
    const u32 how = bits_of(op.word, 13, 12);
    const u32 operand = bits_of(op.word, 14, 14) != 0 ? op.a : rs1();
    const std::optional<u32> old = hart.read_csr(number);
    if (!old) return hart.illegal();
    const u32 value = how == 1 ? operand : how == 2 ? *old | operand : *old & ~operand;
    if ((how == 1 || op.a != 0) && !hart.write_csr(number, value)) return hart.illegal();
    rd() = *old;
    return Flow::next;
  }
};

/// The format gives the bits that must match, and the immediate.
enum class Form : std::uint8_t { r, i, shift, load, store, branch, upper, jump, atomic, exact };

struct Row {
  std::string_view name;
  Form form;
  u32 match;
  Op::Handler run;
  bool is_plain = false;
};

template <typename Meaning>
constexpr Row row(std::string_view name, Form form, u32 match, Meaning) {
  return {name, form, match, execute<S, Meaning>, kAlwaysGoesOn<S, Meaning>};
}
template <typename Meaning>
constexpr Row full(std::string_view name, Form form, u32 match, Meaning) {
  return {name, form, match, execute_in_full<S, Meaning>};
}

constexpr auto kCsr = [](S& s) { return s.csr(); };
constexpr auto kIllegal = [](S& s) { return s.hart.illegal(); };
constexpr auto kNothing = [](S&) {};
constexpr bool less_signed(u32 a, u32 b) { return static_cast<i32>(a) < static_cast<i32>(b); }

using enum Form;
// clang-format off
constexpr std::array kRows = std::to_array<Row>({
  row("lui",    upper,  0x00000037, [](S& s) { s.rd() = s.imm(); }),
  row("auipc",  upper,  0x00000017, [](S& s) { s.rd() = s.op.pc + s.imm(); }),
  row("jal",    jump,   0x0000006F, [](S& s) { s.rd() = s.next_pc(); return Flow::branch; }),
  row("jalr",   i,      0x00000067, [](S& s) { const u32 to = s.address() & ~1U; s.rd() = s.next_pc(); return s.jump(to); }),
  row("beq",    branch, 0x00000063, [](S& s) { return branch_if(s.rs1() == s.rs2()); }),
  row("bne",    branch, 0x00001063, [](S& s) { return branch_if(s.rs1() != s.rs2()); }),
  row("blt",    branch, 0x00004063, [](S& s) { return branch_if(s.signed1() < s.signed2()); }),
  row("bge",    branch, 0x00005063, [](S& s) { return branch_if(s.signed1() >= s.signed2()); }),
  row("bltu",   branch, 0x00006063, [](S& s) { return branch_if(s.rs1() < s.rs2()); }),
  row("bgeu",   branch, 0x00007063, [](S& s) { return branch_if(s.rs1() >= s.rs2()); }),

  row("lb",     load,   0x00000003, [](S& s) { return s.load<std::int8_t>(s.address(), s.rd()); }),
  row("lh",     load,   0x00001003, [](S& s) { return s.load<std::int16_t>(s.address(), s.rd()); }),
  row("lw",     load,   0x00002003, [](S& s) { return s.load<u32>(s.address(), s.rd()); }),
  row("lbu",    load,   0x00004003, [](S& s) { return s.load<std::uint8_t>(s.address(), s.rd()); }),
  row("lhu",    load,   0x00005003, [](S& s) { return s.load<std::uint16_t>(s.address(), s.rd()); }),
  row("sb",     store,  0x00000023, [](S& s) { return s.store<std::uint8_t>(s.address(), s.rs2()); }),
  row("sh",     store,  0x00001023, [](S& s) { return s.store<std::uint16_t>(s.address(), s.rs2()); }),
  row("sw",     store,  0x00002023, [](S& s) { return s.store<u32>(s.address(), s.rs2()); }),

  row("addi",   i,      0x00000013, [](S& s) { s.rd() = s.rs1() + s.imm(); }),
  row("slti",   i,      0x00002013, [](S& s) { s.rd() = less_signed(s.rs1(), s.imm()) ? 1 : 0; }),
  row("sltiu",  i,      0x00003013, [](S& s) { s.rd() = s.rs1() < s.imm() ? 1 : 0; }),
  row("xori",   i,      0x00004013, [](S& s) { s.rd() = s.rs1() ^ s.imm(); }),
  row("ori",    i,      0x00006013, [](S& s) { s.rd() = s.rs1() | s.imm(); }),
  row("andi",   i,      0x00007013, [](S& s) { s.rd() = s.rs1() & s.imm(); }),
  row("slli",   shift,  0x00001013, [](S& s) { s.rd() = s.rs1() << s.imm(); }),
  row("srli",   shift,  0x00005013, [](S& s) { s.rd() = s.rs1() >> s.imm(); }),
  row("srai",   shift,  0x40005013, [](S& s) { s.rd() = s.signed1() >> s.imm(); }),
  row("add",    r,      0x00000033, [](S& s) { s.rd() = s.rs1() + s.rs2(); }),
  row("sub",    r,      0x40000033, [](S& s) { s.rd() = s.rs1() - s.rs2(); }),
  row("sll",    r,      0x00001033, [](S& s) { s.rd() = s.rs1() << s.rs2() % 32; }),
  row("slt",    r,      0x00002033, [](S& s) { s.rd() = s.signed1() < s.signed2() ? 1 : 0; }),
  row("sltu",   r,      0x00003033, [](S& s) { s.rd() = s.rs1() < s.rs2() ? 1 : 0; }),
  row("xor",    r,      0x00004033, [](S& s) { s.rd() = s.rs1() ^ s.rs2(); }),
  row("srl",    r,      0x00005033, [](S& s) { s.rd() = s.rs1() >> s.rs2() % 32; }),
  row("sra",    r,      0x40005033, [](S& s) { s.rd() = s.signed1() >> s.rs2() % 32; }),
  row("or",     r,      0x00006033, [](S& s) { s.rd() = s.rs1() | s.rs2(); }),
  row("and",    r,      0x00007033, [](S& s) { s.rd() = s.rs1() & s.rs2(); }),

  // In 64 bits, the one signed division that overflows gives the manual's result.
  row("mul",    r,      0x02000033, [](S& s) { s.rd() = s.rs1() * s.rs2(); }),
  row("mulh",   r,      0x02001033, [](S& s) { s.rd() = i64{s.signed1()} * s.signed2() >> 32; }),
  row("mulhsu", r,      0x02002033, [](S& s) { s.rd() = s.signed1() * i64{s.rs2()} >> 32; }),
  row("mulhu",  r,      0x02003033, [](S& s) { s.rd() = u64{s.rs1()} * s.rs2() >> 32; }),
  row("div",    r,      0x02004033, [](S& s) { s.rd() = s.rs2() == 0 ? -1 : i64{s.signed1()} / s.signed2(); }),
  row("divu",   r,      0x02005033, [](S& s) { s.rd() = s.rs2() == 0 ? ~0U : s.rs1() / s.rs2(); }),
  row("rem",    r,      0x02006033, [](S& s) { s.rd() = s.rs2() == 0 ? s.signed1() : i64{s.signed1()} % s.signed2(); }),
  row("remu",   r,      0x02007033, [](S& s) { s.rd() = s.rs2() == 0 ? s.rs1() : s.rs1() % s.rs2(); }),

  full("lr.w",      atomic, 0x1000202F, [](S& s) { return s.load_reserved(); }),
  full("sc.w",      atomic, 0x1800202F, [](S& s) { return s.store_conditional(); }),
  full("amoswap.w", atomic, 0x0800202F, [](S& s) { return s.atomic([](u32, u32 b) { return b; }); }),
  full("amoadd.w",  atomic, 0x0000202F, [](S& s) { return s.atomic(std::plus()); }),
  full("amoxor.w",  atomic, 0x2000202F, [](S& s) { return s.atomic(std::bit_xor()); }),
  full("amoand.w",  atomic, 0x6000202F, [](S& s) { return s.atomic(std::bit_and()); }),
  full("amoor.w",   atomic, 0x4000202F, [](S& s) { return s.atomic(std::bit_or()); }),
  full("amomin.w",  atomic, 0x8000202F, [](S& s) { return s.atomic([](u32 a, u32 b) { return std::min(a, b, less_signed); }); }),
  full("amomax.w",  atomic, 0xA000202F, [](S& s) { return s.atomic([](u32 a, u32 b) { return std::max(a, b, less_signed); }); }),
  full("amominu.w", atomic, 0xC000202F, [](S& s) { return s.atomic([](u32 a, u32 b) { return std::min(a, b); }); }),
  full("amomaxu.w", atomic, 0xE000202F, [](S& s) { return s.atomic([](u32 a, u32 b) { return std::max(a, b); }); }),

  // Accesses happen in order, and overwritten code is dropped at once.
  row("fence",   i,     0x0000000F, kNothing),
  row("fence.i", i,     0x0000100F, kNothing),
  full("ecall",  exact, 0x00000073, [](S& s) { return s.hart.ecall(); }),
  full("ebreak", exact, 0x00100073, [](S& s) { return s.hart.ebreak(); }),
  full("mret",   exact, 0x30200073, [](S& s) { return s.hart.mret(); }),
  full("wfi",    exact, 0x10500073, [](S& s) { return s.hart.end(Ending::Kind::wfi); }),
  full("csrrw",  i,     0x00001073, kCsr),
  full("csrrs",  i,     0x00002073, kCsr),
  full("csrrc",  i,     0x00003073, kCsr),
  full("csrrwi", i,     0x00005073, kCsr),
  full("csrrsi", i,     0x00006073, kCsr),
  full("csrrci", i,     0x00007073, kCsr),
});
// clang-format on
constexpr Row kUnknown = full("illegal", exact, 0, kIllegal);

constexpr u32 mask_of(Form form) {
  if (form == r || form == shift) return 0xFE00707F;
  if (form == upper || form == jump) return 0x7F;
  return form == atomic ? 0xF800707F : form == exact ? ~0U : 0x707F;
}

const Row& row_for(u32 word) {
  const auto* found = std::ranges::find_if(
      kRows, [&](const Row& one) { return (word & mask_of(one.form)) == one.match; });
  return found == kRows.end() ? kUnknown : *found;
}

u32 immediate(u32 word, Form form, u32 pc) {
  const auto at = [&](unsigned high, unsigned low, unsigned place) {
    return bits_of(word, high, low) << place;
  };
  switch (form) {
    case shift:
      return at(24, 20, 0);
    case store:
      return sign_extend(at(31, 25, 5) | at(11, 7, 0), 12);
    case branch:
      return pc + sign_extend(at(31, 31, 12) | at(7, 7, 11) | at(30, 25, 5) | at(11, 8, 1), 13);
    case upper:
      return at(31, 12, 12);
    case jump:
      return pc + sign_extend(at(31, 31, 20) | at(19, 12, 12) | at(20, 20, 11) | at(30, 21, 1), 21);
    default:
      return sign_extend(at(31, 20, 0), 12);
  }
}

}  // namespace

Decoded decode(u32 word, u32 pc) {
  const u32 wide = expand(word);
  const Row& found = row_for(wide);
  const auto number = [&](unsigned low) {
    return static_cast<std::uint8_t>(bits_of(wide, low + 4, low));
  };
  return {{.run = found.run,
           .pc = pc,
           .word = word,
           .imm = immediate(wide, found.form, pc),
           .d = number(7) == 0 ? std::uint8_t{32} : number(7),
           .a = number(15),
           .b = number(20)},
          is_compressed(word) ? 2U : 4U,
          found.form == exact || found.name.starts_with("jal"),
          found.is_plain};
}

std::string disassemble(u32 word) {
  constexpr auto kRegisters =
      name_list("zero", "ra", "sp", "gp", "tp", "t0", "t1", "t2", "s0", "s1", "a0", "a1", "a2",
                "a3", "a4", "a5", "a6", "a7", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10",
                "s11", "t3", "t4", "t5", "t6", "zero");
  const Row& found = row_for(expand(word));
  const Op op = decode(word, 0).op;
  const auto [rd, rs1, rs2] = std::array{kRegisters[op.d], kRegisters[op.a], kRegisters[op.b]};
  if (found.name == "lr.w") return fmt::format("{} {},({})", found.name, rd, rs1);
  if (found.form == atomic) return fmt::format("{} {},{},({})", found.name, rd, rs2, rs1);
  if (found.form != load && found.form != store) return std::string(found.name);
  return fmt::format("{} {},{}({})", found.name, found.form == load ? rd : rs2,
                     static_cast<i32>(op.imm), rs1);
}

}  // namespace bytelane::riscv
