#include "tests/support/compilers.hpp"

namespace bytelane::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

class Reporting : public CompilingTest {
 protected:
  /// The text report of `bytelane ARGUMENTS` on one line, with single blanks.
  [[nodiscard]] std::string text(const std::string& arguments) const {
    return shell("bytelane " + arguments + " 2>&1 | tr -s ' \\n' ' '").out;
  }
};

TEST_F(Reporting, EveryFormatCarriesEachCaveat) {
  write("wrap", "LD 0x0\nLD 0x8000000000\n");
  write("wide", "I  00109000,4\n L 1ffefff004,8\nI  00109000,4\n L 1ffefff00c,8\n");
  write("missed", "load 0 4 expect=1\n");
  write("board", "load 1 4\n");
  write("board.toml", "extends = 'ppc750'\nmemory = 'ddr3-1600'\n[dram.timing]\ntRCD = '30 ns'\n");
  struct Case {
    std::string command, kind, words;
  };
  for (const auto& [command, kind, words] : std::vector<Case>{
           {"run wrap", "wrapped-addresses", "wrapped"},
           {"run wide", "off-natural-alignment", "2 accesses are aligned for this machine, but"},
           {"run missed", "missed-values", "missed the expected value"},
           {"run word-at-1 --set sram.wait_states=1", "idle-setting", "has no effect"},
           {"explain load 1 4 --set sram.wait_states=1", "idle-setting", "has no effect"},
           {"run board --machine ./board.toml --memory sdr-133", "dropped-setting", "tRCD"},
           {"run word-at-1 --policy rotate", "what-if", "the real core cannot"},
           {"run word-at-1 --policy rotate", "wrong-data", "touched the wrong bytes"},
           {"run word-at-1 --policy fault", "fault", "Stopped by a fault"},
           {"run word-at-1 --policy trap", "first-trap", "The first trap"},
           {"run word-at-1 --machine i486", "unchecked-expectations", "was not checked"},
           {"explain load 1 4 --policy per-lane", "address-pins", "128 address pins"},
           {"explain load 1 4 --policy rotate", "what-if", "the real core cannot"},
           {"explain load 2 8", "assumed-access", "names no class"}}) {
    SCOPED_TRACE(command);
    EXPECT_THAT(text(command + " --json j --csv c --html h"), HasSubstr(words));
    EXPECT_THAT(Json(read("j")).note(kind), HasSubstr(words));
    EXPECT_THAT(lines_of(read("c")).at(1), HasSubstr(kind));
    EXPECT_THAT(read("h"), HasSubstr(words));
  }
  EXPECT_EQ(json("run aligned-word").size("notes"), 0U);
  EXPECT_THAT(text("compare wide"),
              AllOf(HasSubstr("No access is misaligned"), HasSubstr("A 64-bit machine pays")));
  EXPECT_EQ(json("run wide --machine textbook64").note("off-natural-alignment"), "");
}

TEST_F(Reporting, AWarningReachesStandardErrorWhereverTheReportGoes) {
  write("wrap", "LD 0x8000000000\n");
  for (const std::string output : {">report", "--json -", "--csv -", "--log -"})
    EXPECT_THAT(shell("bytelane run wrap " + output).err, HasSubstr("wrapped")) << output;
}

TEST_F(Reporting, AComparisonSaysInJsonWhyItRanksNothing) {
  const Json result = json("compare word-at-1 --memory sdr-133,ddr3-1600");
  EXPECT_THAT(result.note("not-ranked"), HasSubstr("the CPU's clock"));
  EXPECT_NE(result.note("clocks-differ", "runs.1.notes"), "");

  write("timed", "0x0 READ 0\n0x40 READ 1000\n");
  const std::string command =
      "compare timed --memory ddr3-1600,ddr4-2400 --set dram.request_size=64";
  EXPECT_THAT(json(command).note("not-ranked"), HasSubstr("plays it faster"));
  EXPECT_EQ(json(command + " --set 'dram.trace_clock=200 MHz'").size("notes"), 0U);
}

