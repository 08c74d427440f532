#include "sim/config/map_keys.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "sim/config/checks.hpp"
#include "sim/support/error.hpp"

namespace bytelane {
namespace {

constexpr std::size_t kMostEntries = 16;
constexpr std::uint64_t kMapEnd = std::uint64_t{1} << 32;

std::string key_of(const MapEntry& entry, std::string_view part) {
  return fmt::format("map.{}.{}", entry.name, part);
}

void check_entry_name(Value v, Word name) {
  const auto plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_';
  };
  if (name.empty() || !std::ranges::all_of(name, plain))
    v.refuse("name a memory with letters, digits and _ only");
}

MapEntry& map_entry(Setup& s, Value v, Word name) {
  if (const auto found = std::ranges::find(s.map, name, &MapEntry::name); found != s.map.end())
    return *found;
  check_entry_name(v, name);
  if (s.map.size() == kMostEntries)
    v.refuse(fmt::format("a map has at most {} memories", kMostEntries));
  MapEntry& entry = s.map.emplace_back(MapEntry{std::string(name)});
  for (const char* part : {"kind", "start", "size"}) {
    if (!s.settings.has(key_of(entry, part)))
      v.refuse(fmt::format("the memory {} has no '{}'; give it one", name, part));
  }
  return entry;
}

void set_map_kind(Setup& s, Value v, Word name) {
  if (const std::string kind = lower_case(v.text()); kind == "dram" || kind == "sdram")
    v.refuse(
        "write kind = \"main\", and name the chips with memory = \"...\" at the top of the file");
  const auto kind = map_entry(s, v, name).kind = v.choice<MapEntry::Kind>();
  // Each other memory is a module and a scope of the waveform, by its name.
  constexpr auto kTaken = name_list("cpu", "bus", "dram", "clock", "wires", "main");
  if (kind != MapEntry::Kind::main && std::ranges::count(kTaken, name) != 0)
    v.refuse(fmt::format("the board has a part named {} already; choose another name", name));
}

std::uint64_t whole_pages(Value v, std::uint64_t least, std::uint64_t most) {
  const std::uint64_t bytes = v.in_bytes().number(least, most);
  if (offset_in(bytes, kPageBytes) != 0) v.refuse("give a multiple of 4 KiB, which is 0x1000");
  return bytes;
}

void set_map_size(Setup& s, Value v, Word name) {
  AddressRange& range = map_entry(s, v, name).range;
  range.size = whole_pages(v, kPageBytes, kMapEnd - range.first);
}

void set_wait_states(Setup& s, Value v, Word name) {
  MapEntry& entry = map_entry(s, v, name);
  if (entry.kind == MapEntry::Kind::main)
    v.refuse(
        "the main memory has its timing from its own file; for static RAM, set sram.wait_states");
  entry.wait_states = v.count(0, 1000);
}

MapEntry& flash_entry(Setup& s, Value v, Word name) {
  MapEntry& entry = map_entry(s, v, name);
  if (entry.kind != MapEntry::Kind::flash) v.refuse("only flash has a buffer; remove this");
  return entry;
}

// clang-format off
constexpr std::array kMapKeys = std::to_array<Key>({
  {"map.NAME.kind", "a memory on the bus: flash, sram or main", set_map_kind},
  {"map.NAME.start", "its first address",
   [](Setup& s, Value v, Word w) { map_entry(s, v, w).range.first = whole_pages(v, 0, kMapEnd - kPageBytes); }},
  {"map.NAME.size", "its bytes", set_map_size},
  {"map.NAME.wait_states", "further clocks for a word, or a line of flash", set_wait_states},
  {"map.NAME.line", "flash: bytes in its buffer; default 16",
   [](Setup& s, Value v, Word w) { flash_entry(s, v, w).line = v.in_bytes().power_of_two(s.bus.lanes, 256); }},
  {"map.NAME.prefetch", "flash: reads the next line ahead; default true",
   [](Setup& s, Value v, Word w) { flash_entry(s, v, w).prefetch = v.flag(); }},
});
// clang-format on

}  // namespace

std::span<const Key> map_keys() { return kMapKeys; }

void check_map(const Setup& setup) {
  for (const MapEntry& entry : setup.map) {
    const bool is_main = entry.kind == MapEntry::Kind::main;
    require(
        !is_main || entry.range.size <= setup.capacity(), setup, {key_of(entry, "size")},
        fmt::format("the chips of {} hold only {} MiB", setup.memory_name, setup.capacity() >> 20));
    for (const MapEntry& earlier : std::span(setup.map.data(), &entry)) {
      require(!entry.range.overlaps(earlier.range), setup,
              {key_of(entry, "start"), key_of(entry, "size"), key_of(earlier, "start"),
               key_of(earlier, "size")},
              fmt::format("the memories {} and {} overlap", earlier.name, entry.name));
      require(!is_main || earlier.kind != MapEntry::Kind::main, setup, {key_of(entry, "kind")},
              fmt::format("the main memory has its place already, as {}", earlier.name));
    }
  }
}

}  // namespace bytelane
