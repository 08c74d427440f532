#pragma once

#include "sim/layout/clang/cursors.hpp"
#include "sim/layout/record.hpp"

namespace bytelane {

/// What a record has that clang lays out otherwise than the ABI's own compiler. Empty if nothing.
std::string compiler_difference(CXCursor record, const Header& header);

}  // namespace bytelane
