#pragma once

#include "bytelane/cpu/cpu_config.hpp"

namespace bytelane {

/// What one of the machine's fault registers holds after `access` raised the interrupt.
std::uint64_t fault_value(const CpuConfig& cpu, const FaultRegister& reg, const Access& access);

/// The access's own instruction. Failing that, a likely one if the machine has an encoding for it,
/// and else 0.
std::uint32_t instruction_behind(const CpuConfig& cpu, const Access& access);

}  // namespace bytelane
