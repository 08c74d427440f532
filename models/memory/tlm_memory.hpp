#pragma once

// The public path of TlmMemory.
#include "bytelane/tlm/tlm_memory.hpp"  // IWYU pragma: export
