#pragma once

#include "sim/report/layout/layout_run.hpp"

// What the text and the page say of a record in the same words.

namespace bytelane {

/// A record in brief, as in "12 bytes, aligned to 4, with 6 of padding".
std::string summary_of(const Shape& shape);
/// A member as C declares it, as in "unsigned int flags : 3".
std::string declaration_of(const Member& member);
/// An offset is written "3", or "3:5" for bit 5 of byte 3.
std::string offset_text(std::uint64_t bit_offset, bool in_bits);
std::string size_text(std::uint64_t bits, bool in_bits);
std::string_view label_of(Arrangement arrangement);

/// The heading of the cost table, which names the array and the ABI.
std::string walk_heading(const Analysis& analysis, const LayoutRun& run);

}  // namespace bytelane
