#include <gmock/gmock.h>

#include "tests/support/program.hpp"

namespace bytelane::test {
namespace {

using Sweeps = ProgramTest;
using testing::HasSubstr;
using testing::Not;

TEST_F(Sweeps, JobsAndShardsGiveTheSameRows) {
  const std::string sweep =
      "bytelane compare word-at-1 struct-packed --vary bus.lanes=1,2,4 --policy split,trap";
  const std::string whole = shell(sweep + " --csv - --jobs 1").out;
  EXPECT_EQ(lines_of(whole).size(), 13U);
  EXPECT_EQ(shell(sweep + " --csv - --jobs 5").out, whole);
  for (const std::string shards : {"5", "14"}) {
    EXPECT_EQ(shell("seq " + shards + " | HOME=$PWD parallel -k " + sweep + " --shard {}/" +
                    shards + " --csv - | awk 'NR == 1 { h = $0; print } $0 != h'")
                  .out,
              whole);
  }
  EXPECT_THAT(refusal("compare word-at-1 --shard 0/2"), HasSubstr("use 1 to 2"));
}

TEST_F(Sweeps, ALargeSweepGivesEachPointItsOwnResult) {
  // On static RAM a split load takes its two transactions, and then the merge.
  write("t", "load 1 4");
  write("expected", shell("seq 301 600 | awk '{ print $1, $1 + 2 }'").out);
  const Outcome outcome = shell(
      "bytelane compare t --memory sram --vary cpu.merge_cycles=$(seq -s, 600) --shard 2/2 --jobs "
      "2 --csv - | awk -F, 'NR == 1 { while ($++c != \"cycles\"); next } { print $1, $c }'");
  EXPECT_EQ(outcome.out, read("expected")) << outcome.err;
}

TEST_F(Sweeps, ACommaInAPathIsNoSeparator) {
  write("t,1", "load 1 4");
  write("a,b/m,2.toml", "extends = 'textbook'\nbus.lanes = 2");
  write("r,3.toml", "extends = 'sram'");
  EXPECT_EQ(json("run t,1 --machine a,b/m,2.toml --memory r,3.toml")["transactions"], "3");
  const Json mixed = json("compare t,1 --machine textbook,a,b/m,2.toml,ppc750");
  EXPECT_EQ(mixed.size("runs"), 3U);
  EXPECT_EQ(mixed["runs.1.machine"], "a,b/m,2.toml");
  write("textbook,ppc750", "");
  EXPECT_EQ(json("compare t,1 --machine textbook,ppc750").size("runs"), 2U);
}

TEST_F(Sweeps, AFailedPointLosesNoOther) {
  const Outcome outcome = shell("bytelane compare word-at-1 --vary bus.lanes=3,4 --json -");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("3 is not a power of two"));
  EXPECT_EQ(Json(outcome.out)["runs.0.status"] + ' ' + Json(outcome.out)["runs.1.cycles"],
            "error 13");
  // DDR has no such bursts, so all its points fail.
  const Json mixed(
      shell("bytelane compare word-at-1 --memory sdr-133,ddr3-1600 --vary dram.burst=1,2 --json -")
          .out);
  EXPECT_EQ(mixed["runs.1.status"] + ' ' + mixed["runs.2.status"], "ok error");
  EXPECT_THAT(shell("bytelane compare word-at-1 --vary bus.lanes=3,4 --shard 1/2 --html -").out,
              testing::AllOf(HasSubstr("The run failed"), Not(HasSubstr("GB/s"))));
  EXPECT_EQ(
      shell("bytelane compare word-at-1 --shard 1/20 --csv e.csv --svg e.svg >/dev/null && ls").out,
      "e.csv\ne.svg\n");
}

TEST_F(Sweeps, TheBreakEvenRateCostsWhatItSays) {
  // On static RAM 1,000 loads take 1,000 cycles, and a split adds a transaction and a merge.
  std::string lines = "load 1 4\n";
  for (int i = 1; i < 1000; ++i) lines += "load 0 4\n";
  const Json split = run(lines, "--memory sram");
  EXPECT_EQ(split["break_even.per_1000"] + ' ' + split["break_even.percent_1"] + ' ' +
                split["break_even.percent_100"],
            "accesses 5.0 500.0");
  EXPECT_THAT(shell("bytelane compare t --memory sram | tr -s ' '").out,
              HasSubstr("split 2.0 1.00 5.00 50.0 500"));
  // Four instructions and a load take 5 cycles, and the split 2 more.
  const Json lackey = run("I 0,4\nI 4,4\nI 8,4\nI c,4\n L 1,4\n", "--memory sram");
  EXPECT_EQ(lackey["break_even.per_1000"] + ' ' + lackey["break_even.percent_10"],
            "instructions 62.5");
  // One split load in place of each would add 2 cycles to a run of 1,001.
  EXPECT_EQ(run("load 1 4\nidle 1000", "--memory sram")["break_even.percent_1"], "null");
}

using Terminal = ProgramTest;

TEST_F(Terminal, GetsColourAndProgressButAPipeDoesNot) {
  const auto on_terminal = [&](const std::string& command) {
    return shell("TERM=xterm script -qec '" + command + "' /dev/null").out;
  };
  EXPECT_THAT(on_terminal("NO_COLOR= bytelane run word-at-1"), HasSubstr("\x1b["));
  EXPECT_THAT(on_terminal("NO_COLOR=1 bytelane run word-at-1"), Not(HasSubstr("\x1b[")));
  // The run starts only once the reader's first buffer is full.
  const std::string slow =
      "(yes idle 0 | head -50000; sleep 1; echo idle 20000; echo load 0 4) | bytelane run -";
  EXPECT_THAT(on_terminal(slow), HasSubstr("\rbytelane: 0.0 million cycles"));
  const Outcome piped = shell(slow);
  EXPECT_THAT(piped.out + piped.err, Not(testing::AnyOf(HasSubstr("\r"), HasSubstr("\x1b"))));
}

TEST_F(Terminal, TablesFitItsWidth) {
  const std::string name(90, 'n');
  write(name, "load 1 4 pc=4");
  write("s.h", "struct s { char c; void (*" + name + ")(int, int, int); };");
  for (const std::string& arguments :
       {"compare word-at-1 " + name +
            " --machine all --vary dram.page_policy=open --vary cpu.merge_cycles=1",
        std::string("layout s.h --abi all"), std::string("list settings"),
        std::string("explain load 1 8 --machine textbook64 --policy per-lane")}) {
    EXPECT_GT(lines_of(shell("bytelane " + arguments + " | tee report").out).size(), 10U);
    EXPECT_EQ(shell("<report LC_ALL=C.UTF-8 grep -E '^.{101}' | grep -v 'void (\\*n.*;'").out, "")
        << arguments;
  }
  EXPECT_EQ(shell("for t in machines policies memories abis scenarios settings; do bytelane list "
                  "$t; done | grep '^ '")
                .out,
            "");
}

TEST_F(Sweeps, KeepTheRowsOfFaultsAndOfOtherMemoriesBesideOneThatIsRefused) {
  write("t", "load 1 4");
  const Json faults = json("compare t --machine m68000 --vary bus.lanes=2,3");
  EXPECT_EQ(faults["runs.0.status"], "fault");
  EXPECT_EQ(faults["runs.1.status"], "error");
  const Json memories = json("compare t --memory sdr-133,ddr3-1600 --set dram.timing.tFAW=40ns");
  EXPECT_EQ(memories["runs.0.status"], "error");
  EXPECT_EQ(memories["runs.1.status"], "ok");
}

TEST_F(Sweeps, TellApartFilesOfOneNameAndSkipWhatCannotRun) {
  write("t", "LD 0");
  for (const std::string name : {"x.toml", "d/x.toml"})
    write(name, "extends = 'textbook'\nbus.lanes = 2");
  EXPECT_EQ(json("compare t --machine x.toml,d/x.toml")["runs.1.machine"], "d/x.toml");
  const Outcome all = shell("bytelane compare t --memory all");
  EXPECT_EQ(all.status, 0);
  EXPECT_THAT(all.err, HasSubstr("cannot run t: sram"));
}

}  // namespace
}  // namespace bytelane::test
