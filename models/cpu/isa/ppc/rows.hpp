#pragma once

#include <string_view>
#include <vector>

#include "bytelane/cpu/hart/step.hpp"
#include "bytelane/cpu/isa/ppc/encoding.hpp"
#include "bytelane/cpu/isa/ppc/ppc_hart.hpp"

// What the tables of PowerPC instructions share.

namespace bytelane::ppc {

struct S : Step<PpcHart> {
  [[nodiscard]] u32& rd() const { return hart.r[op.d]; }
  [[nodiscard]] u32 rs() const { return hart.r[op.d]; }
  [[nodiscard]] u32& ra() const { return hart.r[op.a]; }
  [[nodiscard]] u32 rb() const { return hart.r[op.b]; }
  [[nodiscard]] u32 ra_or_0() const { return hart.r[op.c]; }
  [[nodiscard]] u32 imm() const { return op.imm; }
  [[nodiscard]] u32 field(unsigned first, unsigned last) const {
    return ppc::field(op.word, first, last);
  }
  [[nodiscard]] bool bit(unsigned number) const { return field(number, number) != 0; }
  /// The condition field that a compare sets.
  [[nodiscard]] std::uint8_t& crd() const { return hart.cr[op.d / 4]; }
};

/// What the decoder puts in `imm`.
enum class Immediate : std::uint8_t {
  signed16,
  unsigned16,
  shifted16,
  mask,
  branch,
  conditional_branch
};

/// The first row that matches a word decodes it.
struct Row {
  std::string_view name;
  Encoding encoding;
  Op::Handler run;
  Immediate immediate = Immediate::signed16;
  bool is_plain = false;
};

template <typename Meaning>
constexpr Row row(std::string_view name, Encoding encoding, Meaning,
                  Immediate immediate = Immediate::signed16) {
  return {name, encoding, execute<S, Meaning>, immediate, kAlwaysGoesOn<S, Meaning>};
}
template <typename Meaning>
constexpr Row full(std::string_view name, Encoding encoding, Meaning) {
  return {name, encoding, execute_in_full<S, Meaning>};
}

std::vector<Row> integer_rows();
std::vector<Row> control_rows();
std::vector<Row> memory_rows();
std::vector<Row> float_rows();

}  // namespace bytelane::ppc
