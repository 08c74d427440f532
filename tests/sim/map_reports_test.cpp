#include <gmock/gmock.h>

#include "tests/support/compilers.hpp"

// What the reports say of a machine with several memories, none of which is at address 0.

namespace bytelane::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class MapReports : public CompilingTest {
 protected:
  MapReports() {
    write("mcu.toml", R"(extends = "rv32-split"
memory = "sdr-133"
[map]
flash = { kind = "flash", start = 0x10000000, size = "1 MiB", wait_states = 3 }
ram = { kind = "sram", start = 0x20000000, size = "128 KiB" }
more = { kind = "sram", start = 0x20020000, size = "4 KiB" }
sdram = { kind = "main", start = 0xC0000000, size = "8 MiB" }
)");
  }

  /// All that the command prints on this machine, on one line with single blanks.
  [[nodiscard]] std::string on_mcu(const std::string& arguments) const {
    return shell("bytelane " + arguments + " --machine mcu.toml 2>&1 | tr -s ' \\n' ' '").out;
  }
};

TEST_F(MapReports, APageDrawsTheMemoryThatTheAccessIsIn) {
  struct Case {
    std::string access, memory, signal;
  };
  for (const auto& [access, memory, signal] :
       std::vector<Case>{{"load 0x1000000e 4", "flash", "flash wait"},
                         {"store 0x20000001 4 7", "ram", "ram chip0 dq"},
                         {"load 0xC0000002 4", "sdram", "dram command"}}) {
    write("t", access + '\n');
    for (const std::string& command : {"explain " + access, std::string("run t")}) {
      SCOPED_TRACE(command);
      require("bytelane " + command + " --machine mcu.toml --html h --svg s");
      EXPECT_THAT(read("h"), AllOf(testing::ContainsRegex("in the memory [^ ]*" + memory +
                                                          "[^ ]*, with no cache"),
                                   HasSubstr('>' + signal + '<')));
      EXPECT_EQ(read("h").find(">dram chip0 dq<") != std::string::npos, memory == "sdram");
    }
    require("bytelane compare t --machine mcu.toml --html h");
  }
  // The fault comes before the bytes beyond the memory's end are reached.
  write("t", "load 0x20020ffe 4\n");
  EXPECT_EQ(shell("bytelane run t --machine mcu.toml --policy fault --html h").status, 3);
}

TEST_F(MapReports, ExplainNamesTheAccessThatNoMemoryTakes) {
  EXPECT_THAT(on_mcu("explain load 0x30000006 4"),
              AllOf(HasSubstr("0x30000006"), Not(HasSubstr("0x30000000"))));
  EXPECT_THAT(on_mcu("explain load 0x20020ffe 4"),
              HasSubstr("at 0x20020ffe: the machine's map has no memory at 0x20021000"));
  EXPECT_THAT(on_mcu("explain load 0x20020ffe 4 --policy rotate"), HasSubstr("went to 0x20020ffc"));
  EXPECT_THAT(on_mcu("explain load 0x20020ffe 4 --policy fault"), HasSubstr("never finishes"));
}

TEST_F(MapReports, FlashWaitsForItsLineAndNotForDram) {
  EXPECT_THAT(
      on_mcu("explain load 0x10000002 4"),
      AllOf(HasSubstr("in the memory 'flash'"), HasSubstr("flash waits 3 clocks for its line"),
            HasSubstr("flash has the line with no wait"), Not(HasSubstr("DRAM"))));
  write("t", "load 0x1000000e 4\nload 0xC0000000 4\n");
  EXPECT_THAT(on_mcu("run t"),
              AllOf(HasSubstr("flash accesses 2 words"), HasSubstr("DRAM accesses 1 bursts"),
                    HasSubstr("other flash lines and DRAM rows"), Not(HasSubstr("DRAM waits"))));
  EXPECT_THAT(on_mcu("compare t"), HasSubstr("waits for flash lines, DRAM rows and refreshes."));
}

TEST_F(MapReports, PerLaneSaysWhereItFallsBackOnOrdinaryTransactions) {
  const auto explained = [&](const std::string& address) {
    return on_mcu("explain --policy per-lane load " + address + " 4");
  };
  const auto is_split = AllOf(HasSubstr("an ordinary transaction"), HasSubstr("transaction 2"));
  EXPECT_THAT(explained("0x10000002"), is_split);
  EXPECT_THAT(explained("0x2001fffe"), AllOf(is_split, HasSubstr("ends in the memory 'more'")));
  EXPECT_THAT(explained("0x20000002"), AllOf(HasSubstr("at once"), Not(HasSubstr("ordinary"))));
}

TEST_F(MapReports, ADramTraceSaysThatItIgnoresTheMap) {
  write("t", "LD 0\n");
  EXPECT_THAT(json("run t --machine mcu.toml").note("ignored-map"), HasSubstr("sdr-133"));
  EXPECT_EQ(json("run t").note("ignored-map"), "");
}

TEST_F(MapReports, TheListOfSettingsHasTheMachinesOwnMemories) {
  EXPECT_THAT(on_mcu("list settings"),
              AllOf(HasSubstr("map.flash.wait_states 3"), HasSubstr("map.ram.start 0x20000000"),
                    HasSubstr("cpu.fetch_from_bus true")));
}

TEST_F(MapReports, LayoutWalksInAMemoryThatExists) {
  write("s.h", "struct s { char a; int b; };\n");
  require("bytelane layout s.h --machine mcu.toml --html h");
}

TEST_F(MapReports, TheSaveFileNamesAndGroupsEachMemorysPins) {
  require("bytelane explain load 0x20000001 4 --machine mcu.toml --vcd w.vcd");
  const std::string saved = read("w.gtkw");
  const std::size_t lanes = saved.find("-Byte lanes");
  EXPECT_THAT(saved.substr(0, lanes), AllOf(HasSubstr("+{ram oe_n}"), HasSubstr("+{flash wait}")));
  EXPECT_THAT(saved.substr(lanes), AllOf(HasSubstr("+{ram chip0 dq}"), HasSubstr("+{flash dq}")));
}

}  // namespace
}  // namespace bytelane::test
