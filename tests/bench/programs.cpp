#include "tests/bench/programs.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "tests/bench/measure.hpp"

namespace bytelane::bench {
namespace {

constexpr std::array kKernels{"tree", "lz", "fir", "paths", "life"};

struct Target {
  std::string machine;
  std::string compiler;
  std::string qemu;
  std::array<double, kKernels.size()> qemu_seconds{};
};

struct Memory {
  std::string name;
  std::vector<std::string> options;
};

std::string file_of(const Target& target, std::size_t kernel) {
  return target.machine + '-' + kKernels[kernel];
}

void build_kernels(Target& target) {
  for (std::size_t i = 0; i < kKernels.size(); ++i) {
    measure({"sh", "-c",
             fmt::format("{} -O2 -static -nostdlib -ffreestanding "
                         "-Wl,--no-relax,--build-id=none,-Ttext=0x10000,-Tdata=0x40000 "
                         "-DKERNEL={} '{}/tests/bench/kernels.c' -o {}",
                         target.compiler, kKernels[i], BYTELANE_SOURCE, file_of(target, i))},
            1);
    target.qemu_seconds[i] = measure({target.qemu, file_of(target, i)}).cpu_seconds;
  }
}

void time_kernels(const Target& target, const Memory& memory, bool has_caches, bool times_fetch) {
  const std::string size = has_caches ? "32KiB" : "0";
  std::vector<std::string> command{kProgram,    "run",
                                   "--json",    "-",
                                   "--machine", target.machine,
                                   "--set",     "cache.size=" + size,
                                   "--set",     fmt::format("cpu.fetch_from_bus={}", times_fetch)};
  if (times_fetch) command.insert(command.end(), {"--set", "icache.size=" + size});
  command.insert(command.end(), memory.options.begin(), memory.options.end());
  command.emplace_back();

  double product = 1;
  std::string each;
  for (std::size_t i = 0; i < kKernels.size(); ++i) {
    command.back() = file_of(target, i);
    const double ratio = measure(command, 2).cpu_seconds / target.qemu_seconds[i];
    product *= ratio;
    each += fmt::format("{}{} {:.1f}", i == 0 ? "" : ", ", kKernels[i], ratio);
  }
  const double mean = std::pow(product, 1.0 / kKernels.size());
  const double most = has_caches ? 7 : memory.name == "sram" && !times_fetch ? 5.5 : 12;
  report(fmt::format("{} {}{}{}", target.machine, memory.name, has_caches ? ", caches" : "",
                     times_fetch ? ", fetch" : ""),
         mean, "", mean <= most, each);
}

}  // namespace

void programs() {
  fmt::print(
      "Programs: CPU time over qemu-user's, as a geometric mean; at most 12, or 7 with caches, or "
      "5.5 on static RAM\n");
  const std::vector<Memory> memories{
      {"sram", {"--memory", "sram"}},
      {"flash",
       {"--memory", "sram", "--set", "map.rom.kind=flash", "--set", "map.rom.start=0x10000",
        "--set", "map.rom.size=64KiB", "--set", "map.rom.wait_states=3"}},
      {"sdr-133", {"--memory", "sdr-133"}},
      {"ddr3-1600", {"--memory", "ddr3-1600"}},
      {"ddr4-2400", {"--memory", "ddr4-2400"}}};
  for (Target target :
       {Target{"ppc750", "powerpc-linux-gnu-gcc", "qemu-ppc"},
        {"rv32-trap", "riscv64-unknown-elf-gcc -march=rv32imac -mabi=ilp32", "qemu-riscv32"}}) {
    build_kernels(target);
    for (const Memory& memory : memories) {
      for (const bool has_caches : {false, true}) {
        for (const bool times_fetch : {false, true})
          time_kernels(target, memory, has_caches, times_fetch);
      }
    }
  }
}

}  // namespace bytelane::bench
