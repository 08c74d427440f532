#include "sim/report/layout/layout_text.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include "sim/report/layout/byte_map.hpp"
#include "sim/report/layout/side_by_side.hpp"
#include "sim/report/layout/words.hpp"
#include "sim/report/notes.hpp"
#include "sim/report/text.hpp"

namespace bytelane {
namespace {

constexpr std::uint64_t kLongestRun = 4;

std::string field_table(const Shape& shape, const Bench& bench) {
  const unsigned lanes = bench.setup->bus.lanes;
  Table table("<>>><<", "  ");
  table.add({"", "offset", "size", "align", "field", fmt::format("in an array, modulo {}", lanes)});
  auto hole = shape.holes.begin();
  const auto add_holes_before = [&](std::uint64_t bit_offset) {
    for (; hole != shape.holes.end() && hole->bit_offset < bit_offset; ++hole) {
      const bool in_bits = (hole->bit_offset | hole->bits) % 8 != 0;
      const bool is_tail =
          hole->bit_offset + hole->bits == 8 * shape.record->size && shape.tail_padding != 0;
      table.add_with_long_end({".", offset_text(hole->bit_offset, in_bits),
                               size_text(hole->bits, in_bits), "",
                               (is_tail ? "tail padding: " : "hole: ") + hole->reason});
    }
  };
  for (int number = 0; const ShapeField& field : shape.fields) {
    add_holes_before(field.bit_offset);
    const bool in_bits = field.member->bit_width.has_value();
    table.add(
        {std::string(1, letter_of(number++)), offset_text(field.bit_offset, in_bits),
         size_text(field.bits(), in_bits), std::to_string(field.align),
         declaration_of(*field.member),
         fmt::to_string(fmt::join(
             offsets_in_array(bench.base + field.offset(), shape.record->size, lanes), " "))});
  }
  add_holes_before(UINT64_MAX);
  return table.text();
}

std::vector<std::string> map_lines(const Shape& shape, const Shape& declared, const Bench& bench) {
  const unsigned lanes = bench.setup->bus.lanes;
  const std::size_t digits = std::to_string(bench.base + shape.record->size).size();
  std::vector<std::string> lines;
  for (const MapRow& row : byte_map(shape, declared, bench.base, lanes)) {
    std::string bytes;
    for (const int owner : row.owners) {
      bytes += {' ', owner >= 0                  ? letter_of(owner)
                     : owner == MapRow::kPadding ? '.'
                     : owner == MapRow::kShared  ? '+'
                                                 : ' '};
    }
    if (!row.crossing.empty()) bytes += fmt::format("  {} crosses", letter_of(row.crossing.back()));
    if (row.words > kLongestRun) bytes += fmt::format("  x {}", row.words);
    for (std::uint64_t i = 0; i < (row.words > kLongestRun ? 1 : row.words); ++i) {
      lines.push_back(fmt::format("{:{}} {}", row.address + i * lanes, digits, bytes));
    }
  }
  return lines;
}

std::string byte_maps(const Study& study, const Bench& bench) {
  std::vector<std::vector<std::string>> columns;
  std::size_t height = 0;
  for (const Arrangement arrangement : all_of<Arrangement>()) {
    if (!study.arranged[arrangement]) continue;
    const Shape& shape = study.arranged[arrangement]->shape;
    std::vector<std::string>& lines =
        columns.emplace_back(map_lines(shape, study.declared().shape, bench));
    lines.insert(lines.begin(), fmt::format("{}: {}  ", label_of(arrangement),
                                            counted(shape.record->size, "byte")));
    height = std::max(height, lines.size());
  }
  Table table(std::string(columns.size(), '<'), "  ");
  for (std::size_t i = 0; i < height; ++i) {
    std::vector<std::string> row;
    row.reserve(columns.size());
    for (std::vector<std::string>& lines : columns)
      row.push_back(i < lines.size() ? std::move(lines[i]) : "");
    table.add(std::move(row));
  }
  return table.text();
}

std::string cost_table(const Study& study, const Bench& bench) {
  const std::vector<CostColumn> columns = cost_columns(study);
  Table table('<' + std::string(columns.size(), '>'), "  ");
  const auto add = [&](std::string name, auto cell_of) {
    std::vector<std::string> row{std::move(name)};
    for (const CostColumn& column : columns) row.push_back(fmt::to_string(cell_of(column)));
    table.add(std::move(row));
  };
  const auto cycles = [](const WalkTotals& totals) {
    return totals.stopped          ? "fault"
           : totals.corrupted != 0 ? "wrong data"
                                   : std::to_string(totals.cycles);
  };
  add("", [](const CostColumn& c) { return c.layout; });
  add("", [](const CostColumn& c) { return c.reach; });
  add("bytes", [](const CostColumn& c) { return c.bytes; });
  add("transactions", [](const CostColumn& c) { return c.cost->total.transactions; });
  add("traps", [](const CostColumn& c) { return c.cost->total.traps; });
  add("cycles", [&](const CostColumn& c) { return cycles(c.cost->total); });
  table.add_line("transactions/traps/cycles of");
  const std::vector<ShapeField>& fields = study.declared().shape.fields;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    add("  " + fields[i].member->name, [&](const CostColumn& c) {
      const WalkTotals& own = c.cost->by_field[i];
      return own.accesses == 0 ? "-"
             : !own.sound()    ? cycles(own)
                               : fmt::format("{}/{}/{}", own.transactions, own.traps, own.cycles);
    });
  }
  return paragraph(walk_heading(study, bench), "  ") + table.text();
}

std::string advice(const Study& study, const Bench& bench) {
  std::string text;
  for (const std::string& sentence : advice_on(study, bench)) text += paragraph(sentence, "  ");
  if (!study.record().reordered_source.empty()) text += '\n';
  std::istringstream source(study.record().reordered_source);
  for (std::string line; std::getline(source, line);) {
    std::ranges::replace(line, '\t', ' ');
    text += "    " + printable(line) + '\n';
  }
  return text;
}

}  // namespace

std::string layout_text(std::span<const Studies> records, const Bench& bench) {
  std::vector<std::string> sections;
  for (const Studies& studies : records) {
    const std::vector<AbiGroup> groups = group_by_layout(studies);
    if (studies.size() > 1) sections.push_back(side_by_side(studies));
    for (const auto& [study, abis] : groups) {
      const Record& record = study->record();
      sections.insert(
          sections.end(),
          {paragraph(fmt::format("{} ({}:{}) for {}: {}", title_of(record),
                                 record.file.substr(record.file.rfind('/') + 1), record.line, abis,
                                 summary_of(study->declared().shape))),
           field_table(study->declared().shape, bench), byte_maps(*study, bench),
           cost_table(*study, bench), advice(*study, bench)});
    }
  }
  sections.push_back(paragraph(
      "In a byte map, each row is a bus word; . is padding, and + a byte that fields share."));
  for (const std::string& note : layout_notes(records, bench)) sections.back() += paragraph(note);
  return join_sections(sections);
}

}  // namespace bytelane
