#include <set>

#include "tests/support/program.hpp"

namespace bytelane::test {
namespace {

using Scenarios = ProgramTest;
using testing::HasSubstr;

TEST_F(Scenarios, EveryBuiltInOneMeetsItsExpectations) {
  const std::vector<std::string> listed = lines_of(shell("bytelane list scenarios").out);
  ASSERT_GE(listed.size(), 10U);
  for (const std::string& line : listed) {
    const std::string name = line.substr(0, line.find(' '));
    const Outcome outcome = shell("bytelane run " + name);
    EXPECT_THAT(outcome.status, testing::AnyOf(0, 3)) << name;
    EXPECT_EQ(outcome.err, "");
  }
  EXPECT_EQ(shell("bytelane compare trap-vs-split").status, 0);
}

TEST_F(Scenarios, AMissedExpectationIsStatus1UnlessTheMachineIsAnother) {
  write(
      "s.toml",
      "accesses = 'load 1 4'\n[expect]\ntransactions = 1\n[expect.trap]\ntraps = 1\nratio = 19.0");
  const Outcome outcome = shell("bytelane run s.toml");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err,
              HasSubstr("s.toml:3: expected transactions = 1 under native, but got 2"));
  EXPECT_EQ(shell("bytelane run s.toml --policy trap").status, 0);
  EXPECT_EQ(shell("bytelane run s.toml --machine ppc750").status, 0);

  write("s.toml", "accesses = '''load 0 4\nload 0 4\nload 1 4'''\n[expect]\nratio = 1.00");
  EXPECT_EQ(shell("bytelane run s.toml").status, 1);

