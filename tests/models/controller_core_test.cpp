#include "bytelane/memory/dram/controller/controller_core.hpp"

#include <gmock/gmock.h>

#include "bytelane/memory/dram/sdram_timing.hpp"
#include "bytelane/memory/parts.hpp"

namespace bytelane {
namespace {

using testing::ElementsAre;

class Controller : public CommandObserver {
 public:
  explicit Controller(const DramConfig& dram) : timing(dram, {}) { core.observe(this, 0); }

  void issued(unsigned /*channel*/, const Command& command) override {
    commands.push_back(std::to_string(command.cycle.count) + ' ' +
                       std::string(name_of(command.type)) + (command.a10 ? " A10" : ""));
  }
  std::int64_t load(PhysicalAddress address, std::int64_t arrival, unsigned words = 1) {
    return timing.serve(Direction::load, address, words, {arrival - 1}).count - 1;  // Less the bus.
  }

  SdramTiming timing;
  ControllerCore& core = timing.channels.front();
  std::vector<std::string> commands;
};

TEST(ControllerCore, OpenPageHitsThenConflicts) {
  Controller c(sdr_133().dram);
  EXPECT_EQ(c.load(0x0, 0), 5);
  EXPECT_EQ(c.load(0x4, 10), 13);
  EXPECT_EQ(c.load(0x4000, 20), 27);
  EXPECT_THAT(c.commands, ElementsAre("1 ACTIVATE", "3 READ", "11 READ", "21 PRECHARGE",
                                      "23 ACTIVATE", "25 READ"));
  EXPECT_EQ(c.core.counters().row_hits(), 1U);
}

TEST(ControllerCore, AnEarlyConflictWaitsForTrasAndTrc) {
  Controller c(sdr_133().dram);
  c.load(0x0, 0);
  c.load(0x4000, 3);
  EXPECT_THAT(c.commands,
              ElementsAre("1 ACTIVATE", "3 READ", "6 PRECHARGE", "9 ACTIVATE", "11 READ"));
}

TEST(ControllerCore, ClosedPageOpensTheRowEveryTime) {
  DramConfig dram = sdr_133().dram;
  dram.page_policy = PagePolicy::closed;
  Controller c(dram);
  c.load(0x0, 0);
  c.load(0x4, 7);
  EXPECT_THAT(c.commands, ElementsAre("1 ACTIVATE", "3 READ A10", "9 ACTIVATE", "11 READ A10"));
}

TEST(ControllerCore, ALongRequestIsSeveralBursts) {
  DramConfig dram = sdr_133().dram;
  dram.timing.burst = 8;
  Controller c(dram);
  EXPECT_EQ(c.load(0x0, 0, 16), 20);
  EXPECT_THAT(c.commands, ElementsAre("1 ACTIVATE", "3 READ", "11 READ"));
}

TEST(ControllerCore, ARefreshClosesTheRowsAndDelaysARequest) {
  Controller c(sdr_133().dram);
  c.load(0x0, 0);
  c.load(0x0, 1040);
  EXPECT_THAT(c.commands, ElementsAre("1 ACTIVATE", "3 READ", "1041 PRECHARGE A10", "1043 REFRESH",
                                      "1052 ACTIVATE", "1054 READ"));
}

TEST(ControllerCore, ARowJustOpenedIsUsedBeforeARefresh) {
  Controller c(sdr_133().dram);
  c.load(0x0, 1039);
  c.core.advance_to({1100});
  EXPECT_THAT(c.commands,
              ElementsAre("1040 ACTIVATE", "1042 READ", "1045 PRECHARGE A10", "1048 REFRESH"));
}

TEST(ControllerCore, CountsTheRefreshesOfAVeryLongIdleTimeAtOnce) {
  ControllerCore core(sdr_133().dram, 4);
  core.advance_to({1041 * 1'000'000'000'000});
  EXPECT_EQ(core.counters().refreshes, 1'000'000'000'000U);
}

TEST(AddressMap, PlacesFieldsInTheOrderOfTheMapping) {
  DramConfig dram = sdr_133().dram;
  const Cell cell{Bank{2}, Row{5}, Column{7}};
  EXPECT_EQ(AddressMap(dram, 4).address_of(cell), 5U << 14 | 2U << 12 | 7U << 2);
  dram.mapping = {AddressField::bank, AddressField::row, AddressField::column};
  EXPECT_EQ(AddressMap(dram, 4).cell_at(2U << 25 | 5U << 12 | 7U << 2), cell);
  dram.mapping = {AddressField::row, AddressField::column, AddressField::bank};
  dram.timing.burst = 4;  // The words of a burst stay together.
  EXPECT_EQ(AddressMap(dram, 4).cell_at(5U << 14 | 1U << 6 | 2U << 4 | 3U << 2), cell);
}

}  // namespace
}  // namespace bytelane
