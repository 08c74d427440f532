#include <gmock/gmock.h>

#include "tests/support/browser.hpp"
#include "tests/support/compilers.hpp"

namespace bytelane::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class Pages : public CompilingTest {
 protected:
  [[nodiscard]] Browser open(const std::string& page) const {
    return {path_of(page), path_of("profile")};
  }
  [[nodiscard]] std::string page(const std::string& arguments) const {
    return shell("bytelane " + arguments + " --html -").out;
  }
};

TEST_F(Pages, AReaderStepsThroughAnAccessAndFindsTheFigures) {
  const Json result = json("compare trap-vs-split --html c.html");
  Browser browser = open("c.html");
  const std::string text = browser.evaluate("document.body.innerText");
  for (std::size_t i = 0; i < result.size("runs"); ++i) {
    const auto at = [&](const std::string& key) {
      return result["runs." + std::to_string(i) + '.' + key];
    };
    EXPECT_THAT(text, HasSubstr(at("policy") + (at("what_if") == "true" ? "*\t" : "\t") +
                                at("cycles") + '\t' + at("transactions") + '\t' + at("traps")));
  }

  const auto step = [&] {
    return browser.evaluate("document.querySelector('.stepper [aria-live]').innerText");
  };
  EXPECT_THAT(step(), HasSubstr("0x1 is not a multiple of 4"));
  browser.evaluate("document.querySelectorAll('.controls button')[1].focus()");
  browser.press("Enter");
  EXPECT_THAT(step(), testing::AllOf(HasSubstr("transaction 1: read word 0x0"),
                                     Not(HasSubstr("transaction 2"))));
  browser.press("ArrowRight");
  EXPECT_THAT(step(), HasSubstr("transaction 2: read word 0x4"));
  browser.press("End");
  EXPECT_THAT(step(), HasSubstr("= 0x44332211"));

  browser.set_width(360);
  EXPECT_EQ(browser.evaluate("document.documentElement.scrollWidth <= innerWidth"), "true");
  EXPECT_THAT(browser.complaints, IsEmpty());
}

TEST_F(Pages, AUsersTextStaysTextAndHotSpotsShowTheirSource) {
  build(kPpc + "-o '<img src=x>' ",
        "int at(char* p) { return *(volatile int*)(p + 1); } // </script><b>\nchar b[8];\nint "
        "main() { return at(b); }");
  require("bytelane run '<img src=x>' --html p.html");
  Browser browser = open("p.html");
  EXPECT_THAT(
      browser.evaluate("document.body.innerText"),
      testing::AllOf(HasSubstr("<img src=x> on ppc750"), HasSubstr("(p + 1); } // </script><b>")));
  EXPECT_EQ(browser.evaluate("document.querySelectorAll('img, b').length"), "0");
  EXPECT_THAT(browser.complaints, IsEmpty());
}

TEST_F(Pages, EachShowsOnlyWhatAppliesAndStaysSmall) {
  EXPECT_THAT(page("run aligned-word --memory sram"),
              Not(testing::AnyOf(HasSubstr("step by step"), HasSubstr("<h2>DRAM"),
                                 HasSubstr("Hot spots"))));
  EXPECT_THAT(page("run dram-scheduling"),
              testing::AllOf(HasSubstr("Histogram of latency"), Not(HasSubstr("trap handler"))));
  EXPECT_THAT(page("run struct-packed"), HasSubstr("The bytes of struct int_char_int"));

  std::string structs;
  for (int i = 0; i < 500; ++i)
    structs += "struct s" + std::to_string(i) + " { char a; int b; short c; double d; };\n";
  write("s.h", structs);
  write("t", "store 1 4096\n");
  for (const std::string arguments :
       {"layout s.h --count 1 --abi rv32,i386", "compare t --policy all --vary bus.lanes=1,8"}) {
    EXPECT_THAT(page(arguments).size(),
                testing::AllOf(testing::Gt(100'000U), testing::Lt(2'000'000U)));
  }
}

TEST_F(Pages, TheReadmesPicturesAreWhatTheProgramDraws) {
  require("grep -o 'bytelane .*--svg docs/pictures/[a-z.]*' '" BYTELANE_SOURCE
          "/README.md' > commands; mkdir -p docs/pictures; sh commands");
  EXPECT_EQ(shell("diff -r docs/pictures '" BYTELANE_SOURCE "/docs/pictures'").status, 0);
}

}  // namespace
}  // namespace bytelane::test
