#pragma once

#include "bytelane/cpu/cpu_config.hpp"
#include "sim/layout/shape.hpp"
#include "sim/layout/walk_config.hpp"

namespace bytelane {

/// One load or store, at an offset in the struct.
struct WalkStep {
  Direction direction = Direction::load;
  AccessClass kind = AccessClass::integer;
  unsigned size = 0;
  std::uint64_t offset = 0;
  unsigned instructions = 0;  ///< That shift and merge it.
  std::size_t use = 0;        ///< Which use of a field it belongs to.

  friend bool operator==(const WalkStep&, const WalkStep&) = default;
};

/// The machine's own ABI, or else the nearest.
Abi abi_for(const CompilerConfig& compiler, const CpuConfig& cpu);

/// The loads and stores that GCC's code, or a cast pointer, makes for a field.
class Codegen {
 public:
  Codegen(const CpuConfig& cpu, const CompilerConfig& compiler, Abi abi, Reach reach);

  /// Whether it makes only accesses that it can prove aligned.
  [[nodiscard]] bool is_strict() const { return strict_; }

  /// Adds the steps for all of a field, but for at most `most` scalars. False if it has more.
  bool add(const Shape& shape, const ShapeField& field, WalkStep like, std::size_t most,
           std::vector<WalkStep>& steps) const;

 private:
  /// `proven` is the record's alignment.
  void add_scalar(const Member& member, unsigned proven, WalkStep step,
                  std::vector<WalkStep>& steps) const;
  void add_bit_field(const ShapeField& field, unsigned proven, WalkStep step,
                     std::vector<WalkStep>& steps) const;
  void add_pieces(WalkStep whole, unsigned piece, std::vector<WalkStep>& steps) const;

  const CpuConfig& cpu_;
  Abi abi_;
  Reach reach_;
  bool strict_;
};

}  // namespace bytelane
