#include "sim/workload/program/loader.hpp"

#include <elf.h>

#include <algorithm>

namespace bytelane {
namespace {

void load_segments(const Executable& executable, ProgramMemory& memory) {
  // riscv-tests keep data among their code.
  const bool all_writable = executable.landmark("tohost").has_value();
  for (const Executable::Segment& segment : executable.segments) {
    memory.space.grant(segment.load_address, segment.bytes.size(), Rights::read);
    memory.space.grant(segment.address, segment.size,
                       segment.writable || all_writable ? Rights::read_write : Rights::read);
    memory.unit.poke(segment.load_address, segment.bytes);
    // picolibc's heap and stack fill the RAM after its data.
    if (const auto top = executable.landmark("__stack");
        segment.writable && top > segment.address) {
      memory.space.grant(segment.address, top.value_or(0) - segment.address, Rights::read_write);
    }
  }
}

/// glibc finds its thread-local data through them.
Address headers_address(const Executable& executable) {
  for (const Executable::Segment& segment : executable.segments) {
    const std::uint64_t offset = executable.headers_offset - segment.file_offset;
    if (offset < segment.bytes.size()) return segment.address + offset;
  }
  return 0;
}

/// A memory with a place in the machine's map is all there, as on a board.
void open_mapped_memories(ProgramMemory& memory) {
  const MemoryMap& map = memory.unit.memories();
  const auto open = [&](const MappedMemory& one) {
    memory.space.grant(one.range.first, one.range.size,
                       one.is_flash() ? Rights::read : Rights::read_write);
  };
  std::ranges::for_each(map.others, open);
  if (map.main_has_fixed_place) open(map.main);
}

/// Returns the stack's top. If the main memory has a fixed place, that is its end.
Address place_stack(ProgramMemory& memory) {
  const MemoryMap& map = memory.unit.memories();
  if (map.main_has_fixed_place) return map.main.range.first + map.main.range.size;
  memory.space.grant(kStackTop - kStackBytes, kStackBytes, Rights::read_write);
  return kStackTop;
}

std::uint32_t build_stack(const Program& program, ProgramMemory& memory) {
  Address top = place_stack(memory);
  const auto push = [&](const std::string& text) {
    top -= text.size() + 1;
    memory.unit.poke(top, {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()});
    return top;
  };
  // AT_RANDOM wants 16 bytes, which glibc reads by words.
  const Address seed = push("fifteen letters");
  std::vector<std::uint64_t> words{program.arguments.size()};
  for (const std::string& argument : program.arguments) words.push_back(push(argument));

  // With a block size of 0, glibc's memset does without dcbz.
  const CacheConfig& cache = memory.unit.cache_config();
  const Executable& executable = *program.executable;
  words.insert(words.end(), {0,
                             0,
                             AT_PHDR,
                             headers_address(executable),
                             AT_PHENT,
                             sizeof(Elf32_Phdr),
                             AT_PHNUM,
                             executable.header_count,
                             AT_PAGESZ,
                             kPageBytes,
                             AT_ENTRY,
                             executable.entry,
                             AT_RANDOM,
                             seed,
                             AT_CLKTCK,
                             100,
                             AT_HWCAP,
                             executable.isa->hardware_capabilities,
                             AT_DCACHEBSIZE,
                             cache.on() ? cache.line : 0,
                             AT_NULL,
                             0});
  top = round_down(top - 4 * words.size(), 16);
  for (std::size_t i = 0; i < words.size(); ++i) memory.write_value(top + 4 * i, words[i]);
  return static_cast<std::uint32_t>(top);
}

}  // namespace

ProgramFacts load_program(const Program& program, ProgramMemory& memory) {
  const Executable& executable = *program.executable;
  open_mapped_memories(memory);
  load_segments(executable, memory);
  return {
      .entry = executable.entry,
      .stack = build_stack(program, memory),
      .tohost = executable.landmark("tohost"),
      .library_vector = executable.landmark("_ctrap") ? executable.landmark("_trap") : std::nullopt,
      .max_instructions = program.max_instructions,
      .only = program.only};
}

Address heap_start(const Executable& executable) {
  Address end = executable.landmark("__stack").value_or(0);
  for (const Executable::Segment& segment : executable.segments)
    end = std::max(end, segment.address + segment.size);
  return round_up(end, kPageBytes);
}

}  // namespace bytelane
