#include <gmock/gmock.h>

#include "tests/support/compilers.hpp"

// Machines with several memories on the bus.

namespace bytelane::test {
namespace {

using testing::HasSubstr;

class MemoryMaps : public CompilingTest {
 protected:
  MemoryMaps() {
    write("board.toml", R"(extends = "rv32-split"
memory = "sdr-133"
[map]
flash = { kind = "flash", start = 0x10000000, size = "64 KiB", wait_states = 3 }
ram = { kind = "sram", start = 0x20000000, size = "32 KiB", wait_states = 1 }
sdram = { kind = "main", start = 0xC0000000, size = "8 MiB" }
)");
  }

  static constexpr const char* kBoard = "--machine board.toml";
};

TEST_F(MemoryMaps, EachMemoryHasItsOwnCostAndData) {
  const std::string trace =
      "init 0x10000000 0x11 0x22 0x33 0x44\nload 0x10000000 4 expect=0x44332211\nload 0x10000004 "
      "4\n"
      "store 0x20000000 4 7\nload 0x20000000 4 expect=7\nload 0xC0000000 4 expect=0\n";
  for (const char* engine : {" --engine fast", " --engine pin"}) {
    const Json result = run(trace, kBoard + std::string(engine));
    EXPECT_EQ(result.number("cycles"), 4 + 1 + 2 + 2 + 7);
    EXPECT_EQ(result["missed_values"] + ' ' + result["map.flash.reads"] + ' ' +
                  result["map.ram.writes"] + ' ' + result["dram.reads"],
              "0 2 1 1");
  }
}

TEST_F(MemoryMaps, AnAccessThatNoMemoryCanServeNamesItsLine) {
  write("t", "load 0x20000000 4\nload 0x20008000 4\n");
  EXPECT_THAT(refusal("run t --machine board.toml"),
              HasSubstr("t:2: the machine's map has no memory at 0x20008000"));
  write("t", "store 0x10000000 4\n");
  EXPECT_THAT(refusal("run t --machine board.toml"), HasSubstr("flash"));
}

TEST_F(MemoryMaps, FaultyMapsAreRefused) {
  for (const auto& [setting, cause] : {std::pair{"map.ram.start=0x1000F000", "overlap"},
                                       {"map.ram.size=100", "4096"},
                                       {"map.ram.start=0x20000100", "4 KiB"},
                                       {"map.sdram.size=256MiB", "only 128 MiB"},
                                       {"map.ram.line=8", "only flash"},
                                       {"map.rom.kind=flash", "no 'start'"}})
    EXPECT_THAT(refusal("run word-at-1 --machine board.toml --set " + std::string(setting)),
                HasSubstr(cause));
}

TEST_F(MemoryMaps, AProgramRunsFromFlash) {
  build(kPicolibc + "-O2 ",
        "#include <stdio.h>\nint main() { *(volatile int*)0xC0000000 = 1; puts(\"hi\"); }");
  EXPECT_EQ(shell("bytelane run a.out --machine board.toml").out, "hi\n");
  const Json result = json("run a.out --machine board.toml");
  EXPECT_GE(result.number("map.flash.reads"), result.number("instructions"));
  EXPECT_EQ(result["dram.writes"], "1");

  build(kPicolibc + "-O2 ", "int main() {\n*(volatile int*)0x10000100 = 1; }");
  EXPECT_THAT(shell("bytelane run a.out --machine board.toml").err,
              testing::AllOf(HasSubstr("crashed"), HasSubstr("a.c:2")));
}

TEST_F(MemoryMaps, AnInstructionCacheMissesOncePerLineOfALoop) {
  build(kPpc + kBare,
        ".globl _start\n.balign 32\n_start: li 3, 50\nmtctr 3\n1: .rept 17\nnop\n.endr\nbdnz "
        "1b\nli 3, 0\nli 0, 1\nsc\n",
        "a.s");
  const Json result = json("run a.out --set cpu.fetch_from_bus=true");
  EXPECT_EQ(result["icache.misses"] + ' ' + result["transactions"], "3 3");  // 23 instructions.
}

TEST_F(MemoryMaps, EveryMemoryIsInTheWaveform) {
  write("t", "load 0x10000001 4\nstore 0x20000000 4 7\nload 0xC0000000 4\n");
  ASSERT_EQ(shell("bytelane run t --machine board.toml --vcd w.vcd").status, 0);
  for (const char* name : {"module flash", "module ram", "module dram", "select_flash"})
    EXPECT_THAT(read("w.vcd"), HasSubstr(name));
  EXPECT_THAT(read("w.gtkw"), HasSubstr("flash.wait"));
}

}  // namespace
}  // namespace bytelane::test
