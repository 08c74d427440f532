#pragma once

namespace bytelane::bench {

/// Elaborates a platform, so a process can call it once.
void read_through_socket(unsigned requests, bool at_random);

}  // namespace bytelane::bench
