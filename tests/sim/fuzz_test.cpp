// A quick seeded run of the fuzz targets. `./dev fuzz` does the long one.

#include <gtest/gtest.h>

#include <random>

#include "tests/fuzz/targets.hpp"
#include "tests/support/program.hpp"

namespace bytelane::fuzz {
namespace {

TEST(Fuzz, EveryTargetAcceptsItsSeedsAndSurvivesTheirMutations) {
  std::mt19937 random(1 + test::seed_offset());
  for (const Target target : all_of<Target>()) {
    for (const std::string& seed : seeds_of(target)) {
      EXPECT_TRUE(survives(target, seed)) << name_of(target) << ": " << seed;
      for (int round = 0; round < 60; ++round) {
        std::string bytes = seed;
        for (unsigned edits = 1 + random() % 3; edits > 0; --edits) {
          const char letter =
              random() % 2 == 0 ? static_cast<char>(random()) : seed[random() % seed.size()];
          bytes.replace(random() % (bytes.size() + 1), random() % 3, random() % 3, letter);
        }
        EXPECT_NO_THROW(survives(target, bytes)) << name_of(target) << ": " << bytes;
      }
    }
  }
}

}  // namespace
}  // namespace bytelane::fuzz
