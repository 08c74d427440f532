#include "bytelane/cache/cache.hpp"

#include <gmock/gmock.h>

#include <list>
#include <map>

#include "tests/support/boards.hpp"

// Cache and its replacement policies.

namespace bytelane::test {
namespace {

/// One set of four 16-byte lines, which are named by letters.
class OneSet {
 public:
  explicit OneSet(Replacement replacement)
      : cache({.size = 64, .ways = 4, .line = 16, .replacement = replacement}) {}

  /// A capital is a store. Gives the fills as letters, and the write-backs as capitals.
  std::string use(std::string_view letters, bool overwrites = false) {
    std::string moves;
    for (const char letter : letters) {
      const bool stores = letter < 'a';
      cache.access(
          16 * (letter - (stores ? 'A' : 'a')) + 4, stores ? Direction::store : Direction::load,
          overwrites, [&](Direction direction, PhysicalAddress line, Cache::Slot) {
            moves += static_cast<char>((direction == Direction::load ? 'a' : 'A') + line / 16);
          });
    }
    return moves;
  }

  Cache cache;
};

TEST(Cache, WritesADirtyVictimBackBeforeTheFill) {
  OneSet set(Replacement::lru);
  EXPECT_EQ(set.use("aAbcd"), "abcd");
  EXPECT_EQ(set.use("ef"), "Aef");
  EXPECT_EQ(set.cache.misses(), 6U);
  EXPECT_EQ(set.cache.write_backs(), 1U);
}

TEST(Cache, ALineThatIsOverwrittenNeedsNoFill) {
  OneSet set(Replacement::lru);
  EXPECT_EQ(set.use("A", true), "");
  EXPECT_EQ(set.use("abcde"), "bcdAe");
}

TEST(Cache, EachPolicyChoosesItsOwnVictim) {
  const auto evicted = [](Replacement replacement) {
    OneSet set(replacement);
    set.use("ABCDa");
    return set.use("e");
  };
  EXPECT_EQ(evicted(Replacement::lru), "Be");
  EXPECT_EQ(evicted(Replacement::round_robin), "Ae");
  // The root points away from a's half, and in the other half d was used last.
  EXPECT_EQ(evicted(Replacement::pseudo_lru), "Ce");
}

TEST(Cache, ADroppedLineIsReplacedFirst) {
  OneSet set(Replacement::lru);
  set.use("ABCD");
  set.cache.drop(*set.cache.find(0x30));
  EXPECT_EQ(set.cache.find(0x30), std::nullopt);
  EXPECT_EQ(set.use("dabc"), "d");
}

TEST(Cache, MissesAsAListInOrderOfUseDoes) {
  Random random(7);
  for (const unsigned ways : {1, 3, 8, 13, 64}) {
    Cache cache({.size = 4 * ways * 32, .ways = ways, .line = 32});
    std::map<PhysicalAddress, std::list<PhysicalAddress>> sets;
    for (int i = 0; i < 5000; ++i) {
      // Many of these tags have the same low byte.
      const PhysicalAddress line = 32 * (random() % (3 * ways)) + (random() % 3 << 20);
      std::list<PhysicalAddress>& set = sets[line / 32 % 4];
      const bool is_held = set.remove(line) != 0;
      set.push_front(line);
      if (set.size() > ways) set.pop_back();
      bool missed = false;
      cache.access(line, Direction::load, false, [&](auto...) { missed = true; });
      ASSERT_NE(missed, is_held) << ways << " ways, access " << i;
    }
  }
}

}  // namespace
}  // namespace bytelane::test
