#include "sim/report/layout/side_by_side.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/report/layout/words.hpp"
#include "sim/report/text.hpp"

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

std::string side_by_side(const Studies& studies) {
  Table table('<' + std::string(studies.size(), '>'), "  ");
  std::vector<std::string> row{""};
  for (const Study& study : studies) row.push_back(fmt::format("{} ", name_of(study.abi)));
  table.add(row);

  bool any_differs = false;
  const auto add = [&](const std::string& name, auto cell_of) {
    row = {name};
    for (const Study& study : studies) {
      const bool differs =
          cell_of(study.declared().shape) != cell_of(studies.front().declared().shape);
      row.push_back(fmt::format("{}{}", cell_of(study.declared().shape), differs ? '*' : ' '));
      any_differs = any_differs || differs;
    }
    table.add(row);
  };
  add("size", [](const Shape& shape) { return shape.record->size; });
  add("alignment", [](const Shape& shape) { return shape.record->align; });
  add("padding", [](const Shape& shape) { return shape.padding; });
  table.add_line("offset+size of");
  for (auto study = studies.begin(); study != studies.end(); ++study) {
    for (const ShapeField& field : study->declared().shape.fields) {
      const std::string& name = field.member->name;
      if (std::any_of(studies.begin(), study,
                      [&](const Study& earlier) { return earlier.declared().shape.find(name); }))
        continue;
      add("  " + name, [&](const Shape& shape) { return place_of(shape.find(name)); });
    }
  }
  return paragraph(title_of(studies.front().record()) +
                   (any_differs
                        ? fmt::format(" differs between the ABIs; * marks what is not as for {}",
                                      name_of(studies.front().abi))
                        : " is the same for these ABIs")) +
         table.text();
}

}  // namespace bytelane
