#pragma once

#include "bytelane/base/address.hpp"
#include "bytelane/base/cycles.hpp"
#include "bytelane/base/names.hpp"

namespace bytelane {

enum class CommandType : std::uint8_t {
  activate,
  read,
  write,
  precharge,
  refresh,
  load_mode,
  calibrate,
  nop
};
constexpr auto names(CommandType) {
  return name_list("ACTIVATE", "READ", "WRITE", "PRECHARGE", "REFRESH", "LOAD_MODE", "ZQCL", "NOP");
}

/// In a channel: the rank's bits, then the bank's within its group, then the group's.
enum class Bank : std::uint32_t {};
enum class Row : std::uint32_t {};
enum class Column : std::uint32_t {};

/// One byte in each chip.
struct Cell {
  Bank bank{};
  Row row{};
  Column column{};

  friend bool operator==(const Cell&, const Cell&) = default;
};

struct Command {
  BusCycle cycle;  ///< The edge at which the chips sample it.
  CommandType type = CommandType::nop;
  /// Pin A10: a READ or WRITE closes its row afterwards; a PRECHARGE closes every bank.
  bool a10 = false;
  /// A LOAD MODE has its register's number as its bank, and the bits as its row.
  Cell cell{};

  [[nodiscard]] constexpr bool moves_data() const {
    return type == CommandType::read || type == CommandType::write;
  }
  /// Of one that does.
  [[nodiscard]] Direction direction() const {
    return type == CommandType::read ? Direction::load : Direction::store;
  }
};

class CommandObserver {
 public:
  virtual ~CommandObserver() = default;
  virtual void issued(unsigned channel, const Command& command) = 0;
};

}  // namespace bytelane
