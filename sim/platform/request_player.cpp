#include "sim/platform/request_player.hpp"

#include "sim/support/error.hpp"

namespace bytelane {
namespace {

RequestPort& port_of(Board& board, const Setup& setup) {
  if (setup.memory.kind == MemoryKind::sram)
    fail("a DRAM trace needs DRAM; add --memory ddr3-1600");
  if (setup.pattern || setup.walk)
    fail("a DRAM trace leaves out the CPU, so it cannot go with a pattern or a walk");
  RequestPort* const port = board.memory().open_port();
  if (port == nullptr)
    fail("a DRAM trace needs one controller for all chips, which per-lane does not have");
  return *port;
}

}  // namespace

RequestPlayer::RequestPlayer(Board& board, const Setup& setup, const Watchers& watchers)
    : board_(board),
      port_(port_of(board, setup)),
      watch_(watchers.requests),
      capacity_(setup.capacity()),
      usual_size_(setup.request_bytes.value_or(port_.block_bytes())),
      ratio_(setup.cpu.clock_multiple),
      last_cycle_(ratio_.last_edge(board.clock().last_cycle())) {
  port_.listen(*this);
}

void RequestPlayer::play(const TraceRequest& record) {
  const BusCycle from = record.is_relative && totals_.count != 0 ? port_.last_taken() : BusCycle{};
  if (record.cycle > static_cast<std::uint64_t>(later({}, last_cycle_ - from).count))
    fail("the run would pass its limit of {} clocks", last_cycle_.count);
  const BusCycle due = from + BusCycle{static_cast<std::int64_t>(record.cycle)};

  const Request request{record.size != 0 ? record.address : round_down(record.address, usual_size_),
                        record.size != 0 ? static_cast<std::uint32_t>(record.size) : usual_size_,
                        record.direction};
  ++totals_.count;
  totals_.wrapped +=
      request.address >= capacity_ || request.size > capacity_ - request.address ? 1 : 0;
  if (!record.data.empty() || watch_) [[unlikely]]
    return play_with_data(record, request, due);
  port_.submit(request, due);
}

[[gnu::noinline]] void RequestPlayer::play_with_data(const TraceRequest& record, Request request,
                                                     BusCycle due) {
  if (!record.data.empty() && record.data.size() != request.size) {
    fail("it has {} bytes of data for a request of {}; give the length, as in '0: ({}) write ...'",
         record.data.size(), request.size, record.data.size());
  }
  ServedRequest& served = in_flight_.emplace_back(
      ServedRequest{request.direction, request.address, request.size, record.data});
  if (request.size <= kMaxAccessBytes) served.data.resize(request.size);
  request.data = served.data.empty() ? nullptr : served.data.data();
  request.context = &served;
  port_.submit(request, due);
}

void RequestPlayer::finished(const Request& request, BusCycle arrival, BusCycle done) {
  auto& served = *static_cast<ServedRequest*>(request.context);
  served.arrival = arrival;
  served.done = done;
  for (; !in_flight_.empty() && in_flight_.front().done != kNever; in_flight_.pop_front()) {
    if (watch_) watch_(in_flight_.front());
  }
}

void RequestPlayer::finish(RunResult& result) {
  port_.close();
  result.requests = totals_;
  const MemoryCounters counters = board_.memory().counters_at({});
  Ledger& ledger = board_.unit().path().ledger;
  ledger.spend(ratio_.to_cpu(counters.last_data) - ledger.now(), Cost::memory_waits);
  ledger.transactions = counters.reads + counters.writes;
}

}  // namespace bytelane
