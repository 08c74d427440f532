#include "bytelane/cpu/isa/ppc/fpscr.hpp"

#include <array>
#include <utility>

namespace bytelane::ppc {
namespace {

constexpr std::uint32_t kFx = 1U << 31;
constexpr std::uint32_t kFex = 1U << 30;
constexpr std::uint32_t kVx = 1U << 29;
constexpr std::uint32_t kInvalidCauses = 0x01F80700;

// The host does not say why an operation was invalid, so the instructions raise those flags.
constexpr std::array<std::pair<int, std::uint32_t>, 4> kFlags{{{FE_OVERFLOW, 1U << 28},
                                                               {FE_UNDERFLOW, 1U << 27},
                                                               {FE_DIVBYZERO, 1U << 26},
                                                               {FE_INEXACT, 1U << 25}}};
constexpr std::array kRoundingModes{FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};

}  // namespace

std::uint32_t Fpscr::get() const {
  std::uint32_t value = bits_;
  for (const auto& [host, bit] : kFlags) {
    if (std::fetestexcept(host) != 0 && (value & bit) == 0) value |= bit | kFx;
  }
  return value | ((value & kInvalidCauses) != 0 ? kVx : 0);
}

void Fpscr::raise(Invalid cause) {
  if ((bits_ & cause) != cause) bits_ |= cause | kFx;
}

void Fpscr::set(std::uint32_t value) {
  bits_ = value & ~(kFex | kVx);  // These two only sum up others.
  std::feclearexcept(FE_ALL_EXCEPT);
  std::fesetround(kRoundingModes[value % kRoundingModes.size()]);
}

}  // namespace bytelane::ppc
