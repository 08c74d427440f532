// libFuzzer's entry for headers. It is a program of its own, as bytelane-clang is.

#include <cassert>

#include "sim/layout/clang/lay_out.hpp"

using namespace bytelane;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  const Header header{.name = "a.h",
                      .text = {bytes, bytes + size},
                      .include_folders = {},
                      .macros = {},
                      .pack = size % 5 == 0 ? 2U : 0U,
                      .wanted = {},
                      .target = {static_cast<Abi>(size % names(Abi{}).size())}};
  // The program refuses such text, and any file that it named could be read.
  if (header.text.find('\0') != std::string::npos ||
      header.text.find("include") != std::string::npos)
    return -1;

  const Layouts layouts = lay_out(header);
  for (const RecordIndex index : layouts.listed) {
    const Record& record = layouts.records.at(index);
    for ([[maybe_unused]] const Member& member : record.members)
      assert(member.bit_width || member.bit_offset / 8 + member.size <= record.size);
    for ([[maybe_unused]] const std::optional<RecordIndex> other : record.arranged.items)
      assert(!other || layouts.records.at(*other).members.size() == record.members.size());
  }
  return 0;
}
