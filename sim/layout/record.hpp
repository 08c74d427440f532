#pragma once

#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "sim/layout/abi.hpp"

// What the program and its libclang helper say to each other.

namespace bytelane {

/// C or C++ source, and how to compile it.
struct Header {
  std::string name;  ///< Its path, from which "quoted" includes start.
  std::string text;
  std::vector<std::string> include_folders;
  std::vector<std::string> macros;
  unsigned pack = 0;   ///< 0: none.
  std::string wanted;  ///< One record's name, or empty for all.
  Abi abi = Abi::rv32;

  auto parts() { return std::tie(name, text, include_folders, macros, pack, wanted, abi); }
  friend auto operator<=>(const Header&, const Header&) = default;
};

/// A place in Layouts::records.
using RecordIndex = std::size_t;

struct Member {
  /// Of the member, or of the elements of an array.
  enum class Kind : std::uint8_t { integer, floating, atomic, record };

  std::string name;  ///< Empty for an anonymous struct or union, and for an unnamed bit-field.
  std::string type;
  std::uint64_t bit_offset = 0;
  std::optional<unsigned> bit_width;
  std::uint64_t size = 0;
  std::uint64_t element_size = 0;
  unsigned natural_align = 1;  ///< With its own alignment attribute, and before any packing.
  bool has_own_align = false;
  bool packed = false;  ///< To 1, here or with its whole record.
  Kind kind = Kind::integer;
  RecordIndex record = 0;

  auto parts() {
    return std::tie(name, type, bit_offset, bit_width, size, element_size, natural_align,
                    has_own_align, packed, kind, record);
  }
};

enum class Arrangement : std::uint8_t { declared, packed, reordered };
constexpr auto names(Arrangement) { return name_list("declared", "packed", "reordered"); }

/// A struct, class or union.
struct Record {
  std::string keyword;
  std::string name;
  std::string file;
  unsigned line = 0;
  std::string flaw;  ///< Why it has no layout. Empty if it has.
  std::uint64_t size = 0;
  unsigned align = 1;
  std::vector<Member> members;
  /// The same members in each arrangement that could be compiled.
  EnumArray<Arrangement, std::optional<RecordIndex>> arranged;
  std::string reordered_source;  ///< Empty if the declared order is as good.

  auto parts() {
    return std::tie(keyword, name, file, line, flaw, size, align, members, arranged,
                    reordered_source);
  }

  /// "struct packet".
  [[nodiscard]] std::string title() const { return keyword + ' ' + name; }
  [[nodiscard]] bool is_union() const { return keyword == "union"; }

  /// Whether an attribute, a pragma or an option has lowered a member's alignment.
  [[nodiscard]] bool is_packed() const {
    for (const Member& member : members) {
      if (member.packed) return true;
      if (member.bit_width && member.name.empty()) continue;  // It need not align the record.
      if (member.natural_align > align) return true;
      if (!member.bit_width && member.bit_offset / 8 % member.natural_align != 0) return true;
    }
    return false;
  }
};

/// The records of one header under one ABI.
struct Layouts {
  std::vector<Record> records;      ///< With those that are only members or arrangements.
  std::vector<RecordIndex> listed;  ///< Those that were asked for, in the order of the source.
  std::vector<std::string> errors;  ///< Beside the flaws of the listed records.
  std::vector<std::string> files;   ///< That were included.

  auto parts() { return std::tie(records, listed, errors, files); }
};

inline constexpr unsigned kLoosestPack = 16;
inline constexpr unsigned kMostLayoutSeconds = 10;

}  // namespace bytelane
