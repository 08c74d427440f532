#include <gmock/gmock.h>

#include "tests/support/compilers.hpp"

// The aligned baseline, and what each access is charged beyond it.

namespace bytelane::test {
namespace {

using Baseline = CompilingTest;

TEST_F(Baseline, TakesADoubleToAMultipleOfEight) {
  // Each double lies across two lines of its own, and needs only one when it is aligned.
  std::string trace;
  for (int i = 0; i < 100; ++i)
    trace += "load " + std::to_string(0x101E + 64 * i) + " 8 class=float\n";
  const Json result = run(trace, "--machine ppc405");
  EXPECT_EQ(result["cache.misses"], "200");
  EXPECT_NEAR(result.number("ratio"), 2, 0.15);
}

TEST_F(Baseline, ChargesNoPcForAMissThatOnlyMoved) {
  // The second load crosses into the line that the first load of the next round would have missed.
  std::string trace;
  for (int i = 0; i < 1000; ++i) {
    trace += "load " + std::to_string(32 * i + 1) + " 4 pc=4\n";
    trace += "load " + std::to_string(32 * i + 29) + " 4 pc=8\n";
  }
  const Json result = run(trace, "--machine ppc750");
  EXPECT_EQ(result["hot_spots.0.pc"] + ' ' + result["hot_spots.0.extra_cycles"],
            "0x8 2000");  // A look-up and a merge each.
  EXPECT_EQ(result["hot_spots.1.pc"] + ' ' + result["hot_spots.1.extra_cycles"], "0x4 0");
}

TEST_F(Baseline, AnInstructionFollowsOneRuleInTracesAndPrograms) {
  build(kPpc + kBare, ".globl _start\n_start: subi 4, 1, 18\nlswi 5, 4, 8\nli 3, 0\nli 0, 1\nsc\n",
        "a.s");
  const std::string options = " --machine ppc750 --set cache.size=0";
  const std::string lswi = "load 0x2FFE 8 insn=0x7CA444AA";
  for (const Json& result : {json("run a.out" + options), run(lswi, options)}) {
    // The 750's manual, 4.5.6, lists no string instruction in big-endian mode.
    EXPECT_EQ(result["accesses"] + ' ' + result["traps"] + ' ' + result["transactions"], "1 0 3");
  }
  EXPECT_EQ(run(lswi, "--machine ppc603e-le")["status"], "fault");
}

TEST_F(Baseline, The486ChecksADoubleForEightBytes) {
  EXPECT_EQ(run("load 4 8 class=float", "--machine i486 --policy fault")["status"], "fault");
  EXPECT_EQ(run("load 4 8 class=float", "--machine i486")["transactions"], "1");
}

}  // namespace
}  // namespace bytelane::test
