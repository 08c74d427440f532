#pragma once

#include <span>

#include "sim/layout/clang/parse/cursors.hpp"
#include "sim/layout/record.hpp"

namespace bytelane {

/// Clang gives m68k the alignments of other 32-bit targets, where GCC aligns no scalar to more than
/// 2. This lays out `record`, which holds clang's figures, anew by GCC's rules, or sets its error.
/// `records` has the records inside it, already corrected.
void lay_out_for_m68k(Record& record, CXCursor definition, const Header& header,
                      std::span<const Record> records);

}  // namespace bytelane
