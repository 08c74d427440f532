#pragma once

#include "bytelane/cpu/isa/instruction_set.hpp"

namespace bytelane::riscv {

const InstructionSet& descriptor();

}  // namespace bytelane::riscv
