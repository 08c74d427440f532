#pragma once

#include <cfenv>
#include <cstdint>

namespace bytelane::ppc {

/// The floating-point status and control register, kept in the host's own: its rounding mode acts
/// on the host's arithmetic, and the host's sticky flags are read back. It enables no exception,
/// and of the result flags it has only those that a compare sets.
class Fpscr {
 public:
  /// The flag for each cause of an invalid operation.
  enum Invalid : std::uint32_t {
    none = 0,
    vxsnan = 1U << 24,  ///< A signalling NaN.
    vxisi = 1U << 23,   ///< Infinity minus infinity.
    vxidi = 1U << 22,   ///< Infinity over infinity.
    vxzdz = 1U << 21,   ///< Zero over zero.
    vximz = 1U << 20,   ///< Infinity times zero.
    vxvc = 1U << 19,    ///< An ordered compare of a NaN.
    vxsqrt = 1U << 9,   ///< The root of a negative number.
    vxcvi = 1U << 8,    ///< A conversion to an integer that cannot hold it.
  };

  Fpscr() {
    std::fegetenv(&hosts_);
    set(0);
  }
  Fpscr(const Fpscr&) = delete;
  Fpscr& operator=(const Fpscr&) = delete;
  ~Fpscr() { std::fesetenv(&hosts_); }

  [[nodiscard]] std::uint32_t get() const;
  void set(std::uint32_t value);
  void raise(Invalid cause);
  void set_condition(std::uint32_t field) { bits_ = (bits_ & ~0xF000U) | field << 12; }

 private:
  std::fenv_t hosts_{};
  std::uint32_t bits_ = 0;
};

}  // namespace bytelane::ppc
