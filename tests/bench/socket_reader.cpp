#include "tests/bench/socket_reader.hpp"

#include <tlm_utils/simple_initiator_socket.h>

#include <random>

#include "bytelane/memory/parts.hpp"
#include "bytelane/tlm/tlm_memory.hpp"

namespace bytelane::bench {
namespace {

/// Loosely timed: it runs ahead of the kernel.
struct Reader : sc_core::sc_module {
  tlm_utils::simple_initiator_socket<Reader> socket{"socket"};
  unsigned requests = 0;
  bool at_random = false;

  SC_HAS_PROCESS(Reader);
  explicit Reader(const sc_core::sc_module_name& name) : sc_module(name) { SC_THREAD(run); }

  void run() {
    std::mt19937 random(5);
    std::array<std::uint8_t, 32> bytes{};
    tlm::tlm_generic_payload payload;
    payload.set_read();
    payload.set_data_ptr(bytes.data());
    payload.set_data_length(bytes.size());
    payload.set_streaming_width(bytes.size());
    sc_core::sc_time delay;
    for (unsigned i = 0; i < requests; ++i) {
      payload.set_address(bytes.size() * (at_random ? random() % (1U << 25) : i));
      socket->b_transport(payload, delay);
      sc_assert(payload.is_response_ok());
    }
  }
};

}  // namespace

void read_through_socket(unsigned requests, bool at_random) {
  Reader reader("reader");
  reader.requests = requests;
  reader.at_random = at_random;
  TlmMemory memory("memory", ddr3_1600());
  reader.socket.bind(memory.socket);
  sc_core::sc_start();
}

}  // namespace bytelane::bench
