#pragma once

#include "sim/layout/study.hpp"

// What the text and the page say of a record in the same words.

namespace bytelane {

/// "struct packet".
std::string title_of(const Record& record);
/// "12 bytes, aligned to 4, with 6 of padding".
std::string summary_of(const Shape& shape);
/// "unsigned int flags : 3".
std::string declaration_of(const Member& member);
/// "3", or "3:5" for bit 5 of byte 3.
std::string offset_text(std::uint64_t bit_offset, bool in_bits);
std::string size_text(std::uint64_t bits, bool in_bits);
std::string_view label_of(Arrangement arrangement);

/// One of a study's walks that differs from the others.
struct CostColumn {
  std::string layout;
  std::string reach;
  std::uint64_t bytes = 0;
  const WalkCost* cost = nullptr;
};
std::vector<CostColumn> cost_columns(const Study& study);
/// "Reading each field of 100 of them at base 0, on textbook (...)".
std::string walk_heading(const Study& study, const Bench& bench);

/// What to make of it all, the most useful first.
std::vector<std::string> advice_on(const Study& study, const Bench& bench);
/// What holds for the whole report.
std::vector<std::string> layout_notes(std::span<const Studies> records, const Bench& bench);

}  // namespace bytelane
