#pragma once

#include "sim/layout/clang/parse/cursors.hpp"
#include "sim/layout/record.hpp"

namespace bytelane {

/// Names what clang lays out in a record otherwise than the ABI's own compiler, or is empty.
std::string compiler_difference(CXCursor record, const Header& header);

}  // namespace bytelane
