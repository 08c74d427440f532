#pragma once

#include <algorithm>
#include <vector>

#include "bytelane/bus/bus_config.hpp"
#include "bytelane/bus/memory_timing.hpp"
#include "bytelane/memory/dram/controller/controller_core.hpp"

namespace bytelane {

/// The SDRAM channels without their pins, as the CPU's bus sees them. A request and its answer each
/// spend a clock on the bus, which carries one word in a clock.
class SdramTiming final : public MemoryTiming {
 public:
  SdramTiming(const DramConfig& dram, const BusConfig& bus)
      : channels(bus.channels(), ControllerCore(dram, bus.lanes)),
        hits_leave_no_mark_(delays_end_in_time()) {}

  std::vector<ControllerCore> channels;

  BusCycle serve(Direction direction, PhysicalAddress address, unsigned words,
                 BusCycle start) override {
    if (channels.size() > 1) [[unlikely]]
      return serve_lanes(direction, address, words, start);
    // Each common case is compiled by itself, with little to keep in registers.
    const auto serve_as = [&]<Direction Way>() {
      return words == 1               ? serve_word<Way>(address, start)
             : words == kLongestBurst ? serve_one_channel<Way, kLongestBurst>(address, words, start)
                                      : serve_one_channel<Way, 0>(address, words, start);
    };
    return direction == Direction::load ? serve_as.operator()<Direction::load>()
                                        : serve_as.operator()<Direction::store>();
  }

  [[gnu::flatten, gnu::noinline]] BusCycle serve_wrapped(const Transaction& transaction,
                                                         BusCycle start) override {
    BusCycle last_data;
    for (unsigned lane = 0; ControllerCore & channel : channels) {
      last_data =
          later(last_data, serve_on(channel, transaction.direction, transaction.word_for(lane++),
                                    transaction.beats, channel.timing().burst, start + kOnBus));
    }
    return last_data + kOnBus;
  }

  [[nodiscard]] BusCycle best_case(Direction direction) const override {
    const BusCycle command{1};
    return kOnBus + command + channels.front().clocks_to_move(direction, 1) + kOnBus;
  }

  [[nodiscard]] HeldBurst held_burst() const override {
    const ControllerCore& channel = channels.front();
    return {channel.timing().has_strobes() ? channel.block_bytes() : 0, kOnBus + kOnBus};
  }

  BusCycle serve_held(BusCycle start) override {
    BusCycle answer = start + kOnBus;
    for (const ControllerCore& channel : channels) {
      // The transaction before it waited only for the burst's first word.
      const BusCycle rest = channel.clocks_to_move(Direction::load, kLongestBurst) -
                            channel.clocks_to_move(Direction::load, 1);
      answer = later(answer, channel.counters().last_data + rest);
    }
    return answer + kOnBus;
  }

  [[nodiscard]] std::optional<RepeatZones> repeat_zones() const override {
    return hits_leave_no_mark_ ? channels.front().open_row_zones() : std::nullopt;
  }

  /// Early enough for the last repeat, and the delays that it starts, to be over by the refresh.
  [[nodiscard]] BusCycle repeats_end() const override {
    return channels.front().refresh_due() - best_case(Direction::load) * 2;
  }

  void count_repeats(std::uint64_t reads, std::uint64_t writes, BusCycle last_end) override {
    for (ControllerCore& channel : channels) {
      channel.count_row_hits(reads, writes, last_end - kOnBus);
      channel.count_requests(Direction::load, channel.lanes(), hit_latency(Direction::load), reads);
      channel.count_requests(Direction::store, channel.lanes(), hit_latency(Direction::store),
                             writes);
    }
  }

  [[nodiscard]] std::unique_ptr<MemoryTiming> fork() const override {
    auto copy = std::make_unique<SdramTiming>(*this);
    copy->channels = {channels.front()};
    copy->channels.front().observe(nullptr, 0);
    return copy;
  }

 private:
  static constexpr BusCycle kOnBus{1};

  [[nodiscard]] BusCycle hit_latency(Direction direction) const {
    return best_case(direction) - kOnBus * 2;
  }

  /// Whether every delay that a READ or WRITE starts is over before the CPU's next can come.
  [[nodiscard]] bool delays_end_in_time() const {
    const Timing& timing = channels.front().timing();
    return std::ranges::all_of(timing.standard->rules, [&](const Rule& rule) {
      const Command from{{}, rule.from};
      return !from.moves_data() ||
             (rule.scope == Scope::other_ranks && channels.front().ranks() == 1) ||
             rule.delay(timing) <= best_case(from.direction()).count;
    });
  }

  /// A row hit is then only counted, as a repeat is.
  template <Direction Way>
  [[gnu::flatten]] BusCycle serve_word(PhysicalAddress address, BusCycle start) {
    ControllerCore& channel = channels.front();
    const BusCycle end = start + best_case(Way);
    if (!hits_leave_no_mark_ || start >= repeats_end() ||
        !channel.count_if_row_hit(address, Way, end - kOnBus)) {
      return serve_one_channel<Way, 1>(address, 1, start);
    }
    channel.count_requests(Way, channel.lanes(), hit_latency(Way));
    return end;
  }

  /// `Words` is `words`, or 0 for any.
  template <Direction Way, unsigned Words>
  [[gnu::flatten, gnu::noinline]] BusCycle serve_one_channel(PhysicalAddress address,
                                                             unsigned words, BusCycle start) {
    ControllerCore& channel = channels.front();
    if (Words > 1 && channel.timing().burst != Words)
      return serve_one_channel<Way, 0>(address, words, start);
    return serve_on(channel, Way, address, Words != 0 ? Words : words,
                    Words != 0 ? Words : channel.timing().burst, start + kOnBus) +
           kOnBus;
  }

  [[gnu::noinline]] BusCycle serve_lanes(Direction direction, PhysicalAddress address,
                                         unsigned words, BusCycle start) {
    return serve_wrapped({.direction = direction, .beats = words, .word = address}, start);
  }

  /// One burst at a time is in the queue; that of a store, once its first word has crossed the bus.
  /// Returns the edge at which the controller gives its last answer.
  static BusCycle serve_on(ControllerCore& channel, Direction direction, PhysicalAddress address,
                           unsigned words, unsigned burst, BusCycle arrival) {
    const auto in_burst = static_cast<std::uint8_t>(std::min(words, burst));
    const bool loading = direction == Direction::load;
    BusCycle command = arrival;
    BusCycle answer = arrival;
    for (unsigned first = 0; first < words; first += in_burst) {
      command = channel.serve_alone(address + first * channel.lanes(), direction, in_burst,
                                    later(command, arrival + BusCycle{loading ? 0 : first}));
      answer = loading
                   ? later(answer, command + channel.clocks_to_move(direction, 1) - BusCycle{1}) +
                         BusCycle{in_burst}
                   : command + channel.clocks_to_move(direction, in_burst);
    }
    channel.count_requests(direction, words * channel.lanes(), answer - arrival);
    return answer;
  }

  bool hits_leave_no_mark_;
};

}  // namespace bytelane
