#pragma once

#include "bytelane/base/address.hpp"
#include "sim/layout/record.hpp"

namespace bytelane {

/// The compiler that goes with a machine.
struct CompilerConfig {
  std::optional<Abi> abi;
  std::optional<bool> strict_align;
};

/// How code reaches a field.
enum class Reach : std::uint8_t { compiled, cast };
constexpr auto names(Reach) { return name_list("compiled", "cast"); }

inline constexpr std::uint64_t kDefaultWalkCount = 100;
inline constexpr std::uint64_t kMostWalked = 1'000'000'000;
inline constexpr Address kFarthestBase = Address{1} << 62;

/// A scenario's walk over an array of structs. `bytelane list settings` describes the members.
struct WalkConfig {
  Header header;
  std::uint64_t count = kDefaultWalkCount;
  Address base = 0;
  Arrangement arrangement = Arrangement::declared;
  Reach reach = Reach::compiled;
  std::vector<std::string> read;
  std::vector<std::string> write;
};

}  // namespace bytelane
