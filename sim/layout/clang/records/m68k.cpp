#include "sim/layout/clang/records/m68k.hpp"

#include <algorithm>
#include <limits>

#include "sim/layout/clang/parse/arguments.hpp"

namespace bytelane {
namespace {

constexpr unsigned kScalarAlign = 2;
constexpr unsigned kLongDoubleBytes = 12;
constexpr unsigned kNoPack = std::numeric_limits<unsigned>::max();

constexpr std::uint64_t aligned_up(std::uint64_t value, std::uint64_t unit) {
  return (value + unit - 1) / unit * unit;
}

std::uint64_t end_bit(const Member& member) {
  return member.bit_offset + (member.bit_width ? *member.bit_width : 8 * member.size);
}

/// What the attributes of a record or a member ask for.
struct Attributes {
  unsigned align = 1;
  bool packed = false;

  /// A member's alignment under #pragma pack(`pack`).
  [[nodiscard]] unsigned applied_to(const Member& member, unsigned pack) const {
    return std::min(pack, std::max(align, packed ? 1 : member.natural_align));
  }
};

class M68kRecord {
 public:
  M68kRecord(const Record& by_clang, CXCursor definition, std::span<const Record> records)
      : by_clang_(by_clang), corrected_(by_clang), own_(attributes_on(definition)) {
    for (std::size_t i = 0; const CXCursor field : fields_of(definition)) {
      attributes_.push_back(attributes_on(field));
      attributes_.back().packed |= own_.packed;
      correct_type(corrected_.members[i++], clang_getCursorType(field), records);
    }
  }

  [[nodiscard]] bool has_unknown_alignment() const { return has_unknown_alignment_; }

  /// Whether clang's figures are those that it gives under #pragma pack(`pack`).
  [[nodiscard]] bool clang_used(unsigned pack) const {
    unsigned align = own_.align;
    std::uint64_t end = 0;
    for (std::size_t i = 0; const Member& member : by_clang_.members) {
      const Attributes& attributes = attributes_[i++];
      if (!member.bit_width) {
        const unsigned own = attributes.applied_to(member, pack);
        if (member.bit_offset != aligned_up(end, 8ULL * own)) return false;
        align = std::max(align, own);
      } else if (!member.name.empty()) {
        align = std::max(align, std::min(pack, member.natural_align));
      }
      if (!by_clang_.is_union()) end = end_bit(member);
    }
    return align == by_clang_.align;
  }

  [[nodiscard]] Record by_gcc(unsigned pack) const {
    Record record = corrected_;
    record.align = own_.align;
    std::uint64_t end = 0;
    for (std::size_t i = 0; Member & member : record.members) {
      const std::uint64_t start = record.is_union() ? 0 : end;
      const Attributes& attributes = attributes_[i++];
      const unsigned align = member.bit_width
                                 ? bit_field_align(*member.bit_width, start, attributes, pack)
                                 : attributes.applied_to(member, pack);
      member.bit_offset = member.bit_width && align == 1 ? start : aligned_up(start, 8ULL * align);
      record.align = std::max(record.align, align);
      end = std::max(end, end_bit(member));
    }
    // An empty record of C++ keeps its byte.
    if (end != 0) record.size = aligned_up(end, 8ULL * record.align) / 8;
    return record;
  }

 private:
  /// A bit-field's type does not matter. One that is a whole, aligned integer counts as that.
  static unsigned bit_field_align(unsigned width, std::uint64_t start, const Attributes& attributes,
                                  unsigned pack) {
    if (width == 0) return kScalarAlign;
    const bool is_integer = (width == 16 || width == 32 || width == 64) && start % 16 == 0;
    return is_integer && !attributes.packed ? std::min(pack, kScalarAlign) : 1;
  }

  Attributes attributes_on(CXCursor declaration) {
    const std::optional<unsigned> align = requested_alignment(declaration);
    has_unknown_alignment_ |= !align;
    return {align.value_or(1), has_attribute(declaration, CXCursor_PackedAttr)};
  }

  void correct_type(Member& member, CXType type, std::span<const Record> records) {
    const std::uint64_t length = member.size / std::max<std::uint64_t>(member.element_size, 1);
    member.natural_align = member.bit_width ? 1 : std::min(member.natural_align, kScalarAlign);
    if (member.kind == Member::Kind::record) {
      member.element_size = records[member.record].size;
      member.natural_align = records[member.record].align;
    }
    if (is_long_double(type)) member.element_size = kLongDoubleBytes;
    member.size = length * member.element_size;

    const std::vector<CXCursor> typedefs = typedefs_of(type);
    const auto aligned = std::ranges::find_if(typedefs, has_aligned_attribute);
    if (aligned != typedefs.end()) member.natural_align = attributes_on(*aligned).align;
  }

  const Record& by_clang_;
  Record corrected_;
  bool has_unknown_alignment_ = false;
  Attributes own_;
  std::vector<Attributes> attributes_;
};

bool is_same_layout(const Record& a, const Record& b) {
  return a.size == b.size && a.align == b.align &&
         std::ranges::equal(a.members, b.members, {}, &Member::bit_offset, &Member::bit_offset);
}

}  // namespace

void lay_out_for_m68k(Record& record, CXCursor definition, const Header& header,
                      std::span<const Record> records) {
  const M68kRecord m68k(record, definition, records);
  // libclang does not give a pragma's number, so each that explains clang's figures is tried.
  std::vector<Record> layouts;
  if (is_under_pragma_pack(definition)) {
    for (unsigned pack = 1; pack <= kLoosestPack; pack *= 2) {
      if (m68k.clang_used(pack)) layouts.push_back(m68k.by_gcc(pack));
    }
  } else if (m68k.clang_used(default_pack(header))) {
    layouts.push_back(m68k.by_gcc(header.pack == 0 ? kNoPack : header.pack));
  }

  const auto is_as_first = [&](const Record& other) { return is_same_layout(other, layouts[0]); };
  if (m68k.has_unknown_alignment()) {
    record.error = "clang does not know GCC's rules for m68k, and an alignment in it is no number";
  } else if (layouts.empty() || !std::ranges::all_of(layouts, is_as_first)) {
    record.error = "clang does not know GCC's rules for m68k, and does not tell how it is packed";
  } else {
    record = std::move(layouts.front());
  }
}

}  // namespace bytelane
