#pragma once

#include "bytelane/base/address.hpp"
#include "sim/layout/header.hpp"

namespace bytelane {

/// The compiler that goes with a machine.
struct CompilerConfig {
  std::optional<Abi> abi;
  std::optional<std::size_t> core;  ///< An index in kCores.
  std::optional<bool> strict_align;
};

/// How code reaches a field.
enum class AccessMethod : std::uint8_t { compiled, cast };
constexpr auto names(AccessMethod) { return name_list("compiled", "cast"); }

inline constexpr std::uint64_t kDefaultWalkCount = 100;
inline constexpr std::uint64_t kMostWalked = 1'000'000'000;
inline constexpr Address kFarthestBase = Address{1} << 62;

/// A scenario's walk over an array of structs. `bytelane list settings` describes the members.
struct WalkConfig {
  Header header;
  std::uint64_t count = kDefaultWalkCount;
  Address base = 0;
  Arrangement arrangement = Arrangement::declared;
  AccessMethod method = AccessMethod::compiled;
  std::vector<std::string> read;
  std::vector<std::string> write;
};

}  // namespace bytelane
