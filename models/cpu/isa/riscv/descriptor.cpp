#include "bytelane/cpu/isa/riscv/descriptor.hpp"

#include <elf.h>

#include <algorithm>

#include "bytelane/cpu/isa/riscv/instructions.hpp"
#include "bytelane/cpu/isa/riscv/rv32_hart.hpp"
#include "bytelane/cpu/isa/riscv/system_calls.hpp"

namespace bytelane::riscv {

namespace {

/// The attributes hold a string such as rv32i2p1_m2p0_zicsr2p0.
std::string missing_feature(std::uint32_t elf_flags, std::string_view attributes) {
  if ((elf_flags & (EF_RISCV_FLOAT_ABI | EF_RISCV_RVE)) != 0) return "the F, D or E extension";
  constexpr auto kKnown = name_list("i", "m", "a", "c", "zicsr", "zifencei", "zicntr", "zmmul",
                                    "zaamo", "zalrsc", "zca");
  const std::size_t start = attributes.find("rv32");
  if (start == std::string_view::npos) return "";
  std::string_view rest = attributes.substr(start + 4);
  rest = rest.substr(0, rest.find('\0'));
  while (!rest.empty()) {
    const std::string_view name =
        rest.substr(0, rest.find_first_not_of("abcdefghijklmnopqrstuvwxyz"));
    if (std::ranges::count(kKnown, name) == 0) return "the extension '" + std::string(name) + "'";
    rest.remove_prefix(std::min(rest.find('_'), rest.size() - 1) + 1);
  }
  return "";
}

}  // namespace

const InstructionSet& descriptor() {
  static const InstructionSet set{.name = "rv32",
                                  .byte_order = Rv32Hart::kByteOrder,
                                  .default_machine = "rv32-trap",
                                  .compiler =
                                      "riscv64-unknown-elf-gcc -O2 -g -march=rv32imac -mabi=ilp32 "
                                      "--specs=picolibc.specs --oslib=semihost --crt0=semihost",
                                  .advice_for_splitting =
                                      "To weigh hardware that splits, build it again with "
                                      "-mno-strict-align -mtune=size and run that on rv32-split.",
                                  .elf_machines = {EM_RISCV, EM_RISCV},
                                  .missing_feature = missing_feature,
                                  .make_hart = make_hart<Rv32Hart>,
                                  .disassemble = disassemble,
                                  .trap_return = {0x73, 0x00, 0x20, 0x30},  // mret
                                  .system_calls = kSystemCalls,
                                  .sigaction_bytes = 16};
  return set;
}

}  // namespace bytelane::riscv
