#pragma once

#include "bytelane/cpu/isa/instruction_set.hpp"

namespace bytelane::ppc {

/// PowerPC's loads and stores, and DSISR as their syndrome.
const AccessEncoding& access_encoding();

}  // namespace bytelane::ppc
