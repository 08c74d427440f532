#pragma once

#include "sim/report/layout/layout_run.hpp"
#include "sim/report/text.hpp"

// The cells that the text and the page share. Each first row heads the columns.

namespace bytelane {

/// A field's letter, offset, size, alignment, declaration and places in an array. A hole has "." as
/// its letter, and ends with its reason.
std::vector<Cells> field_rows(const Shape& shape, const LayoutRun& run);

/// A column for each walk. A row of one cell heads those after it.
std::vector<Cells> cost_rows(const Analysis& analysis);

}  // namespace bytelane
