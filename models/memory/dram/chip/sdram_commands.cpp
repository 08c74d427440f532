#include "bytelane/memory/dram/chip/sdram_commands.hpp"

#include <algorithm>
#include <bit>

namespace bytelane {
namespace {

constexpr std::uint32_t kA10 = 1U << 10;

/// RAS#, CAS# and WE# as a number of three bits.
constexpr EnumArray<CommandType, unsigned> kTruthTable{0b011, 0b101, 0b100, 0b010,
                                                       0b001, 0b000, 0b111};

/// While DDR4's ACT# is low, those three pins are A16 to A14.
constexpr unsigned kSharedShift = 14;
constexpr std::uint32_t kSharedBits = 0b111U << kSharedShift;
/// A DDR chip has at least these, as a mode register's number is on BG0, BA1 and BA0.
constexpr unsigned kDdrBankPins = 2;

/// A column's bits step over A10.
std::uint32_t column_to_pins(std::uint32_t column) {
  return (column & (kA10 - 1)) | (column & ~(kA10 - 1)) << 1;
}
std::uint32_t column_from_pins(std::uint32_t a) { return (a & (kA10 - 1)) | (a >> 11) << 10; }

}  // namespace

CommandCode::CommandCode(const DramConfig& dram)
    : has_act_pin_(dram.timing.standard == Standard::ddr4),
      banks_(dram.banks),
      group_bits_(std::countr_zero(dram.bank_groups)) {
  const std::uint32_t mode_bits = dram.timing.is_ddr() ? 1U << 12 : 0;
  const std::uint32_t used = (dram.rows - 1) | column_to_pins(dram.columns - 1) | kA10 | mode_bits;
  address_pins_ = std::bit_width(has_act_pin_ ? (used & ~kSharedBits) | 1U << 13 : used);
  bank_pins_ = std::max<unsigned>(std::countr_zero(dram.banks) - group_bits_,
                                  dram.timing.is_ddr() ? kDdrBankPins : 1);
  group_pins_ = std::max(group_bits_, 1U);
}

CommandLevels CommandCode::encode(const Command& command) const {
  if (command.type == CommandType::nop) return {};
  const auto bank = static_cast<std::uint32_t>(command.cell.bank);
  const auto row = static_cast<std::uint32_t>(command.cell.row);
  CommandLevels levels{.cs_n = false,
                       .ba = (bank & (banks_ - 1)) >> group_bits_,
                       .a = command.a10 ? kA10 : 0,
                       .bg = bank & ((1U << group_bits_) - 1)};
  unsigned code = kTruthTable[command.type];
  if (command.moves_data()) {
    levels.a |= column_to_pins(static_cast<std::uint32_t>(command.cell.column));
  } else if (command.type == CommandType::activate) {
    levels.a = has_act_pin_ ? row & ~kSharedBits : row;
    levels.act_n = !has_act_pin_;
    if (has_act_pin_) code = row >> kSharedShift;
  } else if (command.type == CommandType::load_mode) {
    levels.a = row;
    levels.ba = offset_in(bank, 1U << kDdrBankPins);
    levels.bg = bank >> kDdrBankPins;
  }
  levels.ras_n = (code & 0b100) != 0;
  levels.cas_n = (code & 0b010) != 0;
  levels.we_n = (code & 0b001) != 0;
  return levels;
}

std::optional<Command> CommandCode::decode(const CommandLevels& levels, BusCycle cycle) const {
  if (levels.cs_n) return Command{cycle};
  const unsigned code =
      (levels.ras_n ? 0b100 : 0) | (levels.cas_n ? 0b010 : 0) | (levels.we_n ? 1 : 0);
  const Bank bank{(levels.ba << group_bits_ | levels.bg) & (banks_ - 1)};
  if (!levels.act_n)
    return Command{
        cycle, CommandType::activate, false, {bank, Row{levels.a | code << kSharedShift}}};

  const auto* const row = std::ranges::find(kTruthTable.items, code);
  if (row == kTruthTable.items.end() ||
      (has_act_pin_ && row == &kTruthTable[CommandType::activate]))
    return std::nullopt;
  Command command{cycle, static_cast<CommandType>(row - kTruthTable.items.begin()), false, {bank}};
  if (command.type == CommandType::load_mode)
    command.cell.bank = Bank{levels.bg << kDdrBankPins | levels.ba};
  if (command.type == CommandType::activate || command.type == CommandType::load_mode)
    command.cell.row = Row{levels.a};
  if (command.moves_data()) command.cell.column = Column{column_from_pins(levels.a)};
  if (command.moves_data() || command.type == CommandType::precharge)
    command.a10 = (levels.a & kA10) != 0;
  return command;
}

}  // namespace bytelane
