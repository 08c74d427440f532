#pragma once

#include "bytelane/memory/memory_config.hpp"

// The built-in DRAMs in clocks, for platforms that read no memory files. A test holds them equal.

namespace bytelane {

/// Micron MT48LC32M8A2-7E.
inline MemoryConfig sdr_133() {
  MemoryConfig memory;
  memory.clock_ns = 7.5;
  memory.dram.banks = 4;
  memory.dram.rows = 8192;
  memory.dram.columns = 1024;
  memory.dram.timing = {.CL = 2,
                        .tRCD = 2,
                        .tRP = 2,
                        .tRAS = 5,
                        .tRC = 8,
                        .tRRD = 2,
                        .tWR = 2,
                        .tRFC = 9,
                        .tMRD = 2,
                        .tREFI = 1041};
  memory.dram.power = {3.3, 90, 20, 30, 110, 110, 200};
  return memory;
}

/// Micron MT41J512M8.
inline MemoryConfig ddr3_1600() {
  MemoryConfig memory;
  memory.clock_ns = 1.25;
  memory.dram.banks = 8;
  memory.dram.rows = 65536;
  memory.dram.columns = 1024;
  memory.dram.timing = {.standard = Standard::ddr3,
                        .CL = 11,
                        .CWL = 8,
                        .burst = 8,
                        .tRCD = 11,
                        .tRP = 11,
                        .tRAS = 28,
                        .tRC = 39,
                        .tRRD = 5,
                        .tFAW = 24,
                        .tWR = 12,
                        .tWTR = 6,
                        .tRTP = 6,
                        .tCCD = 4,
                        .tRFC = 208,
                        .tMRD = 4,
                        .tREFI = 6240};
  memory.dram.power = {1.5, 55, 32, 38, 157, 125, 235};
  return memory;
}

/// Micron MT40A1G8.
inline MemoryConfig ddr4_2400() {
  MemoryConfig memory;
  memory.clock_ns = 5.0 / 6;
  memory.dram.bank_groups = 4;
  memory.dram.banks = 16;
  memory.dram.rows = 65536;
  memory.dram.columns = 1024;
  memory.dram.timing = {.standard = Standard::ddr4,
                        .CL = 17,
                        .CWL = 12,
                        .burst = 8,
                        .tRCD = 17,
                        .tRP = 17,
                        .tRAS = 39,
                        .tRC = 56,
                        .tRRD = 4,
                        .tRRD_L = 6,
                        .tFAW = 26,
                        .tWR = 18,
                        .tWTR = 3,
                        .tWTR_L = 9,
                        .tRTP = 9,
                        .tCCD = 4,
                        .tCCD_L = 6,
                        .tRFC = 420,
                        .tMRD = 8,
                        .tREFI = 9360};
  memory.dram.power = {1.2, 48, 34, 43, 135, 123, 250};
  return memory;
}

}  // namespace bytelane
