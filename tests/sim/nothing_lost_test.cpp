// What is left after a run that could not end well.

#include <span>

#include "tests/support/program.hpp"

namespace bytelane::test {
namespace {

using testing::HasSubstr;

/// A shell test that the process `$pid`, or a child, has written much to a draft with no name.
const std::string kDraftIsLarge =
    "[ -n \"$(for p in $pid $(cat /proc/$pid/task/$pid/children); do find -L /proc/$p/fd -maxdepth "
    "1 -type f -links 0 -size +20k; done)\" ]";

class NothingLost : public ProgramTest {
 protected:
  /// Interrupts the command itself, not its children, once `is_ready` holds.
  [[nodiscard]] Outcome interrupt(const std::string& arguments, const std::string& is_ready) const {
    return shell("env --default-signal=INT bytelane " + arguments +
                 " & pid=$!; for i in $(seq 3000); do " + is_ready +
                 " && break; sleep 0.01; done; cat /proc/$pid/task/$pid/children > children; kill "
                 "-INT $pid; wait $pid");
  }
};

TEST_F(NothingLost, CtrlCLeavesAWaveformThatEndsOnAWholeLine) {
  write("t", "load 1 4\nidle 100000000000");
  const Outcome outcome = interrupt("run t --vcd w.vcd.gz --vcd-limit 100G", kDraftIsLarge);
  EXPECT_EQ(outcome.status, 130);
  EXPECT_THAT(shell("gzip -t w.vcd.gz && zcat w.vcd.gz | tail -c 1; ls -A").out,
              "\nchildren\nt\nw.gtkw\nw.vcd.gz\n");
}

TEST_F(NothingLost, CtrlCKeepsASweepsFinishedRowsAndLeavesNoChild) {
  const Outcome outcome = interrupt(
      "compare trap-vs-split --policy split --set pattern.stride=0 --vary "
      "pattern.count=10,1000000000 --jobs 1 --csv - --log l",
      "[ -f l.pattern.count=10 ] && " + kDraftIsLarge);
  EXPECT_EQ(outcome.status, 130);
  ASSERT_EQ(lines_of(outcome.out).size(), 3U);
  EXPECT_THAT(lines_of(outcome.out)[1], HasSubstr(",ok,"));
  EXPECT_NE(read("children"), "");
  EXPECT_EQ(shell("for child in $(cat children); do ls -d /proc/$child; done; ls -d .byte*").out,
            "");
}

TEST_F(NothingLost, CtrlCKeepsTheRowsOfEveryBatchOfALargeSweep) {
  const Outcome outcome = interrupt(
      "compare trap-vs-split --policy split --set pattern.stride=0 --vary "
      "pattern.count=$(seq -s, 150),1000000000,$(seq -s, 151 299) --jobs 1 --csv - --log l",
      "[ -f l.pattern.count=150 ] ");
  EXPECT_EQ(outcome.status, 130);
  const std::vector<std::string> rows = lines_of(outcome.out);
  ASSERT_EQ(rows.size(), 301U);
  EXPECT_THAT(std::span(rows).subspan(1, 150), testing::Each(HasSubstr(",ok,")));
  EXPECT_THAT(std::span(rows).subspan(151), testing::Each(HasSubstr(",error,")));
}

TEST_F(NothingLost, AKilledProcessLeavesNoDraft) {
  write("old", "kept");
  for (const std::string victim : {"$pid", "$(cat /proc/$pid/task/$pid/children)"}) {
    const Outcome outcome = shell(
        "bytelane compare trap-vs-split --policy split --set pattern.stride=0 --set "
        "pattern.count=1000000000 --json old --log l & pid=$!; for i in $(seq 3000); do " +
        kDraftIsLarge + " && break; sleep 0.01; done; kill -KILL " + victim + "; wait; ls -A");
    EXPECT_EQ(outcome.out + read("old"), "old\nkept") << victim;
  }
}

TEST_F(NothingLost, AReplacedFileKeepsItsMode) {
  write("old", "kept");
  EXPECT_EQ(shell("chmod 640 old; umask 022; bytelane run word-at-1 --json old --csv new "
                  ">/dev/null; stat -c %a old new")
                .out,
            "640\n644\n");
}

TEST_F(NothingLost, AClosedPipeIsNoSuccess) {
  for (const std::string ignoring : {"", "trap '' PIPE; "}) {
    const std::string status = shell(ignoring +
                                     "(bytelane run trap-vs-split --set pattern.count=100000 --log "
                                     "- --json j; echo $? > status) | true; cat status; ls -A")
                                   .out;
    EXPECT_THAT(status, testing::AnyOf("141\nstatus\n", "2\nstatus\n"));
  }
}

TEST_F(NothingLost, AFullDiskLeavesTheOldFile) {
  for (const std::string option : {"--log", "--vcd", "--html", "--json", "--commands"}) {
    write("old", "kept");
    EXPECT_EQ(
        shell("trap '' XFSZ; ulimit -f 1; bytelane run trap-vs-split " + option + " old").status, 2)
        << option;
    EXPECT_EQ(shell("cat old; ls -A").out, "keptold\n") << option;
  }
}

TEST_F(NothingLost, OneFailedReportKeepsTheOthersOldFile) {
  write("old", "kept");
  EXPECT_THAT(refusal("run word-at-1 --json old --csv /dev/full"), HasSubstr("cannot write"));
  EXPECT_EQ(read("old"), "kept");
}

TEST_F(NothingLost, AnInputIsSafeBehindAStandardStream) {
  write("h", "struct s { int i; };");
  write("t", "load 1 4");
  EXPECT_THAT(refusal("layout - --csv h <h"), HasSubstr("is an input"));
  EXPECT_THAT(refusal("run t --csv - >>t"), HasSubstr("is an input"));
  EXPECT_EQ(read("h") + read("t"), "struct s { int i; };load 1 4");
}

TEST_F(NothingLost, AnOutputThatCannotBeWrittenIsRefusedBeforeTheRun) {
  EXPECT_THAT(shell("mkdir z.gtkw; bytelane run word-at-1 --vcd z.vcd").err,
              HasSubstr("z.gtkw: it is a directory"));
  EXPECT_EQ(shell("ls -A").out, "z.gtkw\n");
}

TEST_F(NothingLost, AnAccessTooLongToDrawStillGetsItsPage) {
  write("t", "load 1 4096");
  EXPECT_THAT(shell("bytelane run t --policy trap --set handler.byte_cycles=100000 --html -").out,
              testing::AllOf(HasSubstr("One access, step by step"),
                             testing::Not(HasSubstr("Timing diagram"))));
}

}  // namespace
}  // namespace bytelane::test
