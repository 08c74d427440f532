#pragma once

#include <cstring>

#include "sim/support/numbers.hpp"
#include "sim/workload/trace_sink.hpp"

namespace bytelane {

inline bool skip_word(const char*& cursor, std::string_view word) {
  if (std::memcmp(cursor, word.data(), word.size()) != 0) return false;
  cursor += word.size();
  return true;
}

/// Reads the optional fields after an access's size, for read_plain_access.
inline const char* read_plain_options(const char* cursor, char between, TraceAccess& record) {
  const bool loads = record.access.direction == Direction::load;
  const bool has_value = !loads && *cursor == between && cursor[1] >= '0' && cursor[1] <= '9';
  std::uint64_t number = 0;
  if (has_value) ++cursor;
  if (has_value || (loads && between == ' ' && skip_word(cursor, " expect="))) {
    if (!scan_plain_number(cursor, number) || number > first_bytes(record.access.size))
      return nullptr;
    (loads ? record.expected : record.value) = number;
  }
  if (skip_word(cursor, " pc=")) {
    if (!scan_plain_number(cursor, number)) return nullptr;
    record.access.pc = number;
  }
  while (*cursor == ' ' || *cursor == between) ++cursor;
  return *cursor == '\n' ? cursor : nullptr;
}

/// A shortcut for the lines that programs write by the million: OP ADDRESS SIZE [VALUE] [expect=N]
/// [pc=N], in lower case, with one blank or `separator` between fields. Returns the line's end. It
/// refuses nothing: any other line, a wrong one too, gives null and is left to the full parser.
inline const char* read_plain_access(const char* cursor, char separator, TraceAccess& record) {
  const bool loads = skip_word(cursor, "load") || skip_word(cursor, "read");
  if (!loads && !skip_word(cursor, "store") && !skip_word(cursor, "write")) return nullptr;
  const char between = *cursor;
  if (between != ' ' && between != separator) return nullptr;

  std::uint64_t address = 0;
  std::uint64_t size = 0;
  if (!scan_plain_number(++cursor, address) || *cursor != between ||
      !scan_plain_number(++cursor, size) || size - 1 >= kMaxValueBytes ||
      address + size < address) {
    return nullptr;
  }
  record.access.direction = loads ? Direction::load : Direction::store;
  record.access.address = address;
  record.access.size = static_cast<unsigned>(size);
  record.access.pc.reset();
  record.value.reset();
  record.expected.reset();
  if (*cursor == '\n') return cursor;
  return read_plain_options(cursor, between, record);
}

}  // namespace bytelane
