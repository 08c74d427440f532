#include <algorithm>
#include <bit>
#include <cmath>

#include "bytelane/cpu/isa/ppc/rows.hpp"

namespace bytelane::ppc {
namespace {

constexpr u64 kQuiet = u64{1} << 51;
constexpr u64 kDefaultNan = 0x7FF8000000000000;
constexpr u64 kBelowSingle = (u64{1} << 29) - 1;

double fa(const S& s) { return s.hart.f[s.op.a]; }
double fb(const S& s) { return s.hart.f[s.op.b]; }
double fc(const S& s) { return s.hart.f[s.field(21, 25)]; }
bool is_single(const S& s) { return s.field(0, 5) == 59; }

/// With the Rc bit, CR1 gets the exception summary.
void float_record(const S& s) {
  if (s.bit(31)) [[unlikely]]
    s.hart.cr[1] = s.hart.fpscr.get() >> 28;
}

void move(const S& s, double value) {
  s.hart.f[s.op.d] = value;
  float_record(s);
}

void flag_signalling(const S& s, std::initializer_list<double> operands) {
  for (const double operand : operands) {
    if (std::isnan(operand) && (std::bit_cast<u64>(operand) & kQuiet) == 0)
      s.hart.fpscr.raise(Fpscr::vxsnan);
  }
}

/// Why an operation on numbers gave a NaN, by its extended opcode.
Fpscr::Invalid invalid_cause(const S& s) {
  const u32 operation = s.field(26, 30);
  if (operation == 18) return std::isinf(fa(s)) ? Fpscr::vxidi : Fpscr::vxzdz;
  if (operation == 22 || operation == 26) return Fpscr::vxsqrt;
  const bool multiplies = operation >= 25;
  return multiplies && (fa(s) == 0 || fc(s) == 0) ? Fpscr::vximz : Fpscr::vxisi;
}

/// A NaN result is the first NaN operand, made quiet, or else the default one, which is positive.
void float_arithmetic(const S& s, double value, std::initializer_list<double> operands, bool single,
                      bool negate = false) {
  if (std::isnan(value)) [[unlikely]] {
    const auto* nan =
        std::ranges::find_if(operands, [](double operand) { return std::isnan(operand); });
    flag_signalling(s, operands);
    if (nan == operands.end()) s.hart.fpscr.raise(invalid_cause(s));
    const u64 bits = nan == operands.end() ? kDefaultNan : std::bit_cast<u64>(*nan) | kQuiet;
    return move(s, std::bit_cast<double>(single ? bits & ~kBelowSingle : bits));
  }
  const double rounded = single ? static_cast<float>(value) : value;
  move(s, negate ? -rounded : rounded);
}

bool fits_single(double value) {
  return (std::bit_cast<u64>(value) & kBelowSingle) == 0 && static_cast<float>(value) == value;
}

/// A sum rounded to double and then to single could be off by one bit, so singles get fmaf.
void multiply_add(const S& s, double addend, bool negate) {
  const bool singles =
      is_single(s) && fits_single(fa(s)) && fits_single(fc(s)) && fits_single(addend);
  const double sum = singles ? std::fmaf(static_cast<float>(fa(s)), static_cast<float>(fc(s)),
                                         static_cast<float>(addend))
                             : std::fma(fa(s), fc(s), addend);
  float_arithmetic(s, sum, {fa(s), fb(s), fc(s)}, is_single(s), negate);
}

/// The manual leaves the upper word open. Here it is the sign.
void to_integer(const S& s, double rounded) {
  const i64 value = std::isnan(rounded)
                        ? INT32_MIN
                        : static_cast<i64>(std::clamp<double>(rounded, INT32_MIN, INT32_MAX));
  flag_signalling(s, {fb(s)});
  if (static_cast<double>(value) != rounded) s.hart.fpscr.raise(Fpscr::vxcvi);
  move(s, std::bit_cast<double>(value));
}

void float_compare(const S& s, Fpscr::Invalid if_unordered) {
  s.crd() = std::isunordered(fa(s), fb(s)) ? PpcHart::kSo
            : fa(s) < fb(s)                ? PpcHart::kLt
            : fa(s) > fb(s)                ? PpcHart::kGt
                                           : PpcHart::kEq;
  s.hart.fpscr.set_condition(s.crd());
  if (s.crd() != PpcHart::kSo) return;
  flag_signalling(s, {fa(s), fb(s)});
  s.hart.fpscr.raise(if_unordered);
}

void change_fpscr(const S& s, u32 value, u32 mask) {
  s.hart.fpscr.set(merge_bytes(s.hart.fpscr.get(), value, mask));
  float_record(s);
}

u32 field_mask(unsigned field) { return 0xF0000000 >> 4 * field; }

u32 named_fields(const S& s) {
  u32 mask = 0;
  for (unsigned field = 0; field < 8; ++field) mask |= s.bit(7 + field) ? field_mask(field) : 0;
  return mask;
}

/// Copying a field clears its exception bits.
void move_fpscr_to_cr(const S& s) {
  constexpr u32 kExceptionBits = 0x9FF80700;
  s.crd() = s.hart.fpscr.get() >> (28 - s.op.a / 4 * 4) & 15;
  change_fpscr(s, 0, field_mask(s.op.a / 4) & kExceptionBits);
}

}  // namespace

std::vector<Row> float_rows() {
  // clang-format off
  std::vector<Row> rows{
    row("fcmpu",  x_form(0, 63),   [](S& s) { float_compare(s, Fpscr::none); }),
    row("fcmpo",  x_form(32, 63),  [](S& s) { float_compare(s, Fpscr::vxvc); }),
    row("frsp",   x_form(12, 63),  [](S& s) { float_arithmetic(s, fb(s), {fb(s)}, true); }),
    row("fctiw",  x_form(14, 63),  [](S& s) { to_integer(s, std::nearbyint(fb(s))); }),
    row("fctiwz", x_form(15, 63),  [](S& s) { to_integer(s, std::trunc(fb(s))); }),
    row("fmr",    x_form(72, 63),  [](S& s) { move(s, fb(s)); }),
    row("fneg",   x_form(40, 63),  [](S& s) { move(s, -fb(s)); }),
    row("fabs",   x_form(264, 63), [](S& s) { move(s, std::fabs(fb(s))); }),
    row("fnabs",  x_form(136, 63), [](S& s) { move(s, -std::fabs(fb(s))); }),
    row("fsel",   primary(63).with(26, 30, 23), [](S& s) { move(s, std::isgreaterequal(fa(s), 0.0) ? fc(s) : fb(s)); }),
    row("mffs",   x_form(583, 63), [](S& s) { move(s, std::bit_cast<double>(u64{s.hart.fpscr.get()})); }),
    row("mtfsf",  x_form(711, 63), [](S& s) { change_fpscr(s, std::bit_cast<u64>(fb(s)), named_fields(s)); }),
    row("mtfsfi", x_form(134, 63), [](S& s) { change_fpscr(s, s.field(16, 19) * 0x11111111, field_mask(s.op.d / 4)); }),
    row("mtfsb0", x_form(70, 63),  [](S& s) { change_fpscr(s, 0, 1U << (31 - s.op.d)); }),
    row("mtfsb1", x_form(38, 63),  [](S& s) { change_fpscr(s, ~0U, 1U << (31 - s.op.d)); }),
    row("mcrfs",  x_form(64, 63),  [](S& s) { move_fpscr_to_cr(s); }),
  };
  // Opcode 59 rounds to single precision. The two estimates are exact here.
  for (const u32 opcode : {59, 63}) {
    const auto a_form = [&](u32 extended) { return primary(opcode).with(26, 30, extended); };
    rows.insert(rows.end(), {
      row("fadd",    a_form(21), [](S& s) { float_arithmetic(s, fa(s) + fb(s), {fa(s), fb(s)}, is_single(s)); }),
      row("fsub",    a_form(20), [](S& s) { float_arithmetic(s, fa(s) - fb(s), {fa(s), fb(s)}, is_single(s)); }),
      row("fmul",    a_form(25), [](S& s) { float_arithmetic(s, fa(s) * fc(s), {fa(s), fc(s)}, is_single(s)); }),
      row("fdiv",    a_form(18), [](S& s) { float_arithmetic(s, fa(s) / fb(s), {fa(s), fb(s)}, is_single(s)); }),
      row("fsqrt",   a_form(22), [](S& s) { float_arithmetic(s, std::sqrt(fb(s)), {fb(s)}, is_single(s)); }),
      row("fre",     a_form(24), [](S& s) { float_arithmetic(s, 1 / fb(s), {fb(s)}, is_single(s)); }),
      row("frsqrte", a_form(26), [](S& s) { float_arithmetic(s, 1 / std::sqrt(fb(s)), {fb(s)}, is_single(s)); }),
      row("fmadd",   a_form(29), [](S& s) { multiply_add(s, fb(s), false); }),
      row("fmsub",   a_form(28), [](S& s) { multiply_add(s, -fb(s), false); }),
      row("fnmadd",  a_form(31), [](S& s) { multiply_add(s, fb(s), true); }),
      row("fnmsub",  a_form(30), [](S& s) { multiply_add(s, -fb(s), true); }),
    });
  }
  // clang-format on
  return rows;
}

}  // namespace bytelane::ppc
