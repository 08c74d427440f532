#pragma once

#include <array>
#include <optional>

#include "bytelane/base/address.hpp"
#include "bytelane/base/bytes.hpp"

namespace bytelane {

/// The kinds of instruction that machines give different alignment rules.
enum class AccessClass : std::uint8_t {
  integer,
  floating,
  pair,
  multiple,
  atomic,
  zero_line,
  string  ///< PowerPC's lswi and its kin, which move bytes and so need no alignment.
};
constexpr auto names(AccessClass) {
  return name_list("integer", "float", "pair", "multiple", "atomic", "zero-line", "string");
}

inline constexpr unsigned kMaxAccessBytes = 4096;
/// Wider accesses move bytes, but have no value.
inline constexpr unsigned kMaxValueBytes = 8;

/// One load or store of a program or a trace.
struct Access {
  Direction direction = Direction::load;
  AccessClass kind = AccessClass::integer;
  unsigned size = 0;
  Address address = 0;
  std::optional<Address> pc{};
  std::optional<std::uint32_t> instruction{};

  /// Any address in a line names the whole of it for zeroing.
  [[nodiscard]] Address first_byte() const {
    return kind == AccessClass::zero_line ? round_down(address, size) : address;
  }

  /// The largest power of two that divides the size of one value, up to the widest vector. An
  /// instruction that moves a run of registers or bytes has no such value.
  [[nodiscard]] unsigned natural_alignment() const {
    const bool is_run = kind == AccessClass::multiple || kind == AccessClass::zero_line ||
                        kind == AccessClass::string;
    return is_run ? 1 : std::min(size & -size, 64U);
  }
};

/// An access's bytes in address order, with room to handle the last of them as a Bytes8.
using AccessBytes = std::array<std::uint8_t, kMaxAccessBytes + sizeof(Bytes8)>;

inline std::uint64_t value_of(const AccessBytes& bytes, unsigned size, ByteOrder order) {
  return apply_byte_order(load_bytes(bytes.data()), size, order);
}

}  // namespace bytelane
