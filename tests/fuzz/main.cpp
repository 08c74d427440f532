// libFuzzer's entry. FUZZ_TARGET names the target, and FUZZ_SEEDS a folder to write its seeds to.
// With no target, it lists them.

#include <fmt/format.h>
#include <sysc/kernel/sc_externs.h>

#include <cstdlib>
#include <fstream>

#include "sim/support/error.hpp"
#include "tests/fuzz/targets.hpp"

namespace {

bytelane::fuzz::Target target;

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const char* const name = std::getenv("FUZZ_TARGET");
  if (name == nullptr) {
    fmt::print("{}\n", fmt::join(names(target), "\n"));
    std::exit(0);
  }
  target = bytelane::parse_name<bytelane::fuzz::Target>(name, "FUZZ_TARGET");
  if (const char* const folder = std::getenv("FUZZ_SEEDS")) {
    for (int number = 0; const std::string& seed : seeds_of(target))
      std::ofstream(fmt::format("{}/seed{}", folder, ++number)) << seed;
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  survives(target, {reinterpret_cast<const char*>(bytes), size});
  return 0;
}

/// SystemC's library refers to it, but is never started.
extern "C" int sc_main(int /*argc*/, char** /*argv*/) { return 0; }
