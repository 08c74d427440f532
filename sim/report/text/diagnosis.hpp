#pragma once

#include "sim/report/run.hpp"

namespace bytelane {

// The plain words for what happened to an access, and why.

/// "load of 4 bytes at 0x1".
std::string describe(const Access& access);

/// Says which rule or policy decided what was done with the access, and what followed.
std::string cause_of(const Run& run, const Access& access, const Verdict& verdict);

/// Whether the run's fault was on this access.
bool stopped_by(const Run& run, const Access& access);

/// "went to 0x0 instead: it read 0x00332211 where 0x44332211 was meant".
std::string wrong_data_effect(const Incident& incident);

/// A table of the vector and the fault registers, each with its meaning. It is empty if the access
/// raised no interrupt.
std::string interrupt_report(const CpuConfig& cpu, const Access& access, const Verdict& verdict);

/// Formats a value in hex, with two digits for each byte of `size`.
std::string hex_value(std::uint64_t value, unsigned size);

}  // namespace bytelane
