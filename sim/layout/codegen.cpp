#include "sim/layout/codegen.hpp"

#include <algorithm>
#include <utility>

namespace bytelane {
namespace {

bool copes(const CpuConfig& cpu, AccessClass kind) {
  return cpu.rules[kind].action == Action::split || cpu.rules[kind].action == Action::per_lane;
}

/// Visits each scalar in a member, with its bit offset, while any are `left`. False if it has more.
template <typename Visit>
bool for_each_scalar(std::span<const Record> records, const Member& member,
                     std::uint64_t bit_offset, std::size_t& left, const Visit& visit) {
  if (member.element_size == 0 || (member.bit_width && member.name.empty())) return true;
  const std::size_t at_first = left;
  for (std::uint64_t offset = 0; offset < member.size && (offset == 0 || left != at_first);
       offset += member.element_size) {
    const std::uint64_t element = bit_offset + 8 * offset;
    if (member.kind != Member::Kind::record) {
      if (left == 0) return false;
      --left;
      visit(member, element);
      continue;
    }
    for (const Member& inner : records[member.record].members) {
      if (!for_each_scalar(records, inner, element + inner.bit_offset, left, visit)) return false;
    }
  }
  return true;
}

}  // namespace

Abi abi_for(const CompilerConfig& compiler, const CpuConfig& cpu) {
  return compiler.abi.value_or(cpu.byte_order == ByteOrder::big ? Abi::ppc32 : Abi::rv32);
}

Codegen::Codegen(const CpuConfig& cpu, const CompilerConfig& compiler, Abi abi, Reach reach)
    : cpu_(cpu),
      abi_(abi),
      reach_(reach),
      strict_(
          compiler.strict_align.value_or(abi == Abi::rv32 || !copes(cpu, AccessClass::integer))) {}

bool Codegen::add(const Shape& shape, const ShapeField& field, WalkStep like, std::size_t most,
                  std::vector<WalkStep>& steps) const {
  const auto visit = [&](const Member& member, std::uint64_t bit_offset) {
    like.offset = bit_offset / 8;
    if (member.bit_width) {
      add_bit_field({&member, bit_offset}, shape.record->align, like, steps);
    } else {
      add_scalar(member, shape.record->align, like, steps);
    }
  };
  return for_each_scalar(shape.records, *field.member, field.bit_offset, most, visit);
}

void Codegen::add_scalar(const Member& member, unsigned proven, WalkStep step,
                         std::vector<WalkStep>& steps) const {
  const unsigned size = step.size = static_cast<unsigned>(member.element_size);
  const bool is_float = member.kind == Member::Kind::floating;
  unsigned piece = cpu_.word;
  if (is_float || member.kind == Member::Kind::atomic) {
    step.kind = is_float ? AccessClass::floating : AccessClass::atomic;
    piece = kMaxValueBytes;
  } else if (size > cpu_.word && cpu_.wide_class == AccessClass::pair) {
    step.kind = AccessClass::pair;
    piece = 2 * cpu_.word;
  }

  const unsigned align = align_at(step.offset, proven);
  const bool is_plain = reach_ == Reach::cast || step.kind == AccessClass::atomic ||
                        align >= std::min({member.natural_align, size, piece}) ||
                        (!strict_ && copes(cpu_, step.kind));
  if (is_plain) return add_pieces(step, piece, steps);

  // It goes through integer registers. PowerPC GCC loads a float as a strict target would.
  const bool in_pieces =
      abi_ == Abi::ppc32 && is_float && size == 4 && step.direction == Direction::load;
  step.kind = AccessClass::integer;
  add_pieces(step,
             strict_     ? std::min(align, cpu_.word)
             : in_pieces ? align_at(step.offset, cpu_.word)
                         : cpu_.word,
             steps);
}

/// It has no address to cast. Code reads the smallest aligned unit that holds it, or else several.
void Codegen::add_bit_field(const ShapeField& field, unsigned proven, WalkStep step,
                            std::vector<WalkStep>& steps) const {
  const auto size = static_cast<unsigned>(field.size());
  unsigned unit = 1;
  while (unit < std::min(proven, cpu_.word) && blocks_touched(field.offset(), size, unit) > 1)
    unit *= 2;
  step.offset = round_down(field.offset(), unit);
  step.size = unit * blocks_touched(field.offset(), size, unit);
  const Direction direction = std::exchange(step.direction, Direction::load);
  add_pieces(step, unit, steps);
  step.direction = direction;
  if (direction == Direction::store) add_pieces(step, unit, steps);
}

void Codegen::add_pieces(WalkStep whole, unsigned piece, std::vector<WalkStep>& steps) const {
  for (unsigned position = 0; position < whole.size; position += piece) {
    WalkStep& step = steps.emplace_back(whole);
    step.offset += position;
    step.size = std::min(piece, whole.size - position);
    // Each piece but a register's first needs a shift, and in a load an OR too.
    if (position % cpu_.word != 0) step.instructions = step.direction == Direction::load ? 2 : 1;
  }
}

}  // namespace bytelane
