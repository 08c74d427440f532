#include "sim/report/layout/layout_text.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include "sim/report/layout/advice.hpp"
#include "sim/report/layout/byte_map.hpp"
#include "sim/report/layout/side_by_side.hpp"
#include "sim/report/layout/tables.hpp"
#include "sim/report/layout/words.hpp"
#include "sim/report/notes.hpp"
#include "sim/report/table.hpp"
#include "sim/report/text.hpp"

namespace bytelane {
namespace {

constexpr std::uint64_t kLongestRun = 4;

std::string text_of(std::string alignment, const std::vector<Cells>& rows) {
  const std::size_t columns = alignment.size();
  Table table(std::move(alignment), "  ");
  for (const Cells& row : rows)
    row.size() < columns ? table.add_with_long_end(row) : table.add(row);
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
  const std::vector<Cells> rows = cost_rows(study);
  return paragraph(walk_heading(study, bench), "  ") +
         text_of('<' + std::string(rows.front().size() - 1, '>'), rows);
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
    if (studies.size() > 1)
      sections.push_back(paragraph(abi_heading(studies)) +
                         text_of('<' + std::string(studies.size(), '>'), abi_rows(studies)));
    for (const auto& [study, abis] : groups) {
      const Record& record = study->record();
      sections.insert(
          sections.end(),
          {paragraph(fmt::format("{} ({}:{}) for {}: {}", record.title(),
                                 record.file.substr(record.file.rfind('/') + 1), record.line, abis,
                                 summary_of(study->declared().shape))),
           text_of("<>>><<", field_rows(study->declared().shape, bench)), byte_maps(*study, bench),
           cost_table(*study, bench), advice(*study, bench)});
    }
  }
  sections.push_back(paragraph(
      "In a byte map, each row is a bus word; . is padding, and + a byte that fields share."));
  for (const std::string& note : layout_notes(records, bench)) sections.back() += paragraph(note);
  return join_sections(sections);
}

}  // namespace bytelane
