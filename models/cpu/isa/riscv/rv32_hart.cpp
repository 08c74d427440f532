#include "bytelane/cpu/isa/riscv/rv32_hart.hpp"

#include <algorithm>
#include <cerrno>

#include "bytelane/cpu/isa/riscv/compressed.hpp"
#include "bytelane/cpu/isa/riscv/instructions.hpp"
#include "bytelane/cpu/lsu/fault_registers.hpp"

namespace bytelane::riscv {
namespace {

enum Csr : unsigned {
  mstatus = 0x300,
  misa = 0x301,
  mie = 0x304,
  mtvec = 0x305,
  mstatush = 0x310,
  mscratch = 0x340,
  mepc = 0x341,
  mcause = 0x342,
  mtval = 0x343,
  mip = 0x344,
  mcycle = 0xB00,
  minstret = 0xB02,
  cycle = 0xC00,
  time = 0xC01,
  instret = 0xC02,
  mvendorid = 0xF11,
  mconfigptr = 0xF15,
};
constexpr unsigned kHighHalf = 0x80;

enum Cause : std::uint32_t {
  illegal_instruction = 2,
  breakpoint = 3,
  load_misaligned = 4,
  store_misaligned = 6,
  machine_call = 11
};

constexpr std::uint32_t kMie = 1U << 3;
constexpr std::uint32_t kMpie = 1U << 7;
constexpr std::uint32_t kMppMachine = 3U << 11;
constexpr std::uint32_t kIsa = 0x40001105;  // RV32 with A, C, I and M.

// A semihosting call is an ebreak between these two.
constexpr std::uint32_t kSemihostBefore = 0x01F01013;
constexpr std::uint32_t kSemihostAfter = 0x40705013;

constexpr unsigned kA0 = 10;
constexpr unsigned kA7 = 17;

}  // namespace

std::optional<Decoded> Rv32Hart::decode(std::uint32_t address) {
  const std::optional<std::uint32_t> low = memory.fetch(address, 2);
  const std::optional<std::uint32_t> high =
      low && !is_compressed(*low) ? memory.fetch(address + 2, 2) : 0;
  if (!low || !high) return std::nullopt;
  return riscv::decode(*high << 16 | *low, address);
}

std::optional<std::uint32_t> Rv32Hart::read_csr(unsigned number) {
  const auto half = [&](std::uint64_t count) {
    return static_cast<std::uint32_t>(count >> ((number & kHighHalf) != 0 ? 32 : 0));
  };
  switch (number >= mcycle ? number & ~kHighHalf : number) {
    case mstatus:
      return (csr_[mstatus] & (kMie | kMpie)) | kMppMachine;
    case misa:
      return kIsa;
    case mepc:
      return csr_[mepc] & ~1U;
    case mie:
    case mtvec:
    case mscratch:
    case mcause:
    case mtval:
      return csr_[number];
    case mip:
    case mstatush:
      return 0;
    case mcycle:
    case cycle:
    case time:
      return half(cycles_before().count);
    case minstret:
    case instret:
      return half(instructions() - 1);
    default:
      return number >= mvendorid && number <= mconfigptr ? std::optional(0U) : std::nullopt;
  }
}

bool Rv32Hart::write_csr(unsigned number, std::uint32_t value) {
  if (bits_of(number, 11, 10) == 3) return false;
  csr_[number] = value;
  return true;
}

Flow Rv32Hart::illegal() {
  return raise(illegal_instruction, current().word,
               illegal_instruction_words(current().word,
                                         "build for RV32IMAC with -march=rv32imac -mabi=ilp32"));
}

Flow Rv32Hart::ecall() {
  if (has_own_vector())
    return raise(machine_call, 0, "an ecall, which goes to its own trap vector");
  const auto result = environment.system_call(
      r[kA7], {r[kA0], r[kA0 + 1], r[kA0 + 2], r[kA0 + 3], r[kA0 + 4], r[kA0 + 5]});
  r[kA0] = static_cast<std::uint32_t>(result.value_or(-ENOSYS));
  return Flow::next;
}

Flow Rv32Hart::ebreak() {
  const std::uint32_t at = current().pc;
  if (memory.read_value(at - 4) == kSemihostBefore && memory.read_value(at + 4) == kSemihostAfter) {
    r[kA0] = environment.semihost(r[kA0], r[kA0 + 1]);
    return Flow::next;
  }
  return raise(breakpoint, at, "an ebreak, which compilers put where a program cannot go on");
}

Flow Rv32Hart::mret() {
  csr_[mstatus] = ((csr_[mstatus] & kMpie) != 0 ? kMie : 0) | kMpie;
  pc = csr_[mepc] & ~1U;
  return_from_handler();
  return Flow::leave;
}

bool Rv32Hart::spins(const Op& op) const {
  const bool is_jalr = (op.word & 0x7F) == 0x67 || (op.word & 0xF07F) == 0x9002;  // Or c.jalr.
  return !is_jalr || op.d != op.a;
}

std::uint32_t Rv32Hart::vector() const { return csr_[mtvec] & ~3U; }

std::optional<std::uint32_t> Rv32Hart::alignment_vector() {
  return vector() != 0 ? std::optional(vector()) : std::nullopt;
}

void Rv32Hart::enter_alignment_handler(const Access& access, std::uint32_t /*vector*/) {
  const CpuConfig& cpu = memory.unit.config();
  const auto value = [&](std::string_view name, std::uint64_t standard) {
    const auto reg = std::ranges::find(cpu.trap.registers, name, &FaultRegister::name);
    return static_cast<std::uint32_t>(
        reg == cpu.trap.registers.end() ? standard : fault_value(cpu, *reg, access));
  };
  take_trap(
      value("mcause", access.direction == Direction::load ? load_misaligned : store_misaligned),
      value("mtval", access.address));
}

/// Not if the trap comes from the vector's own first instruction, which would never end.
bool Rv32Hart::has_own_vector() const { return vector() != 0 && vector() != current().pc; }

Flow Rv32Hart::raise(std::uint32_t cause, std::uint32_t value, std::string_view words) {
  if (!has_own_vector()) return crash(std::string(words));
  enter_handler(words);
  return take_trap(cause, value);
}

Flow Rv32Hart::take_trap(std::uint32_t cause, std::uint32_t value) {
  csr_[mepc] = current().pc;
  csr_[mcause] = cause;
  csr_[mtval] = value;
  csr_[mstatus] = (csr_[mstatus] & kMie) != 0 ? kMpie : 0;
  pc = vector();
  return Flow::leave;
}

}  // namespace bytelane::riscv
