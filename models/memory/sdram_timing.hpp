#pragma once

// The public path of SdramTiming.
#include "bytelane/memory/dram/sdram_timing.hpp"  // IWYU pragma: export
