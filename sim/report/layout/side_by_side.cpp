#include "sim/report/layout/side_by_side.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/report/layout/words.hpp"

namespace bytelane {
namespace {

std::string place_of(const ShapeField* field) {
  if (field == nullptr) return "-";
  const bool in_bits = field->member->bit_width.has_value();
  return fmt::format("{}+{}", offset_text(field->bit_offset, in_bits),
                     in_bits ? field->bits() : field->size());
}

std::string fingerprint(const Study& study) {
  std::string text = summary_of(study.declared().shape) + study.record().reordered_source;
  for (const ShapeField& field : study.declared().shape.fields)
    text += fmt::format(" {} {} {}", field.member->name, place_of(&field), field.align);
  for (const Cells& row : cost_rows(study)) text += fmt::to_string(fmt::join(row, " "));
  return text;
}

}  // namespace

std::vector<AbiGroup> group_by_layout(const Studies& studies) {
  std::vector<AbiGroup> groups;
  std::vector<std::string> fingerprints;
  for (const Study& study : studies) {
    const std::string own = studies.size() == 1 ? "" : fingerprint(study);
    const std::size_t same = std::ranges::find(fingerprints, own) - fingerprints.begin();
    if (same < groups.size()) {
      groups[same].abis += fmt::format(", {}", name_of(study.abi));
    } else {
      groups.push_back({&study, std::string(name_of(study.abi))});
      fingerprints.push_back(own);
    }
  }
  return groups;
}

std::vector<Cells> abi_rows(const Studies& studies) {
  std::vector<Cells> rows;
  std::vector<std::string> row{""};
  for (const Study& study : studies) row.push_back(fmt::format("{} ", name_of(study.abi)));
  rows.push_back(row);

  const auto add = [&](const std::string& name, auto cell_of) {
    row = {name};
    for (const Study& study : studies) {
      const bool differs =
          cell_of(study.declared().shape) != cell_of(studies.front().declared().shape);
      row.push_back(fmt::format("{}{}", cell_of(study.declared().shape), differs ? '*' : ' '));
    }
    rows.push_back(row);
  };
  add("size", [](const Shape& shape) { return shape.record->size; });
  add("alignment", [](const Shape& shape) { return shape.record->align; });
  add("padding", [](const Shape& shape) { return shape.padding; });
  rows.push_back({"offset+size of"});
  for (auto study = studies.begin(); study != studies.end(); ++study) {
    for (const ShapeField& field : study->declared().shape.fields) {
      const std::string& name = field.member->name;
      if (std::any_of(studies.begin(), study,
                      [&](const Study& earlier) { return earlier.declared().shape.find(name); }))
        continue;
      add("  " + name, [&](const Shape& shape) { return place_of(shape.find(name)); });
    }
  }
  return rows;
}

std::string abi_heading(const Studies& studies) {
  const auto is_marked = [](const Cells& row) {
    return std::ranges::any_of(row, [](const std::string& cell) { return cell.ends_with('*'); });
  };
  const std::string title = studies.front().record().title();
  if (std::ranges::none_of(abi_rows(studies), is_marked))
    return title + " is the same for these ABIs";
  return fmt::format("{} differs between the ABIs; * marks what is not as for {}", title,
                     name_of(studies.front().abi));
}

}  // namespace bytelane
