#include <bit>
#include <string>

#include "bytelane/cpu/isa/ppc/memory_instructions.hpp"
#include "bytelane/cpu/isa/ppc/rows.hpp"

namespace bytelane::ppc {
namespace {

using enum AccessClass;

u32 displaced(const S& s) { return s.ra_or_0() + s.imm(); }
u32 indexed(const S& s) { return s.ra_or_0() + s.rb(); }

// The FPU moves a single's bits without rounding, and keeps a signalling NaN as it is.
double widen(u32 single) {
  if ((single & 0x7F800000) != 0x7F800000) return std::bit_cast<float>(single);
  return std::bit_cast<double>(u64{single >> 31} << 63 | u64{0x7FF} << 52 |
                               u64{single & 0x7FFFFF} << 29);
}

u32 narrow(double value) {
  const auto bits = std::bit_cast<u64>(value);
  const auto exponent = static_cast<int>(bits >> 52 & 0x7FF);
  if (exponent > 896)
    return static_cast<u32>((bits >> 32 & 0xC0000000) | (bits >> 29 & 0x3FFFFFFF));
  const u64 fraction = u64{1} << 52 | (bits & ~u64{0} >> 12);
  return static_cast<u32>((bits >> 32 & 0x80000000) |
                          (exponent >= 874 ? fraction >> (926 - exponent) : 0));
}

/// Loads a T, and hands it to `keep`.
template <typename T, typename Keep>
Flow load_as(S& s, u32 address, AccessClass kind, Keep keep) {
  T value{};
  const Flow flow = s.load<T>(address, value, kind);
  if (flow == Flow::next) keep(value);
  return flow;
}

template <typename T>
constexpr auto kLoad = [](S& s, u32 at) { return s.load<T>(at, s.rd()); };
template <typename T>
constexpr auto kStore = [](S& s, u32 at) { return s.store<T>(at, s.rs()); };
template <typename T>
constexpr auto kLoadReversed =
    [](S& s) { return load_as<T>(s, indexed(s), integer, [&](T v) { s.rd() = byte_swapped(v); }); };
template <typename T>
constexpr auto kStoreReversed =
    [](S& s) { return s.store<T>(indexed(s), byte_swapped(static_cast<T>(s.rs()))); };

constexpr auto kLoadSingle = [](S& s, u32 at) {
  return load_as<u32>(s, at, floating, [&](u32 v) { s.hart.f[s.op.d] = widen(v); });
};
constexpr auto kLoadDouble = [](S& s, u32 at) {
  return load_as<u64>(s, at, floating, [&](u64 v) { s.hart.f[s.op.d] = std::bit_cast<double>(v); });
};
constexpr auto kStoreSingle = [](S& s, u32 at) {
  return s.store<u32>(at, narrow(s.hart.f[s.op.d]), floating);
};
constexpr auto kStoreDouble = [](S& s, u32 at) {
  return s.store<u64>(at, std::bit_cast<u64>(s.hart.f[s.op.d]), floating);
};

/// Moves `size` bytes to or from the registers from rD on, most significant first.
Flow move_registers(S& s, Direction direction, u32 address, unsigned size, AccessClass kind) {
  if (size == 0) return Flow::next;
  AccessBytes& bytes = s.hart.bytes;
  const auto reg = [&](unsigned byte) -> u32& { return s.hart.r[(s.op.d + byte / 4) % 32]; };
  for (unsigned i = 0; i < size; ++i) bytes[i] = byte_at(reg(i), 3 - i % 4);
  const Flow flow = s.hart.access(direction, address, size, kind);
  if (flow != Flow::next || direction == Direction::store) return flow;
  store_bytes(&bytes[size], 0);  // The last register's other bytes are cleared.
  for (unsigned i = 0; i < size; i += 4)
    reg(i) = apply_byte_order(load_bytes(&bytes[i]), 4, ByteOrder::big);
  return flow;
}

unsigned bytes_to_r31(const S& s) { return 4 * (32 - s.op.d); }
unsigned string_length(const S& s) { return s.op.b == 0 ? 32 : s.op.b; }

Flow store_conditional(S& s) {
  const u32 at = indexed(s);
  const bool holds = std::exchange(s.hart.reservation, std::nullopt) == at;
  const Flow flow = s.store_if(holds, at, s.rs());
  if (flow == Flow::next) s.hart.cr[0] = (holds ? PpcHart::kEq : 0) | s.hart.so;
  return flow;
}

class Table {
 public:
  std::vector<Row> rows;

