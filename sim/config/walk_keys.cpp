#include <fmt/ranges.h>

#include <algorithm>

#include "sim/config/keys.hpp"
#include "sim/layout/compile.hpp"

namespace bytelane {
namespace {

WalkConfig& walk(Setup& s, Value v) {
  if (!s.walk) v.refuse("there is no walk; give walk.header or walk.source");
  return *s.walk;
}

void set_core(Setup& s, Value v, Word) {
  std::vector<std::string_view> known(kCores.size());
  std::ranges::transform(kCores, known.begin(), &Core::name);
  const std::size_t index = std::ranges::find(known, lower_case(v.text())) - known.begin();
  if (index == known.size()) {
    v.refuse(
        fmt::format("unknown core {}; the cores are {}", quote(v.text()), fmt::join(known, ", ")));
  }
  s.compiler.core = index;
}

void set_header(Setup& s, Value v, Word) {
  const std::string path = v.text().starts_with('<') ? v.text() : v.path().string();
  s.walk.emplace().header = read_header(path);
  s.files.emplace_back(path);
}

void set_source(Setup& s, Value v, Word) {
  if (s.walk) v.refuse("a walk has a header or source, not both");
  Header& header = s.walk.emplace().header;
  header.name = v.file.empty() ? "walk.source" : v.file;
  // The blank lines make messages give line numbers in the scenario's file.
  header.text = std::string(v.lines_before(), '\n') + v.joined();
}

// clang-format off
constexpr std::array kWalkKeys = std::to_array<Key>({
    {"compiler.abi", "of its structs: see 'list abis'",
     [](Setup& s, Value v, Word) { s.compiler.abi = v.choice<Abi>(); }},
    {"compiler.core", "as GCC's -mcpu, for its predefined macros", set_core},
    {"compiler.strict_align", "reads packed fields in aligned pieces only",
     [](Setup& s, Value v, Word) { s.compiler.strict_align = v.flag(); }},
    {"walk.header", "the C file that defines the struct to walk", set_header},
    {"walk.source", "or its text", set_source},
    {"walk.struct", "its name, if there are several",
     [](Setup& s, Value v, Word) { walk(s, v).header.wanted = v.text(); }},
    {"walk.include", "folders, as for -I", [](Setup& s, Value v, Word) {
       for (Word item : v.items) walk(s, v).header.include_folders.push_back(v.with(item).path());
     }},
    {"walk.define", "macros, as for -D",
     [](Setup& s, Value v, Word) { walk(s, v).header.macros = v.items; }},
    {"walk.pack", "as --pack",
     [](Setup& s, Value v, Word) { walk(s, v).header.pack = v.power_of_two(1, kLoosestPack); }},
    {"walk.count", "structs in the array",
     [](Setup& s, Value v, Word) { walk(s, v).count = v.number(1, kMostWalked); }},
    {"walk.base", "the array's address",
     [](Setup& s, Value v, Word) { walk(s, v).base = v.number(0, kFarthestBase); }},
    {"walk.layout", "declared, packed or reordered",
     [](Setup& s, Value v, Word) { walk(s, v).arrangement = v.choice<Arrangement>(); }},
    {"walk.access", "compiled, or cast for a cast pointer",
     [](Setup& s, Value v, Word) { walk(s, v).method = v.choice<AccessMethod>(); }},
    {"walk.read", "fields read in each struct; default all",
     [](Setup& s, Value v, Word) { walk(s, v).read = v.items; }},
    {"walk.write", "fields written after that",
     [](Setup& s, Value v, Word) { walk(s, v).write = v.items; }},
});
// clang-format on

}  // namespace

std::span<const Key> walk_keys() { return kWalkKeys; }

}  // namespace bytelane
