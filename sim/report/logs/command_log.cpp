#include "sim/report/logs/command_log.hpp"

#include <fmt/compile.h>

namespace bytelane {

CommandLog::CommandLog(const DramConfig& dram, OutputFile& file) : dram_(dram), file_(file) {
  file.write("cycle,command,rank,bank,row,column,a10,channel\n");
}

void CommandLog::issued(unsigned channel, const Command& command) {
  std::array<char, 128> line{};
  const std::size_t bank = index_of(command.cell.bank);
  char* end = fmt::format_to(line.data(), FMT_COMPILE("{},{},{},"), command.cycle.count,
                             name_of(command.type), bank / dram_.banks);
  const auto add = [&](bool applies, std::size_t number) {
    if (applies) end = fmt::format_to(end, FMT_COMPILE("{}"), number);
    *end++ = ',';
  };
  const bool names_row = command.moves_data() || command.type == CommandType::activate;
  add(names_row || (command.type == CommandType::precharge && !command.a10), bank % dram_.banks);
  add(names_row, index_of(command.cell.row));
  add(command.moves_data(), index_of(command.cell.column));
  add(true, command.a10 ? 1 : 0);
  add(true, channel);
  end[-1] = '\n';
  file_.write({line.data(), end});
}

}  // namespace bytelane
