#pragma once

// What every standard shares, and the parts from which each builds its descriptor.

#include <bit>
#include <cmath>

#include "bytelane/memory/memory_config.hpp"

namespace bytelane::standards {

using enum CommandType;
using enum Scope;
using Stage = PowerUpStep::Stage;
using T = const Timing&;

template <typename Row, std::size_t M, std::size_t N>
constexpr auto operator+(const std::array<Row, M>& first, const std::array<Row, N>& second) {
  std::array<Row, M + N> both{};
  for (std::size_t i = 0; i < both.size(); ++i) both[i] = i < M ? first[i] : second[i - M];
  return both;
}

inline constexpr EnumSet<CommandType> kAnyCommand{activate, read,      write,    precharge,
                                                  refresh,  load_mode, calibrate};

// clang-format off
inline constexpr std::array kCommonTimings = std::to_array<TimingKey>({
  {"CL",    &Timing::CL,    "READ to data, in clocks, or its least time (tAA)"},
  {"tRCD",  &Timing::tRCD,  "ACTIVATE to READ or WRITE, in ns or clocks"},
  {"tRP",   &Timing::tRP,   "PRECHARGE to the next command"},
  {"tRAS",  &Timing::tRAS,  "ACTIVATE to PRECHARGE"},
  {"tRC",   &Timing::tRC,   "ACTIVATE to ACTIVATE in one bank"},
  {"tWR",   &Timing::tWR,   "last write data to PRECHARGE"},
  {"tRFC",  &Timing::tRFC,  "REFRESH to the next command"},
  {"tREFI", &Timing::tREFI, "from one REFRESH to the next"},
  {"tRTRS", &Timing::tRTRS, "idle DQ between ranks; default 2 clocks", [](double) { return 2; }},
});

inline constexpr std::array kCommonRules = std::to_array<Rule>({
  {"tRCD", bank, activate,  {read, write},                   [](T t) { return t.tRCD; }},
  {"tRAS", bank, activate,  {precharge},                     [](T t) { return t.tRAS; }},
  {"tRP",  bank, precharge, {activate},                      [](T t) { return t.tRP; }},
  {"tRP",  rank, precharge, {refresh, load_mode, calibrate}, [](T t) { return t.tRP; }},
  {"tRC",  bank, activate,  {activate},                      [](T t) { return t.tRC; }},
  {"tRC",  rank, activate,  {refresh},                       [](T t) { return t.tRC; }},
  {"tRFC", rank, refresh,   kAnyCommand,                     [](T t) { return t.tRFC; }},
});
// clang-format on

// Mode registers.

/// The code of the least value that is enough, or else of the greatest.
inline unsigned code_for(std::span<const int> values, int wanted) {
  return std::ranges::min_element(
             values, {},
             [&](int value) { return std::pair(value < wanted, std::abs(value - wanted)); }) -
         values.begin();
}

/// 0 for a reserved code.
inline int value_of_code(std::span<const int> values, unsigned code) {
  return code < values.size() ? values[code] : 0;
}

inline Command load_register(unsigned number, unsigned bits) {
  return {{}, load_mode, false, {Bank{number}, Row{bits}}};
}

inline constexpr unsigned kInterleavedBursts = 1U << 3;  ///< In mode register 0.

// Commands on RAS#, CAS# and WE#, with a bank address and an address.

inline constexpr std::uint32_t kA10 = 1U << 10;

/// RAS#, CAS# and WE# as a number of three bits.
inline constexpr EnumArray<CommandType, unsigned> kTruthTable{0b011, 0b101, 0b100, 0b010,
                                                              0b001, 0b000, 0b110, 0b111};

/// A column's bits step over A10.
constexpr std::uint32_t column_to_pins(std::uint32_t column) {
  return (column & (kA10 - 1)) | (column & ~(kA10 - 1)) << 1;
}

/// The address pins that rows, columns and A10 need.
inline std::uint32_t used_address_pins(const DramConfig& dram) {
  return (dram.rows - 1) | column_to_pins(dram.columns - 1) | kA10;
}

inline std::uint32_t address_of(const Command& command) {
  if (command.type == activate || command.type == load_mode) return index_of(command.cell.row);
  return (command.a10 ? kA10 : 0) |
         (command.moves_data() ? column_to_pins(index_of(command.cell.column)) : 0);
}

/// The bank within its rank, or the number of a mode register.
inline std::uint32_t bank_address_of(const Command& command, const DramConfig& dram) {
  const std::uint32_t number = index_of(command.cell.bank);
  return command.type == load_mode ? number : number & (dram.banks - 1);
}

inline CommandType type_on_pins(std::uint32_t ras_n, std::uint32_t cas_n, std::uint32_t we_n) {
  return static_cast<CommandType>(
      std::ranges::find(kTruthTable.items, ras_n << 2 | cas_n << 1 | we_n) -
      kTruthTable.items.begin());
}

/// Gives nothing for a short calibration, which is not modelled.
inline std::optional<Command> command_at(CommandType type, std::uint32_t bank_address,
                                         std::uint32_t a, const DramConfig& dram) {
  Command command{{}, type};
  command.cell.bank = Bank{type == load_mode ? bank_address : bank_address & (dram.banks - 1)};
  if (type == activate || type == load_mode) command.cell.row = Row{a};
  if (command.moves_data()) command.cell.column = Column{(a & (kA10 - 1)) | (a >> 11) << 10};
  command.a10 = (command.moves_data() || type == precharge || type == calibrate) && (a & kA10) != 0;
  return type == calibrate && !command.a10 ? std::nullopt : std::optional(command);
}

/// The pins of a chip whose ACTIVATE is a row of that truth table too.
inline std::vector<PinGroup> ras_cas_we_pins(unsigned bank_pins, unsigned address_pins) {
  return {{"ras_n", 1, 1}, {"cas_n", 1, 1}, {"we_n", 1, 1}, {"ba", bank_pins}, {"a", address_pins}};
}

inline PinLevels encode_ras_cas_we(const Command& command, const DramConfig& dram) {
  const unsigned code = kTruthTable[command.type];
  return {code >> 2, code >> 1 & 1, code & 1, bank_address_of(command, dram), address_of(command)};
}

inline std::optional<Command> decode_ras_cas_we(const PinLevels& pins, const DramConfig& dram) {
  return command_at(type_on_pins(pins[0], pins[1], pins[2]), pins[3], pins[4], dram);
}

}  // namespace bytelane::standards
