#include "bytelane/memory/dram/chip/mode_registers.hpp"

#include <algorithm>

namespace bytelane {
namespace {

// MR0 has the CAS latency's code on A6-A4, and in a DDR chip a lower bit on A2. DDR4 adds A12
// above.
constexpr std::array kSdrCas{0, 0, 2, 3};
constexpr std::array kDdr3Cas{0, 12, 5, 13, 6, 14, 7, 15, 8, 16, 9, 0, 10, 0, 11};
constexpr std::array kDdr4Cas{9,  10, 11, 12, 13, 14, 15, 16, 18, 20, 22, 24,
                              23, 17, 19, 21, 25, 26, 27, 28, 29, 30, 31, 32};
// MR2 has the write latency's on A5-A3.
constexpr std::array kDdr3Write{5, 6, 7, 8, 9, 10, 11, 12};
constexpr std::array kDdr4Write{9, 10, 11, 12, 14, 16, 18, 20};
// MR0 has the write recovery's on A11-A9.
constexpr std::array kDdr3Recovery{16, 5, 6, 7, 8, 10, 12, 14};
constexpr std::array kDdr4Recovery{10, 12, 14, 16, 18, 20, 24, 22};

constexpr unsigned kInterleaved = 1U << 3;
constexpr unsigned kDllReset = 1U << 8;
constexpr unsigned kDdr4DllOn = 1;
constexpr unsigned kDdr4DataMask = 1U << 10;

/// Of the least value that is enough, or else of the greatest.
unsigned code_for(std::span<const int> values, int wanted) {
  return std::ranges::min_element(
             values, {},
             [&](int value) { return std::pair(value < wanted, std::abs(value - wanted)); }) -
         values.begin();
}

int value_of(std::span<const int> values, unsigned code) {
  return code < values.size() ? values[code] : 0;
}

Command load(unsigned number, unsigned bits) {
  return {{}, CommandType::load_mode, false, {Bank{number}, Row{bits}}};
}

}  // namespace

std::span<const int> cas_latencies(Standard standard) {
  return EnumArray<Standard, std::span<const int>>{kSdrCas, kDdr3Cas, kDdr4Cas}[standard];
}

std::span<const int> write_latencies(Standard standard) {
  return EnumArray<Standard, std::span<const int>>{{{{}, kDdr3Write, kDdr4Write}}}[standard];
}

std::vector<Command> mode_commands(const Timing& timing) {
  const unsigned cas = code_for(cas_latencies(timing.standard), timing.CL);
  if (!timing.is_ddr())
    return {load(0, std::countr_zero(static_cast<unsigned>(timing.burst)) | cas << 4)};

  const bool is_ddr3 = timing.standard == Standard::ddr3;
  const Command mr0 =
      load(0, (cas & 1) << 2 | (cas >> 1 & 7) << 4 | (cas >> 4) << 12 | kDllReset |
                  code_for(is_ddr3 ? kDdr3Recovery : kDdr4Recovery, timing.tWR) << 9);
  const Command mr2 = load(2, code_for(write_latencies(timing.standard), timing.CWL) << 3);
  if (is_ddr3) return {mr2, load(3, 0), load(1, 0), mr0};
  const auto long_column_delay = static_cast<unsigned>(std::clamp(timing.tCCD_L - 4, 0, 4));
  return {load(3, 0),
          load(6, long_column_delay << 10),
          load(5, kDdr4DataMask),
          load(4, 0),
          mr2,
          load(1, kDdr4DllOn),
          mr0};
}

bool load_mode(const Command& command, Timing& timing, bool& interleaved) {
  const auto bits = static_cast<unsigned>(command.cell.row);
  const std::size_t number = index_of(command.cell.bank);
  if (number == 0) interleaved = (bits & kInterleaved) != 0;
  if (!timing.is_ddr()) {
    timing.burst = 1 << (bits & 0b111);
    timing.CL = value_of(kSdrCas, bits >> 4);
    return timing.CL != 0 && timing.burst <= kLongestBurst;
  }
  if (number == 0) {
    const unsigned top = timing.standard == Standard::ddr4 ? (bits >> 12 & 1) << 4 : 0;
    timing.CL =
        value_of(cas_latencies(timing.standard), (bits >> 2 & 1) | (bits >> 4 & 7) << 1 | top);
    return timing.CL != 0 && (bits & 0b11) == 0;
  }
  if (number == 2) timing.CWL = value_of(write_latencies(timing.standard), bits >> 3 & 7);
  return number != 1 || (bits >> 3 & 0b11) == 0;
}

}  // namespace bytelane
