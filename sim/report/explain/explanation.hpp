#pragma once

#include "bytelane/memory/dram/command.hpp"
#include "sim/report/logs/access_recorder.hpp"
#include "sim/report/run.hpp"

namespace bytelane {

/// The byte that `explain` puts at each address: 00 11 22 ... FF, over and over.
constexpr std::uint8_t sample_byte(Address address) {
  return static_cast<std::uint8_t>(0x11 * offset_in(address, 16));
}

/// What was seen of the one access of an `explain`.
struct Explanation final : CommandObserver {
  struct IssuedCommand {
    unsigned channel = 0;
    Command command;
  };

  std::string preface;  ///< What was assumed about the access.
  AccessRecord record;
  std::vector<IssuedCommand> commands;

  void issued(unsigned channel, const Command& command) override {
    commands.push_back({channel, command});
  }
};

/// Where the access is in a map, and why it is aligned or what the machine does because it is not.
std::string introduction(const Run& run, const Explanation& seen);
std::string explanation_text(const Run& run, const Explanation& seen);

}  // namespace bytelane
