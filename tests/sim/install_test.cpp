#include <gmock/gmock.h>

#include "tests/support/compilers.hpp"

namespace bytelane::test {
namespace {

using Installed = CompilingTest;
using testing::HasSubstr;

TEST_F(Installed, WorksFromAnyPrefixAndServesAnotherProject) {
  require("cmake --install \"$(dirname '" BYTELANE_PROGRAM
          "')/..\" --component Unspecified --prefix \"$PWD/first\" && mv first 'moved é' && ln -s "
          "'moved é/bin/bytelane' link");
  EXPECT_THAT(shell("./link compare struct-pack-n --memory ddr3-1600").out, HasSubstr("Cheapest"));

#ifndef __SANITIZE_ADDRESS__  // The library would need the sanitizers' flags.
  require("cmake -S '" BYTELANE_SOURCE
          "/docs/examples' -B b -DCMAKE_PREFIX_PATH=\"$PWD/moved é\" && cmake --build b --target "
          "compare board");
  EXPECT_THAT(shell("b/compare").out, HasSubstr("split: 13 cycles, against 7 if aligned"));
  // Two words of two clocks each, and a cycle to merge them.
  EXPECT_THAT(shell("b/board").out, HasSubstr("0x44332211: 2 transactions in 5 cycles"));
  EXPECT_THAT(shell("b/compare").out, HasSubstr("trap: 133 cycles"));  // As on textbook.
#endif

  require("rm -r 'moved é/libexec'");
  EXPECT_THAT(shell("echo 'struct s { int i; };' | ./link layout -").err,
              HasSubstr("built without it"));
  EXPECT_EQ(shell("./link run word-at-1").status, 0);
}

TEST_F(Installed, InsideAnotherProjectItAddsOnlyTheModels) {
  require("cmake -S '" BYTELANE_SOURCE
          "/docs/examples' -B b -G Ninja -DBYTELANE_GIT=unused "
          "-DFETCHCONTENT_SOURCE_DIR_BYTELANE='" BYTELANE_SOURCE "'");
  EXPECT_THAT(
      shell("ninja -C b -t targets all").out,
      testing::AllOf(HasSubstr("libbytelane_models.a"), testing::Not(HasSubstr("bytelane_sim"))));
}

TEST_F(Installed, BashCompletesCommandsOptionsAndNames) {
  const auto completions = [&](const std::string& words) {
    write("c.sh", ". '" BYTELANE_SOURCE "/sim/packaging/completion.bash'; COMP_WORDS=(bytelane " +
                      words +
                      "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _bytelane bytelane "
                      "\"${COMP_WORDS[-1]}\" \"${COMP_WORDS[-2]}\"; echo \"${COMPREPLY[*]}\"");
    return shell("bash c.sh").out;
  };
  EXPECT_EQ(completions("co"), "compare\n");
  EXPECT_EQ(completions("compare --sh"), "--shard\n");
  EXPECT_EQ(completions("run trap-"), "trap-vs-split\n");
  EXPECT_EQ(completions("compare t --machine i486,ppc7"), "i486,ppc750\n");
  EXPECT_EQ(completions("run t --set bus.la"), "bus.lanes=\n");
}

}  // namespace
}  // namespace bytelane::test