TEST_F(Reporting, ChargesAndSideEffectsAddUpToTheExtraCycles) {
  // On an open row, a second transaction takes 5 cycles and the merge 1. The load at 0xFFE also
  // opens a second row, which the baseline never touches.
  const Json result = run("load 0x1 4 pc=0x10\nload 0x5 4\nload 0xFFE 4 pc=0x20\n");
  ASSERT_EQ(result.size("sites"), 2U);
  EXPECT_EQ(result["sites.0.extra_cycles"], "6");
  EXPECT_EQ(result["sites.1.extra_cycles"], "6");
  EXPECT_EQ(result["sites.1.line"], "null");
  EXPECT_EQ(result.size("sites.0.callers"), 0U);
  EXPECT_GT(result.number("side_effect_cycles"), 0);
  EXPECT_EQ(result.number("side_effect_cycles"), result.number("extra_cycles") - 3 * 6);
  EXPECT_THAT(text("run t"), HasSubstr("side effects " + result["side_effect_cycles"]));
  EXPECT_EQ(json("run t --policy fault")["side_effect_cycles"], "null");
}

TEST_F(Reporting, AnUnrolledLoopIsOneSite) {
  build(kPpc + "-O2 ", R"(static _Alignas(64) char b[8192];
__attribute__((noinline)) int one(const int* p) { return *p; }
__attribute__((noinline)) int sum(const int* p) { int s = 0;
#pragma GCC unroll 4
  for (int i = 0; i < 1000; i++) s += p[i];
  return s; }
int main(int c, char** v) { int s = sum((void*)(b + c));
  for (int i = 0; i < 400; i++) s += one((void*)(b + c + 4 * i));
  return s; })");
  const std::string options = "a.out --policy trap --only sum --only one";
  const Json result = json("run " + options);
  EXPECT_EQ(result["hot_spots.0.line"], "2");
  ASSERT_EQ(result.size("sites"), 2U);
  EXPECT_EQ(result["sites.0.function"] + ':' + result["sites.0.line"], "sum:5");
  EXPECT_EQ(result["sites.0.misaligned"], "1000");
  EXPECT_EQ(result["sites.1.misaligned"], "400");
  EXPECT_EQ(result.number("sites.0.extra_cycles") + result.number("sites.1.extra_cycles") +
                result.number("side_effect_cycles"),
            result.number("extra_cycles"));
  EXPECT_THAT(text("run " + options + " --html h"),
              ContainsRegex(" 1000 1 .* a.c:5: [^:]*3 more instructions .* 400 1 .* a.c:2"));
  EXPECT_THAT(read("h"), ContainsRegex("a.c:5.*>1000<.*a.c:2.*>400<"));
}

TEST_F(Reporting, AMissThatOnlyMovedIsChargedToNoLine) {
  build(kPpc + "-O2 ", R"(char a[40000] __attribute__((aligned(32)));
int main(int c, char** v) { int s = 0;
  for (int i = 0; i < 1000; i++) { volatile int* p = (int*)(a + 32 * i + c);
    s += p[0];
    s += p[7]; }
  return s; })");
  const Json result = json("run a.out --only main");
  ASSERT_EQ(result.size("sites"), 2U);
  // Line 5 crosses into the next cache line, for a second look-up and a merge. Line 4 stays
  // within a double word, and its line has been filled by then.
  EXPECT_EQ(result["sites.0.line"], "5");
  EXPECT_LE(result.number("sites.0.extra_cycles"), 2 * 1000);
  EXPECT_EQ(result["sites.1.extra_cycles"], "0");
}

TEST_F(Reporting, SeveralInputsAreDrawnAndRankedByTheirCycles) {
  // The first has the higher ratio, 13 cycles against 7, and the second five times its cycles.
  write("quick", "load 1 4\n");
  write("slow", "load 0 4\nidle 58\n");
  EXPECT_THAT(text("compare quick slow --svg s --html h"),
              HasSubstr("right data: quick. The costliest, slow, takes 5.00x the cycles."));
  const auto blocks = [&](const std::string& input) {
    return std::stoi(
        shell("bytelane compare quick slow | grep '^" + input + "' | grep -o █ | wc -l").out);
  };
  EXPECT_GT(blocks("slow"), 4 * blocks("quick"));
  EXPECT_THAT(read("s"), HasSubstr("65 cycles, 5.00x the least"));
  EXPECT_THAT(read("h"), HasSubstr(R"(class="verdict">Cheapest with the right data: quick.)"));
}

