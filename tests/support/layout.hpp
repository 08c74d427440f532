#pragma once

#include "tests/support/compilers.hpp"

namespace bytelane::test {

/// Runs `bytelane layout` on a header that the test spells out.
class Layout : public CompilingTest {
 protected:
  [[nodiscard]] Json layout(const std::string& source, const std::string& options = "") const {
    write("s.h", source);
    return json("layout s.h " + options);
  }

  /// "12: 0 4 8" for each record, joined by " | ".
  [[nodiscard]] std::string offsets(const std::string& source,
                                    const std::string& options = "") const {
    const Json result = layout(source, options);
    std::string text;
    for (std::size_t i = 0; i < result.size("records"); ++i) {
      const std::string record = "records." + std::to_string(i);
      text += (i == 0 ? "" : " | ") + result[record + ".size"] + ':';
      for (std::size_t k = 0; k < result.size(record + ".fields"); ++k)
        text += ' ' + result[record + ".fields." + std::to_string(k) + ".offset"];
    }
    return text;
  }

  /// The message for a source with one sound record before it, which must be all that prints.
  [[nodiscard]] std::string complaint(const std::string& source,
                                      const std::string& options = "") const {
    write("s.h", "struct sound { char c; int i; };\n" + source + '\n');
    const Outcome outcome = shell("bytelane layout s.h --json - " + options);
    EXPECT_EQ(outcome.status, 2) << source;
    EXPECT_EQ(Json(outcome.out).size("records"), 1U) << source;
    return outcome.err;
  }
};

}  // namespace bytelane::test
