#pragma once

#include "sim/layout/clang/definitions.hpp"

namespace bytelane {

/// Has the compiler lay out each sound listed record packed and reordered, and tell the alignments
/// that attributes ask for.
void add_arrangements(const Header& header, const Definitions& definitions, Layouts& layouts);

}  // namespace bytelane
