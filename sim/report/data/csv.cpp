#include "sim/report/data/csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "sim/report/figures/figures.hpp"
#include "sim/report/text/caveats.hpp"

namespace bytelane {
namespace {

std::vector<Figure> row_of(const Run& run) {
  std::vector<Figure> row;
  if (run.axes.input) row.push_back({"input", run.scenario->name});
  for (const Setting& setting : run.varied) row.push_back({setting.key, setting.text()});
  for (Figure& figure : figures_of(run)) row.push_back(std::move(figure));
  return row;
}

std::string note_kinds(const Run& run) {
  std::vector<std::string> kinds;
  for (const Caveat& caveat : caveats_of(run)) {
    if (std::ranges::count(kinds, caveat.note.kind) == 0) kinds.push_back(caveat.note.kind);
  }
  return fmt::to_string(fmt::join(kinds, " "));
}

}  // namespace

std::string csv_text(const std::string& text) {
  // A spreadsheet would run such a cell as a formula.
  std::string safe = (text.find_first_of("=+-@\t\r") == 0 ? "'" : "") + text;
  if (safe.find_first_of(",;\"\r\n") == std::string::npos) return safe;
  std::string quoted = "\"";
  for (const char letter : safe) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

std::string runs_csv(std::span<const Run> runs, std::span<const Run> all) {
  // Programs, walks and memory maps have figures of their own, so any run may add columns.
  std::unordered_map<std::string, std::size_t> column_of;
  std::vector<std::string> cells;
  for (const Run& run : all) {
    for (const Figure& figure : row_of(run)) {
      if (column_of.try_emplace(figure.name, cells.size()).second)
        cells.push_back(csv_text(figure.name));
    }
  }
  std::string csv = fmt::format("{},notes\n", fmt::join(cells, ","));
  for (const Run& run : runs) {
    std::ranges::fill(cells, "");
    for (const Figure& figure : row_of(run)) {
      const auto* text = std::get_if<std::string>(&figure.value);
      cells[column_of.at(figure.name)] = text != nullptr ? csv_text(*text) : figure.text();
    }
    csv += fmt::format("{},{}\n", fmt::join(cells, ","), note_kinds(run));
  }
  return csv;
}

}  // namespace bytelane