TEST_F(Reporting, SeveralInputsAreRankedNoMoreFreelyThanOne) {
  write("a", "load 1 4\n");
  write("b", "load 1 4\nload 9 4\n");
  const std::string clocks = "compare a b --memory sdr-133,ddr4-2400";
  EXPECT_THAT(json(clocks).note("not-ranked"), HasSubstr("the CPU's clock"));
  EXPECT_THAT(text(clocks), AllOf(HasSubstr("The bars show time"), Not(HasSubstr("of least"))));

  // Both machines idle for as many cycles, but those of the second are a quarter as long.
  write("c", "idle 1000\nload 0 4\n");
  write("d", "idle 2000\nload 0 4\n");
  write("fast.toml", "extends = 'textbook'\n[cpu]\nclock_multiple = 4\n");
  EXPECT_THAT(text("compare c d --machine textbook,fast.toml"),
              HasSubstr("right data: c fast.toml."));

  write("q1", "LD 0\nLD 64\n");
  write("q2", "LD 0\nLD 8192\nLD 16384\n");
  const std::string requests = "compare q1 q2 --memory sdr-133,ddr3-1600";
  EXPECT_THAT(json(requests).note("not-ranked"), HasSubstr("different amounts of data"));
  EXPECT_THAT(text(requests + " --set dram.request_size=64"), HasSubstr("Fastest: q1 ddr3-1600"));
}

TEST_F(Reporting, RunsThatDidNothingAreNotRanked) {
  build(kPpc + "-O2 ", "int never(int* p) { return *p; }\nint main() { return 0; }");
  EXPECT_THAT(text("compare a.out --only never"),
              AllOf(HasSubstr("none of them did any work"), Not(HasSubstr("Cheapest"))));
}

TEST_F(Reporting, AMachineWithNoHandlerIsLentOneAtItsOwnCosts) {
  for (const std::string machine : {"rv32-split", "ppc603e-le"}) {
    EXPECT_THAT(text("explain load 1 4 --policy trap --machine " + machine),
                AllOf(HasSubstr("lends it a modelled one"), Not(HasSubstr("textbook"))));
  }
}

TEST_F(Reporting, TheRemedyForADoubleFromMemcpyIsTheCompilersOption) {
  build(kPpc + "-O2 ", R"(#include <string.h>
char from[99] __attribute__((aligned(8))); volatile int two = 2; volatile double twice;
int main() { double d; memcpy(&d, from + two, 8); twice = 2 * d; return 0; })");
  EXPECT_THAT(json("run a.out --only main").note("first-trap"),
              AllOf(HasSubstr("-mstrict-align"), Not(HasSubstr("copy it with memcpy"))));
  require(kPpc + "-O2 -mstrict-align a.c");
  EXPECT_EQ(json("run a.out --only main")["traps"], "0");
}

TEST_F(Reporting, AWhatIfIsNeverCheapestWithoutTheCheapestRealChoice) {
  const std::string command = "compare trap-vs-split --machine mips32 --policy ";
  EXPECT_THAT(text(command + "split,trap,bytewise"),
              HasSubstr("right data: split*. Cheapest that the real core can do: bytewise."));
  EXPECT_THAT(text(command + "split,per-lane,fault"),
              HasSubstr("No run that the real core can do"));
}

TEST_F(Reporting, TheRemedyForTheCompilersOwnAccessIsItsOption) {
  const std::string options = "run a.out --machine ppc440-strict --policy fault --only ";
  const std::string data = R"(#include <string.h>
char from[99] __attribute__((aligned(8))), to[99] __attribute__((aligned(8)));
volatile int one = 1;
)";
  build(kPpc + "-O2 ", data + "int main() { int v; memcpy(&v, from + one, 4); return v; }");
  EXPECT_THAT(json(options + "main")["fault.remedy"],
              AllOf(HasSubstr("-mstrict-align"), Not(HasSubstr("copy it with memcpy"))));
  require(kPpc + "-O2 -mstrict-align a.c");
  EXPECT_EQ(json(options + "main")["status"], "ok");

  build(kPpc + "-O2 ", data +
                           "__attribute__((noipa)) int __memcpy_fast(int* p) { return *p; }\n"
                           "int main() { return __memcpy_fast((int*)(from + one)); }");
  EXPECT_THAT(json(options + "__memcpy_fast")["fault.remedy"], HasSubstr("C library's own code"));

  EXPECT_THAT(json("explain load 1 4 --machine cortex-m4 --policy fault")["fault.remedy"],
              HasSubstr("-mno-unaligned-access"));
  EXPECT_THAT(json("explain load 1 4 --machine cortex-m0")["fault.remedy"],
              EndsWith("memcpy in place of a cast pointer."));
}

