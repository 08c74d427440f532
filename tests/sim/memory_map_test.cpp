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

TEST_F(MemoryMaps, AFixedMainMemoryKeepsEveryPageAndByteThroughATrap) {
  const std::string trace =
      "store 0xC7FFF000 4 7\nstore 0xC7FFF800 4 9\nload 0xC0000001 4\n"
      "load 0xC7FFF000 4 expect=7\nload 0xC7FFF800 4 expect=9\n";
  for (const char* engine : {"fast", "pin"}) {
    const Json result =
        run(trace,
            std::string(kBoard) + " --set map.sdram.size=128MiB --policy trap --engine " + engine);
    EXPECT_EQ(result["missed_values"], "0");
    EXPECT_EQ(result["dram.banks.0.bursts"] + ' ' + result["dram.banks.1.bursts"],
              "4 0");  // The four bytes.
  }
}

TEST_F(MemoryMaps, ALinuxProgramHasItsHeapAndStackInAFixedMainMemory) {
  build(kPpc,
        "#include <stdio.h>\n#include <stdlib.h>\nint main() { char* big = malloc(1 << 20); "
        "big[99] = 1; puts(\"hi\"); }");
  EXPECT_EQ(shell("bytelane run a.out --set map.m.kind=main --set map.m.start=0x10000000 --set "
                  "map.m.size=16MiB")
                .out,
            "hi\n");
}

TEST_F(MemoryMaps, TheFirstStackLiesBelowASegmentAtTheEnd) {
  build(kRv32 + kBare + "-Wl,-n,-Ttext=0x10000000,-Tdata=0xC07FFFF8 ",
        ".globl _start\n_start: lw a0, last\nli a7, 93\necall\n.data\nlast: .word 5\n", "a.s");
  EXPECT_EQ(json("run a.out --machine board.toml")["exit_code"], "5");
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

TEST_F(MemoryMaps, ACsvHasTheColumnsOfEveryMachineInEveryShard) {
  write("t", "load 0x20000000 4\n");
  const std::string compare = "bytelane compare t --machine rv32-split,board.toml --csv - ";
  const std::vector<std::string> rows = lines_of(shell(compare).out);
  ASSERT_EQ(rows.size(), 3U);
  EXPECT_THAT(rows[0],
              HasSubstr(",map.flash.reads,map.flash.writes,map.ram.reads,map.ram.writes,"));
  EXPECT_THAT(rows[2], testing::ContainsRegex(",0,0,1,0,[^,]*$"));
  EXPECT_THAT(lines_of(shell(compare + "--shard 1/2").out), testing::ElementsAre(rows[0], rows[1]));
}

TEST_F(MemoryMaps, AScenarioCanExpectAMemorysFigures) {
  write("t", "load 0x20000000 4\n");
  write("s.toml", "trace = 't'\nmachine = 'board.toml'\n[expect]\nmap.ram.reads = 2\n");
  EXPECT_THAT(shell("bytelane run s.toml").err,
              HasSubstr("expected map.ram.reads = 2 under native, but got 1"));
}

TEST_F(MemoryMaps, LayoutsWalksAndPatternsStartInTheMainMemory) {
  write("s.h", "struct s { int a; };\n");
  EXPECT_EQ(shell("bytelane layout s.h --machine board.toml").status, 0);
  write("walk.toml", "[walk]\nheader = 's.h'\ncount = 7\n");
  EXPECT_EQ(json("run walk.toml --machine board.toml")["dram.reads"], "7");
  write("stride.toml", "[pattern]\nkind = 'stride'\ncount = 7\n");
  EXPECT_EQ(json("run stride.toml --machine board.toml")["dram.reads"], "7");
}

TEST_F(MemoryMaps, ALinuxProgramHasItsHeapAndMapsInTheMainMemory) {
  write(
      "ppc.toml",
      "extends = 'ppc750'\n[map]\nram = { kind = 'main', start = 0x10000000, size = '32 MiB' }\n");
  build(kPpc, R"(#include <stdlib.h>
    int main() {
      for (int round = 0; round < 3; round++) {
        char* large = malloc(20 << 20);
        for (int i = 0; i < 10; i++) *(char*)malloc(50000) = 1;
        if (large[0] != 0 || ++large[(20 << 20) - 1] != 1) return 1;
        free(large);
      }
      return malloc(40 << 20) ? 2 : 42;
    })");
  EXPECT_EQ(shell("bytelane run a.out --machine ppc.toml --json j").status, 1);
  EXPECT_EQ(Json(read("j"))["exit_code"], "42");
}

TEST_F(MemoryMaps, SemihostingLendsAHeapAndStackThatExist) {
  build(kPicolibc, R"c(#include <stdio.h>
    int main() {
      struct { char *heap, *heap_end, *stack_end, *stack; } info, *block = &info;
      register long a0 asm("a0") = 0x16;
      register void* a1 asm("a1") = &block;
      asm volatile(".option push\n.balign 16\n.option norvc\nslli x0,x0,0x1f\nebreak\n"
                   "srai x0,x0,7\n.option pop" : "+r"(a0) : "r"(a1) : "memory");
      printf("%p %p %p %p", info.heap, info.heap_end, info.stack, info.stack_end);
    })c");
  EXPECT_EQ(shell("bytelane run a.out --machine board.toml").out,
            "0xc0000000 0xc0700000 0xc0700000 0xc0800000");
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
