// How --symbols finds its program in a lackey trace.

#include <fmt/format.h>

#include "tests/support/compilers.hpp"

namespace bytelane::test {
namespace {

using testing::HasSubstr;

class TracedProgram : public CompilingTest {
 protected:
  void trace(const std::string& flags) const {
    build("gcc -g -O2 " + flags,
          "__attribute__((noipa)) int get(const char* p) {\n  return *(const int*)p;\n}\n"
          "_Alignas(4) char bytes[8];\nint unused(int i) { return i + 1; }\n"
          "int main(int argc, char** argv) { return get(bytes + argc); }\n");
    require("valgrind -q --tool=lackey --trace-mem=yes --log-file=t ./a.out");
  }

  /// The trace t with all its code moved, as if Valgrind had loaded it elsewhere.
  void write_moved(const std::string& name, std::uint64_t distance) const {
    std::string moved;
    for (const std::string& line : lines_of(read("t"))) {
      moved +=
          line.starts_with("I ")
              ? fmt::format("I  {:08x}{}\n", std::stoull(line.substr(2), nullptr, 16) + distance,
                            line.substr(line.find(',')))
              : line + '\n';
    }
    write(name, moved);
  }

  static std::string site_of(const Json& result) {
    return result["hot_spots.0.function"] + ':' + result["hot_spots.0.line"];
  }
};

TEST_F(TracedProgram, IsFoundWhereverItWasLoaded) {
  for (const std::string flags : {"-static-pie -fPIE ", "-pie -fPIE "}) {
    trace(flags);
    for (const std::uint64_t distance : {0x400'0000ULL - 0x10'8000, 0x5555'5544'C000ULL}) {
      write_moved("moved", distance);
      EXPECT_EQ(site_of(json("run moved --symbols a.out --only get")), "get:2") << flags;
    }
  }
  for (const std::string command : {"run", "compare --policy split"}) {
    EXPECT_THAT(
        shell("gzip -1 <moved | bytelane " + command + " - --symbols a.out --only get --json -")
            .out,
        HasSubstr("\"get\""));
  }
  EXPECT_EQ(Json(shell("cat moved | bytelane run - --symbols a.out --json -").out)["cycles"],
            json("run moved")["cycles"]);
}

TEST_F(TracedProgram, IsFoundInAPartOfItsTrace) {
  trace("-pie -fPIE ");
  const std::string pc = json("run t --symbols a.out --only get")["hot_spots.0.pc"].substr(2);
  require("grep -i -B4 -A4 '^I  0*" + pc + ",' t > part");
  EXPECT_EQ(site_of(json("run part --symbols a.out --only get")), "get:2");
}

TEST_F(TracedProgram, AnotherBuildIsRefused) {
  for (const std::string flags : {"-pie -fPIE ", "-no-pie "}) {
    trace(flags);
    for (const std::string& other : {flags + "-O0", flags + "-Os", std::string("-O2 -static")}) {
      require("gcc -g a.c -o other " + other);
      EXPECT_THAT(refusal("run t --symbols other"), HasSubstr("not the build")) << flags << other;
    }
    require("objcopy --only-keep-debug a.out debug");
    EXPECT_EQ(site_of(json("run t --symbols debug --only get")), "get:2");
  }
}

TEST_F(TracedProgram, AFunctionThatNeverRanIsNoted) {
  trace("");
  const Outcome outcome = shell("bytelane run t --symbols a.out --only get,unused");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, HasSubstr("'unused', which --only names, never ran"));
  EXPECT_THAT(outcome.out, testing::Not(HasSubstr("'get'")));
  EXPECT_EQ(json("run t --symbols a.out --only unused")["notes.0.kind"], "only-never-ran");
}

using StrippedProgram = CompilingTest;

TEST_F(StrippedProgram, TakesOnlyItsOwnSymbols) {
  build(kPpc + "-O2 ", "int main(int argc, char** argv) { return argc - 1; }");
  require("powerpc-linux-gnu-strip a.out -o stripped && " + kPpc + "-O0 a.c -o other");
  EXPECT_EQ(json("run stripped --symbols a.out --only main")["exit_code"], "0");
  EXPECT_THAT(refusal("run stripped --symbols other"), HasSubstr("not the build"));
}

}  // namespace
}  // namespace bytelane::test
