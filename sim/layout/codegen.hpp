#pragma once

#include "sim/layout/walk.hpp"

namespace bytelane {

/// The machine's own ABI, or else the one that is nearest to its CPU.
Abi abi_for(const CompilerConfig& compiler, const CpuConfig& cpu);

/// The machine's core and byte order go with `abi` only if that is the machine's own.
Target target_for(Abi abi, const CompilerConfig& compiler, const CpuConfig& cpu);

/// The instructions that GCC's code at -O2, or a cast pointer, executes for a field.
class Codegen {
 public:
  Codegen(const CpuConfig& cpu, const CompilerConfig& compiler, Abi abi, AccessMethod method);

  /// Whether the compiler makes only accesses that it can prove aligned.
  [[nodiscard]] bool is_strict() const { return strict_; }

  /// The steps for a field, each with the direction and use of `like`, are added to `steps`. It
  /// stops after `most` scalars, and then returns false.
  bool add(const Shape& shape, const ShapeField& field, WalkStep like, std::size_t most,
           std::vector<WalkStep>& steps) const;

 private:
  using Steps = std::vector<WalkStep>;

  /// `proven` is the alignment that the compiler knows the scalar's address to have.
  void add_scalar(const Member& member, unsigned proven, WalkStep whole, Steps& steps) const;
  void add_through_integer_registers(const Member& member, unsigned proven, WalkStep whole,
                                     Steps& steps) const;
  void add_spill(WalkStep whole, Steps& steps) const;
  void add_bit_field(const ShapeField& field, unsigned record_align, WalkStep step,
                     Steps& steps) const;
  void add_pieces(WalkStep whole, unsigned piece, Steps& steps) const;

  const CpuConfig& cpu_;
  Abi abi_;
  AccessMethod method_;
  bool strict_;
};

}  // namespace bytelane
