#include "sim/layout/clang/parse/arguments.hpp"

#include <sstream>

namespace bytelane {
namespace {

#if defined(__x86_64__)
constexpr std::optional<Abi> kHostAbi = Abi::x86_64;
#else
constexpr std::optional<Abi> kHostAbi;
#endif

/// The flags that change clang's defaults for an ABI to GCC's.
std::string_view flags_of(Abi abi) {
  switch (abi) {
    case Abi::arm:
      return "-fshort-enums";
    case Abi::ppc32:
      return "-D__PPC -D__powerpc -D_CALL_SYSV -U__ppc__ -U__POWERPC__";
    case Abi::m68k:
      return "-U__BIGGEST_ALIGNMENT__ -D__BIGGEST_ALIGNMENT__=2";
    case Abi::sparc32:
      return "-Xclang -mlong-double-128";
    default:
      return "";
  }
}

std::string flags_of(const Target& target) {
  std::string flags = "-target ";
  flags.append(kAbis[target.abi].triple).append(" ").append(flags_of(target.abi));
  if (target.core) flags.append(" ").append(kCores[*target.core].flags);
  if (target.is_big_endian) flags += *target.is_big_endian ? " -mbig-endian" : " -mlittle-endian";
  return flags;
}

}  // namespace

bool has_system_headers(Abi abi) { return abi == kHostAbi; }

unsigned default_pack(const Header& header) {
  // Clang aligns m68k's scalars naturally. With this, sizeof is right for all ordinary records.
  return header.target.abi == Abi::m68k && header.pack != 1 ? 2 : header.pack;
}

std::vector<std::string> arguments_for(const Header& header, const Dialect& dialect) {
  std::vector<std::string> arguments;
  const auto add = [&](const std::string& flags) {
    std::istringstream words(flags);
    for (std::string word; words >> word;) arguments.push_back(word);
  };
  add(dialect.is_cpp ? "-x c++ -std=gnu++20" : "-x c -Dalignas=_Alignas");
  if (!dialect.is_cpp) add(dialect.is_c23 ? "-std=gnu2x" : "-std=gnu17");
  add(flags_of(header.target));
  add("-fdeclspec -ferror-limit=0 -fno-spell-checking -Wno-everything -Wunknown-pragmas "
      "-Wignored-pragmas -Wignored-attributes -Wunknown-attributes");

  const bool is_host = has_system_headers(header.target.abi);
  if (is_host) {
    arguments.insert(arguments.end(), {"-resource-dir", BYTELANE_CLANG_HEADERS "/.."});
  } else {
    // The host's C library would give the types of another ABI.
    arguments.insert(arguments.end(),
                     {"-ffreestanding", "-nostdinc", "-isystem", BYTELANE_CLANG_HEADERS});
  }
  // Headers choose their packing macros by the compiler's name. The host's libraries would take a
  // newer GCC, or for C++ any, to have things that clang lacks.
  if (!is_host || !dialect.is_cpp) {
    add("-U__clang__");
    if (!is_msvc(header.target.abi)) add(is_host ? "-fgnuc-version=6.5" : "-fgnuc-version=12.2");
  }
  if (default_pack(header) != 0) add("-fpack-struct=" + std::to_string(default_pack(header)));
  for (const std::string& folder : header.include_folders)
    arguments.insert(arguments.end(), {"-I", folder});
  for (const std::string& macro : header.macros) arguments.insert(arguments.end(), {"-D", macro});
  return arguments;
}

}  // namespace bytelane