  template <typename Meaning>
  void add(const std::string& name, Meaning meaning) {
    rows.push_back(named(name, row("", {}, meaning)));
  }
  template <typename Meaning>
  void add_full(const std::string& name, Meaning meaning) {
    rows.push_back(named(name, full("", {}, meaning)));
  }

  /// The four ways to address one access: by displacement or index, with or without update.
  template <typename Move>
  void add_family(const std::string& name, Move) {
    add(name, [](S& s) { return Move{}(s, displaced(s)); });
    add(name + "x", [](S& s) { return Move{}(s, indexed(s)); });
    add(name + "u", [](S& s) { return updating<Move>(s, displaced(s)); });
    add(name + "ux", [](S& s) { return updating<Move>(s, indexed(s)); });
  }

 private:
  template <typename Move>
  static Flow updating(S& s, u32 address) {
    const Flow flow = Move{}(s, address);
    if (flow == Flow::next) s.ra() = address;
    return flow;
  }

  static Row named(const std::string& name, Row one) {
    const MemoryInstruction& instruction = instruction_named(name);
    one.name = instruction.mnemonic;
    one.encoding = instruction.encoding;
    return one;
  }
};

}  // namespace

std::vector<Row> memory_rows() {
  using enum Direction;
  Table t;
  // clang-format off
  t.add_family("lbz", kLoad<std::uint8_t>);
  t.add_family("lhz", kLoad<std::uint16_t>);
  t.add_family("lha", kLoad<std::int16_t>);
  t.add_family("lwz", kLoad<u32>);
  t.add_family("stb", kStore<std::uint8_t>);
  t.add_family("sth", kStore<std::uint16_t>);
  t.add_family("stw", kStore<u32>);
  t.add_family("lfs", kLoadSingle);
  t.add_family("lfd", kLoadDouble);
  t.add_family("stfs", kStoreSingle);
  t.add_family("stfd", kStoreDouble);
  t.add("stfiwx", [](S& s) { return s.store<u32>(indexed(s), std::bit_cast<u64>(s.hart.f[s.op.d]), floating); });
  t.add("lhbrx", kLoadReversed<std::uint16_t>);
  t.add("lwbrx", kLoadReversed<u32>);
  t.add("sthbrx", kStoreReversed<std::uint16_t>);
  t.add("stwbrx", kStoreReversed<u32>);
  t.add_full("lmw",    [](S& s) { return move_registers(s, load, displaced(s), bytes_to_r31(s), multiple); });
  t.add_full("stmw",   [](S& s) { return move_registers(s, store, displaced(s), bytes_to_r31(s), multiple); });
  t.add_full("lswi",   [](S& s) { return move_registers(s, load, s.ra_or_0(), string_length(s), string); });
  t.add_full("stswi",  [](S& s) { return move_registers(s, store, s.ra_or_0(), string_length(s), string); });
  t.add_full("lswx",   [](S& s) { return move_registers(s, load, indexed(s), s.hart.byte_count, string); });
  t.add_full("stswx",  [](S& s) { return move_registers(s, store, indexed(s), s.hart.byte_count, string); });
  t.add_full("lwarx",  [](S& s) { return s.load<u32>(s.hart.reservation.emplace(indexed(s)), s.rd(), atomic); });
  t.add_full("stwcx.", [](S& s) { return store_conditional(s); });
  t.add_full("dcbz",   [](S& s) { return s.hart.access(store, indexed(s), s.hart.memory.unit.cache_config().line, zero_line); });
  // clang-format on
  return t.rows;
}

}  // namespace bytelane::ppc
