#include "bytelane/cpu/lsu/alignment.hpp"

#include <gmock/gmock.h>

// AlignmentJudge, on a machine that starts as the textbook one.

namespace bytelane::test {
namespace {

class Judge : public testing::Test {
 protected:
  Verdict judge(Policy policy, Address address, unsigned size,
                AccessClass kind = AccessClass::integer) {
    return AlignmentJudge(cpu, policy, regions, true).judge({Direction::load, kind, size, address});
  }

  CpuConfig cpu;
  RegionMap regions;
};

TEST_F(Judge, AnAccessNeedsItsSizeUpToTheWord) {
  EXPECT_FALSE(judge(Policy::native, 2, 2).misaligned);
  EXPECT_TRUE(judge(Policy::native, 2, 4).misaligned);
  EXPECT_FALSE(judge(Policy::native, 4, 8).misaligned);
  cpu.rules[AccessClass::floating].align = 8;
  EXPECT_TRUE(judge(Policy::native, 4, 8, AccessClass::floating).misaligned);
  EXPECT_FALSE(judge(Policy::native, 1, 8, AccessClass::string).misaligned);
}

TEST_F(Judge, APolicyThatTheCoreCannotFollowIsAWhatIf) {
  EXPECT_FALSE(judge(Policy::split, 1, 4).what_if);
  EXPECT_TRUE(judge(Policy::trap, 1, 4).what_if);
  EXPECT_FALSE(judge(Policy::bytewise, 1, 4).what_if);  // That is the compiler's choice.
  cpu.switchable.insert(Action::trap);
  EXPECT_FALSE(judge(Policy::fault, 1, 4).what_if);
}

TEST_F(Judge, ATrapWithNoHandlerIsAFault) {
  cpu.rules[AccessClass::integer].action = Action::trap;
  EXPECT_EQ(judge(Policy::native, 1, 4).action, Action::trap);
  cpu.handler.installed = false;
  EXPECT_EQ(judge(Policy::native, 1, 4).action, Action::fault);
  EXPECT_EQ(judge(Policy::trap, 1, 4).action, Action::trap);
}

TEST_F(Judge, NoPolicySavesAMisalignedAtomicOrDeviceAccess) {
  cpu.device_traps = true;
  regions.add({0x100, 0x1FF, RegionKind::device});
  for (const Policy policy : all_of<Policy>()) {
    EXPECT_EQ(judge(policy, 2, 4, AccessClass::atomic).action, Action::fault);
    EXPECT_EQ(judge(policy, 0xFE, 4).reason, Reason::device);
  }
}

TEST_F(Judge, ABoundaryTrapsAlignedAccessesToo) {
  cpu.rules[AccessClass::floating].traps_across = 16;
  EXPECT_EQ(judge(Policy::native, 8, 8, AccessClass::floating).action, Action::aligned);
  EXPECT_EQ(judge(Policy::native, 12, 8, AccessClass::floating).action, Action::trap);
  EXPECT_EQ(judge(Policy::split, 13, 8, AccessClass::floating).action, Action::trap);
  EXPECT_FALSE(judge(Policy::trap, 13, 8, AccessClass::floating).what_if);
}

TEST_F(Judge, APcThatWasCompiledBytewiseStaysSo) {
  AlignmentJudge bytewise(cpu, Policy::bytewise, regions, false);
  const Access aligned{.size = 4, .address = 8, .pc = 0x40};
  EXPECT_TRUE(bytewise.is_plain(aligned));
  bytewise.judge({.size = 4, .address = 1, .pc = 0x40});
  EXPECT_FALSE(bytewise.is_plain(aligned));
  EXPECT_EQ(bytewise.judge(aligned).action, Action::bytewise);
}

}  // namespace
}  // namespace bytelane::test
