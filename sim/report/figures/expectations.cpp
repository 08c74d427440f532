#include "sim/report/figures/expectations.hpp"

#include <algorithm>
#include <cmath>

#include "bytelane/cpu/lsu/fault_registers.hpp"
#include "sim/report/figures/figures.hpp"

namespace bytelane {
namespace {

/// The run's figures, and the registers of its fault or else of its first trap.
std::vector<Figure> checkable(const Run& run) {
  std::vector<Figure> figures = figures_of(run);
  const std::optional<Incident>& interrupt =
      run.result.fault ? run.result.fault : run.result.first_trap;
  for (const FaultRegister& reg : run.setup().cpu.trap.registers) {
    Figure& figure = figures.emplace_back(Figure{reg.name, {}});
    if (interrupt)
      figure.value = fmt::format("{:#x}", fault_value(run.setup().cpu, reg, interrupt->access));
  }
  return figures;
}

/// A fraction need match only as far as the expectation has decimals, but at least two.
bool matches(const Setting& expected, const Figure& figure) {
  if (const auto* real = std::get_if<double>(&figure.value)) {
    const std::size_t point = expected.text().find('.');
    const std::size_t digits = point == std::string::npos ? 0 : expected.text().size() - point - 1;
    return std::abs(*real - expected.real(0, 1e18)) <=
           0.5 * std::pow(10.0, -std::max(2.0, static_cast<double>(digits)));
  }
  if (const auto* count = std::get_if<std::int64_t>(&figure.value);
      count != nullptr && *count >= 0) {
    return expected.number() == static_cast<std::uint64_t>(*count);
  }
  if (figure.text().starts_with("0x"))
    return figure.text() == fmt::format("{:#x}", expected.number());
  return lower_case(expected.text()) == lower_case(figure.text());
}

}  // namespace

void check_expectation_keys(const Run& run) {
  if (std::ranges::all_of(run.scenario->expectations.items, &Settings::empty)) return;

  const std::vector<Figure> figures = checkable(run);
  std::vector<std::string_view> known;
  known.reserve(figures.size());
  for (const Figure& figure : figures) known.emplace_back(figure.name);
  for (const Settings& expectations : run.scenario->expectations.items) {
    for (const Setting& expected : expectations) {
      if (const auto figure = std::ranges::find(figures, expected.key, &Figure::name);
          figure != figures.end()) {
        matches(expected, *figure);  // Refuses a value of the wrong form.
        continue;
      }
      fail("{}: unknown key {} under [expect]; {}", expected.place(), quote(expected.key),
           suggest(expected.key, known,
                   "use a key of the JSON report, such as cycles or dram.reads"));
    }
  }
}

std::vector<std::string> missed_expectations(const Run& run) {
  if (!run.as_written || run.result.status == Status::error) return {};
  const std::vector<Figure> figures = checkable(run);
  std::vector<std::string> missed;
  for (const Setting& expected : run.scenario->expectations[run.spec.policy]) {
    const Figure& figure = *std::ranges::find(figures, expected.key, &Figure::name);
    if (matches(expected, figure)) continue;
    const bool is_hex = figure.text().starts_with("0x");
    missed.push_back(
        fmt::format("{}: expected {} = {} under {}, but got {}", expected.place(), expected.key,
                    is_hex ? fmt::format("{:#x}", expected.number()) : printable(expected.text()),
                    name_of(run.spec.policy), figure.text().empty() ? "none" : figure.text()));
  }
  return missed;
}

}  // namespace bytelane
