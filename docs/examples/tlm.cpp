// A platform of your own around bytelane's memory: one initiator that writes a word and reads it.

#include <tlm_utils/simple_initiator_socket.h>

#include <bytelane/memory/parts.hpp>
#include <bytelane/memory/tlm_memory.hpp>
#include <iostream>

struct Initiator : sc_core::sc_module {
  tlm_utils::simple_initiator_socket<Initiator> socket{"socket"};

  SC_CTOR(Initiator) { SC_THREAD(run); }

  void run() {
    std::uint32_t word = 0xC0FFEE;
    transfer(tlm::TLM_WRITE_COMMAND, 0x1E, word);  // Across two bursts.
    word = 0;
    transfer(tlm::TLM_READ_COMMAND, 0x1E, word);
    std::cout << "read 0x" << std::hex << word << std::dec << " at " << sc_core::sc_time_stamp()
              << '\n';
  }

  void transfer(tlm::tlm_command command, std::uint64_t address, std::uint32_t& word) {
    tlm::tlm_generic_payload payload;
    payload.set_command(command);
    payload.set_address(address);
    payload.set_data_ptr(reinterpret_cast<unsigned char*>(&word));
    payload.set_data_length(sizeof word);
    payload.set_streaming_width(sizeof word);
    sc_core::sc_time delay;
    socket->b_transport(payload, delay);
    if (payload.is_response_error()) SC_REPORT_ERROR(name(), payload.get_response_string().c_str());
    wait(delay);
  }
};

int sc_main(int /*argc*/, char* /*argv*/[]) {
  Initiator initiator("initiator");
  bytelane::TlmMemory memory("memory", bytelane::ddr3_1600());
  initiator.socket.bind(memory.socket);
  sc_core::sc_start();
  std::cout << memory.counters().reads << " READ, " << memory.counters().writes << " WRITE, "
            << memory.energy().total() << " nJ\n";
  return 0;
}