  write("t", "load 0 4 expect=1");
  EXPECT_EQ(shell("bytelane run t").status, 1);
  EXPECT_EQ(shell("bytelane compare t").status, 0);
}

TEST_F(Scenarios, TheCommandLineOverridesTheScenarioWhichOverridesTheMachine) {
  write("dir/t", "load 0 4");
  write("dir/s.toml", "trace = 't'\nmachine = 'm68000'\n[bus]\nlanes = 1");
  EXPECT_EQ(json("run dir/s.toml")["transactions"], "4");
  EXPECT_EQ(json("run dir/s.toml --set bus.lanes=4")["transactions"], "1");
}

TEST_F(Scenarios, PatternsGenerateWhatTheySay) {
  write(
      "copy.toml",
      "accesses = 'init 0 01 02 03 04'\n[pattern]\nkind = 'copy'\nto = 0x101\nsize = 2\ncount = 2");
  const Json store(lines_of(shell("bytelane run copy.toml --log -").out).at(3));
  EXPECT_EQ(store["address"] + ' ' + store["value"], "0x103 0x403");

  write("r.toml",
        "[pattern]\nkind = 'random'\ncount = 4000\nsize = [2, 4, 8]\nmisaligned = 0.25\nseed = 5");
  const Json result = json("run r.toml");
  EXPECT_NEAR(result.number("misaligned"), 1000, 100);
  EXPECT_EQ(json("run r.toml")["cycles"], result["cycles"]);
  EXPECT_NE(json("run r.toml --set pattern.seed=6")["cycles"], result["cycles"]);
  EXPECT_EQ(json("run r.toml --set pattern.misaligned=0")["misaligned"], "0");
}

TEST_F(Scenarios, MistakesAreRefusedWithTheirLine) {
  for (const auto& [text, message] : std::map<std::string, std::string>{
           {"polcy = 'trap'", "s.toml:2: unknown key 'polcy'; did you mean 'policy'?"},
           {"policy = trap", "s.toml:2: not valid TOML"},
           {"machine = 'ppc705'", "s.toml:2: no machine named 'ppc705'; did you mean"},
           {"[bus]\nlanes = 3", "s.toml:3: bus.lanes: 3 is not a power of two"},
           {"[bus]\npolicy = 'trap'", "move 'policy' above"},
           {"[cache]\nsize = 1000", "s.toml:3: cache.size"},
           {"[dram.timing]\ntRCD = 15", "needs a unit"},
           {"[dram.timing]\ntREFI = '70 ns'", "no time between refreshes"},
           {"[alignment]\nflaot = { action = 'trap' }", "did you mean 'float'?"},
           {"[expect]\ncylces = 1", "s.toml:3: unknown key 'cylces'"},
           {"[pattern]\nkind = 'sweep'\nseed = 1", "s.toml:4: pattern.seed: means nothing"},
           {"extends = 's.toml'", "form a circle"}}) {
    write("s.toml", "accesses = 'load 0 4'\n" + text);
    EXPECT_THAT(refusal("run s.toml"), HasSubstr(message));
  }
  write("s.toml", "# a comment\r\naccesses = '''\r\nload 0 4\r\nlod 0 4\r\n'''");
  EXPECT_THAT(refusal("run s.toml"), HasSubstr("s.toml:4: unknown operation"));
  write("m.toml", "[chip]\nkind = 'sdr'\ntCK = '10 ns'");
  EXPECT_THAT(refusal("run word-at-1 --memory m.toml"), HasSubstr("'dram.banks' is missing"));
  EXPECT_THAT(refusal("run word-at-1 --machine m.toml"), HasSubstr("nothing of a CPU"));
  write("m.toml", "extends = 'sdr-133'\n[cpu]\nword = 8");
  EXPECT_THAT(refusal("run word-at-1 --memory m.toml"),
              HasSubstr("m.toml:3: cpu.word: a memory file"));
}

TEST_F(Scenarios, OneThatExtendsAnotherKeepsOnlyWhatStillHolds) {
  write("base.toml", "accesses = 'load 1 4'\nexpect.transactions = 9\nexpect.split.traps = 9");
  write("t", "load 0 4\nload 4 4");
  for (const auto& [own, status] : {std::pair{"lesson = 'x'", 1},
                                    {"policy = 'trap'", 0},
                                    {"policy = 'split'", 1},
                                    {"expect.native.transactions = 2", 0},
                                    {"trace = 't'", 0}}) {
    write("s.toml", std::string("extends = 'base.toml'\n") + own);
    EXPECT_EQ(shell("bytelane run s.toml").status, status) << own;
  }
  EXPECT_EQ(json("run s.toml")["accesses"], "2");
  write("base.toml",
        "pattern = { kind = 'stride', span = 64, stride = 8 }\nvary.bus.lanes = [2, 4]");
  for (const std::string own : {"pattern.count = 3", "pattern = { kind = 'random', count = 3 }"}) {
    write("s.toml", "extends = 'base.toml'\nbus.lanes = 8\n" + own);
    const Json result = json("compare s.toml --policy split");
    EXPECT_EQ(result.size("runs"), 1U);
    EXPECT_EQ(result["runs.0.accesses"], "3");
  }
}

TEST_F(Scenarios, NoExpectationIsPassedOverInSilence) {
  write("s.toml", "accesses = 'load 1 4'\nexpect.cycles = 13\nexpect.native.cycles = 99");
  EXPECT_THAT(refusal("run s.toml"), HasSubstr("[expect.native] too"));
  write("s.toml", "accesses = 'load 1 4'\nexpect.cyclez = 13\nvary.bus.lanes = [2, 4]");
  EXPECT_THAT(refusal("compare s.toml"), HasSubstr("did you mean 'cycles'"));
}

TEST_F(Scenarios, ARandomPatternReachesAllOfItsSpanAndNoMore) {
  write(
      "s.toml",
      "[pattern]\nkind = 'random'\naddress = 2\nspan = 9\nsize = 4\nmisaligned = 0.5\ncount = 200");
  std::set<std::string> seen;
  for (const std::string& line : lines_of(shell("bytelane run s.toml --log -").out))
    seen.insert(Json(line)["address"]);
  EXPECT_THAT(seen, testing::ElementsAre("0x2", "0x3", "0x4", "0x5", "0x6", "0x7"));
}

}  // namespace
}  // namespace bytelane::test
