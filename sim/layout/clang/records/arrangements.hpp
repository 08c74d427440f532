#pragma once

#include "sim/layout/clang/checks/definitions.hpp"
#include "sim/layout/record.hpp"

namespace bytelane {

/// Has the compiler lay out each listed record with no error packed and reordered, and tell the
/// alignments that attributes ask for.
void add_arrangements(const Header& header, const Definitions& definitions, Layouts& layouts);

}  // namespace bytelane