TEST_F(Reporting, TheRemedyForRamInADeviceRegionIsTheMpu) {
  EXPECT_THAT(json("explain load 0xC0000002 4 --machine cortex-m4")["fault.remedy"],
              HasSubstr("MPU"));
}

TEST_F(Reporting, ADumpOfAnAlignedAddressNearZeroIsANullPointer) {
  EXPECT_THAT(text("explain DEAR=0x10 ESR=0x800000 --machine ppc440-strict"),
              AllOf(HasSubstr("the address is aligned"), HasSubstr("null pointer"),
                    Not(HasSubstr("zero"))));
  // ESR[FP] is clear, so this is not a double that crosses 16 bytes.
  EXPECT_EQ(json("explain DEAR=0xC ESR=0 --machine ppc440-strict")["status"], "ok");
}

TEST_F(Reporting, AUsageFaultMayBeAPlainLoadWithTheCheckOn) {
  EXPECT_THAT(text("explain CFSR=0x1000000 address=0x20001235 --machine cortex-m4"),
              AllOf(HasSubstr("also be a plain load"), HasSubstr("UNALIGN_TRP")));
}

TEST_F(Reporting, AWhatIfTellsWhatTheRealCoreWouldDoWithThatAccess) {
  EXPECT_THAT(text("explain load 1 8 class=multiple --policy rotate "
                   "--set alignment.multiple.always_traps=true"),
              HasSubstr("The rule of textbook itself is to raise"));
}

TEST_F(Reporting, AnUndefinedNameInCapitalsAfterAStructIsNotTakenForAVariable) {
  for (const std::string name : {"ATTR_PK", "WIRE"}) {
    write("s.h", "struct s { char c; int i; } " + name + ";\n");
    EXPECT_THAT(refusal("layout s.h"), HasSubstr("-D'" + name + "="));
  }
  for (const std::string source :
       {"extern struct s { int i; } UART;", "volatile struct s { int i; } UART;",
        "struct { int i; } UART;", "struct s { int i; } A, B;",
        "struct s { int i; }; struct s UART;"}) {
    write("s.h", source);
    EXPECT_EQ(shell("bytelane layout s.h").status, 0) << source;
  }
}

TEST_F(Reporting, OnlyATerminalGetsColour) {
  const std::string command = "bytelane compare trap-vs-split";
  const auto on_terminal = [&](const std::string& environment) {
    return shell("env -u NO_COLOR " + environment + " script -qec '" + command + "' /dev/null").out;
  };
  EXPECT_THAT(on_terminal("TERM=xterm"),
              AllOf(HasSubstr("\x1b[1mtrap-vs-split"), HasSubstr("\x1b[32mCheapest"),
                    HasSubstr("\x1b[31mStopped by"), HasSubstr("\x1b[36m█")));
  EXPECT_THAT(on_terminal("TERM=xterm NO_COLOR=1"), Not(ContainsRegex("\x1b\\[[0-9]+m")));
  EXPECT_THAT(shell(command).out, Not(HasSubstr("\x1b")));
}

TEST(TestSupport, AMissingJsonKeyFailsTheTest) {
  const Json json(R"({"list": [], "object": {"key": 1}})");
  EXPECT_EQ(json.size("list"), 0U);
  EXPECT_THROW(json["absent"], std::out_of_range);
  EXPECT_THROW(json["object"], std::out_of_range);
  EXPECT_THROW(static_cast<void>(json.size("absent")), std::out_of_range);
}

}  // namespace
}  // namespace bytelane::test
