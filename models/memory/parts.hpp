#pragma once

// The built-in DRAMs in clocks, for platforms that read no memory files. Each stands at the end of
// its standard's file, and a test holds it equal to its memory file.

#include "bytelane/memory/dram/standards/all.hpp"  // IWYU pragma: export
