#include "sim/layout/shape.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace bytelane {
namespace {

/// Why a member starts where it does, and not earlier.
std::string why_at(const Member& member, unsigned align, const Member* before) {
  if (member.bit_width == 0U) return "a zero-width bit-field closes the unit";
  if (!member.bit_width) {
    const std::string name = member.name.empty() ? "the anonymous member" : member.name;
    if (align > 1) return fmt::format("{} must be at a multiple of {}", name, align);
    return name + (member.bit_offset % 8 == 0 && before != nullptr && before->size > 1
                       ? " starts after the bit-fields' unit"
                       : " starts on a byte");
  }
  return fmt::format("{} starts a new {}-byte unit",
                     member.name.empty() ? "a bit-field" : member.name, member.size);
}

/// The bit offsets at which holes can end, each with the reason for such a hole.
using Reasons = std::map<std::uint64_t, std::string>;

void flatten(Shape& shape, const Record& record, std::uint64_t start, Reasons& reasons) {
  const Member* before = nullptr;
  std::uint64_t end = 0;
  for (const Member& member : record.members) {
    const unsigned most =
        member.packed && !member.has_own_align ? 1 : std::min(member.natural_align, record.align);
    const unsigned align = member.bit_width ? most : align_at(member.bit_offset / 8, most);
    const ShapeField field{&member, start + member.bit_offset, align};
    if (member.bit_offset > end)
      reasons.try_emplace(field.bit_offset, why_at(member, align, before));
    if (!member.name.empty()) {
      shape.fields.push_back(field);
    } else if (member.bit_width) {
      if (field.bits() != 0)
        reasons.try_emplace(field.bit_offset + field.bits(), "an unnamed bit-field");
    } else if (member.kind == Member::Kind::record) {
      flatten(shape, shape.records[member.record], field.bit_offset, reasons);
    }
    before = &member;
    end = std::max(end, member.bit_offset + field.bits());
  }
  const std::string whose = &record == shape.record ? "the size" : "the anonymous member's size";
  reasons.try_emplace(start + 8 * record.size,
                      record.members.empty() ? "an empty record still takes room"
                      : record.align == 1
                          ? whose + " is whole units of the bit-fields"
                          : fmt::format("{} must be a multiple of {}", whose, record.align));
}

}  // namespace

Shape::Shape(std::span<const Record> all_records, RecordIndex index)
    : records(all_records), record(&records[index]) {
  Reasons reasons;
  flatten(*this, *record, 0, reasons);

  std::uint64_t end = 0;
  const auto add_holes_up_to = [&](std::uint64_t next) {
    if (next > end) padding += next / 8 - std::min(next / 8, (end + 7) / 8);
    while (end < next) {
      const auto& [until, reason] = *reasons.upper_bound(end);
      holes.push_back({end, std::min(until, next) - end, reason});
      end = std::min(until, next);
    }
  };
  std::vector<ShapeField> by_offset = fields;
  std::ranges::stable_sort(by_offset, {}, &ShapeField::bit_offset);
  for (const ShapeField& field : by_offset) {
    add_holes_up_to(field.bit_offset);
    end = std::max(end, field.bit_offset + field.bits());
  }
  tail_padding = record->size - std::min(record->size, (end + 7) / 8);
  add_holes_up_to(8 * record->size);
}

const ShapeField* Shape::find(std::string_view name) const {
  const auto found = std::ranges::find(
      fields, name, [](const ShapeField& field) -> std::string_view { return field.member->name; });
  return found == fields.end() ? nullptr : &*found;
}

std::vector<unsigned> offsets_in_array(std::uint64_t first, std::uint64_t stride, unsigned word) {
  std::vector<unsigned> offsets;
  const unsigned step = align_at(stride, word);
  for (unsigned offset = first % step; offset < word; offset += step) offsets.push_back(offset);
  return offsets;
}

}  // namespace bytelane
