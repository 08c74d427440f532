// Seeded streams of requests through the queue, in both engines, with a flat array of bytes beside.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <map>

#include "bytelane/memory/parts.hpp"
#include "sim/platform/player.hpp"
#include "sim/platform/processes.hpp"
#include "tests/support/boards.hpp"
#include "tests/support/program.hpp"

namespace bytelane::test {
namespace {

/// Few rows and fewer blocks, so that hits, conflicts and requests for the same bytes are all
/// common.
TraceRequest some_request(Random& random, std::uint64_t& cycle) {
  cycle += random() % 50 == 0 ? pick<std::uint64_t>(random, {3, 40, 900}) : 0;
  TraceRequest request{pick(random, {Direction::load, Direction::store}),
                       (random() % 24 << 12) + (random() % 3 << 20) + random() % 160,
                       pick<std::uint64_t>(random, {1, 4, 4, 32, 32, 33, 100}), cycle};
  if (random() % 3 == 0) request.address %= 200;
  for (std::size_t i = 0; request.direction == Direction::store && i < request.size; ++i)
    request.data.push_back(random());
  return request;
}

/// The transcript goes in `error`: each request's times, and WRONG for a read of other bytes.
RunResult play(const Setup& setup, std::uint64_t seed, Engine engine) {
  Random random(seed);
  std::map<Address, std::uint8_t> flat;
  std::deque<std::vector<std::uint8_t>> expected;
  std::string transcript;
  const Watchers watchers{.requests = [&](const ServedRequest& served) {
    transcript += fmt::format("{}-{}{}\n", served.arrival.count, served.done.count,
                              served.data == expected.front() ? "" : " WRONG");
    expected.pop_front();
  }};
  Board board("board", setup, Policy::native, engine);
  RunResult result;
  board.run([&] {
    Player player(board, setup, watchers);
    for (std::uint64_t i = 0, cycle = 0; i < 600; ++i) {
      const TraceRequest request = some_request(random, cycle);
      std::vector<std::uint8_t>& bytes = expected.emplace_back(request.size);
      for (std::size_t k = 0; k < request.size; ++k) {
        if (request.direction == Direction::store) flat[request.address + k] = request.data[k];
        bytes[k] = flat[request.address + k];
      }
      player.request(request);
    }
    result = player.finish();
  });
  result.error = transcript + (expected.empty() ? "" : "WRONG: not drained");
  return result;
}

class EveryDram : public testing::TestWithParam<std::string> {};

TEST_P(EveryDram, ChipsAcceptEveryStreamAndReadsGetTheLastBytesWritten) {
  Random random(GetParam().front() + GetParam().back() + GetParam()[3] + seed_offset());
  const auto one_of = [&](const std::string& key, std::initializer_list<const char*> values) {
    return key + '=' + pick(random, values);
  };
  for (int round = 0; round < 16; ++round) {
    const bool is_sdr = GetParam() == "sdr-133";
    const std::vector<std::string> settings{
        one_of("bus.lanes", {"1", "2", "4", "8"}),
        one_of("dram.ranks", {"1", "2", "4"}),
        one_of("dram.page_policy", {"open", "open", "closed"}),
        one_of("dram.scheduler", {"fr-fcfs", "fr-fcfs", "fcfs"}),
        one_of("dram.queue_depth", {"1", "4", "32", "32"}),
        one_of("dram.starvation_limit", {"30", "2000"}),
        one_of("dram.timing.tREFI", {"7800 ns", is_sdr ? "200 clocks" : "900 clocks"}),
        one_of("dram.timing.tRTRS", {"1 clocks", "2 clocks"}),
        one_of("dram.power_up", {"false", "false", "true"}),
        one_of("dram.mapping",
               {"row|bank|column", "row|column|bank|rank", "bank|row|column|group"}),
        is_sdr ? one_of("dram.burst", {"1", "2", "8"}) : "dram.burst=8",
        is_sdr ? one_of("dram.timing.CL", {"2", "3"}) : one_of("dram.timing.CL", {"12", "16"})};
    SCOPED_TRACE(testing::PrintToString(settings));
    const auto setup = setup_of("textbook", settings, GetParam());
    const std::uint64_t seed = random();
    const std::vector<RunResult> results = run_in_processes(
        2, [&](std::size_t engine) { return play(setup, seed, static_cast<Engine>(engine)); });
    const RunResult& fast = results.front();
    const RunResult& pin = results.back();
    ASSERT_EQ(pin.status, Status::ok) << pin.error;
    EXPECT_THAT(fast.error, testing::Not(testing::HasSubstr("WRONG")));
    ASSERT_EQ(pin.error, fast.error);
    EXPECT_EQ(pin.memory, fast.memory);
    EXPECT_EQ(pin.profile, fast.profile);
    EXPECT_EQ(pin.energy, fast.energy);
    const DramConfig& dram = setup.memory.dram;
    EXPECT_NEAR(fast.memory.refreshes,
                dram.ranks * std::floor(static_cast<double>(fast.memory.last_data.count) /
                                        dram.timing.tREFI),
                dram.ranks);
  }
}

INSTANTIATE_TEST_SUITE_P(Builtin, EveryDram, testing::Values("sdr-133", "ddr3-1600", "ddr4-2400"));

TEST(Parts, TheMemoryFilesRoundToTheClocksWorkedOutByHand) {
  for (const auto& [name, part] :
       {std::pair("sdr-133", sdr_133()), {"ddr3-1600", ddr3_1600()}, {"ddr4-2400", ddr4_2400()}}) {
    const MemoryConfig read = setup_of("textbook", {}, name).memory;
    EXPECT_EQ(read.dram, part.dram) << name;
    EXPECT_DOUBLE_EQ(read.clock_ns, part.clock_ns);
  }
  const Timing rounded =
      setup_of("textbook", {"chip.tCK=0.833 ns"}, "ddr4-2400").memory.dram.timing;
  EXPECT_EQ(std::pair(rounded.tWR, rounded.tRTP), std::pair(18, 9));
}

TEST(Parts, TimingsFollowAChangedClock) {
  const auto at = [](const std::string& memory, const std::string& clock) {
    return setup_of("textbook", {"chip.tCK=" + clock}, memory);
  };
  // 5, 2.5, 7.5, 46.16, 3.3 and 14.16 ns in clocks of 0.625 ns, and JEDEC's CWL for DDR4-3200.
  const Timing fast = at("ddr4-2400", "1600 MHz").memory.dram.timing;
  EXPECT_THAT(
      (std::array{fast.tCCD_L, fast.tWTR, fast.tWTR_L, fast.tRC, fast.tRRD, fast.CL, fast.CWL}),
      testing::ElementsAre(8, 4, 12, 74, 6, 23, 16));
  // At DDR4-1600 the least counts of clocks take over.
  const Timing slow = at("ddr4-2400", "800 MHz").memory.dram.timing;
  EXPECT_THAT((std::array{slow.tCCD_L, slow.tWTR, slow.tFAW, slow.CL, slow.CWL}),
              testing::ElementsAre(5, 2, 20, 12, 9));
  // The pairs of CL and CWL that Micron lists for the -125 grade.
  for (const auto& [clock, cl, cwl] :
       {std::tuple("400 MHz", 6, 5), {"533 MHz", 8, 6}, {"667 MHz", 10, 7}}) {
    const Timing timing = at("ddr3-1600", clock).memory.dram.timing;
    EXPECT_EQ(std::pair(timing.CL, timing.CWL), std::pair(cl, cwl)) << clock;
  }
  EXPECT_EQ(at("sdr-133", "7 ns").memory.dram.timing.CL, 3);
  EXPECT_THAT(at("sdr-133", "2 ns").notes,
              testing::ElementsAre(testing::Field(&Note::kind, "short-latency")));
}

}  // namespace
}  // namespace bytelane::test
