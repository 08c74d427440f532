#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "sim/support/note.hpp"

namespace bytelane {

/// Counts what a program asked for in vain, as one note of bounded size for each kind.
class Refusals {
 public:
  /// Counts `name`, and brings the note up to date whose kind and first words are in `heading`.
  void add(std::vector<Note>& notes, const Note& heading, const std::string& name);

 private:
  struct Counts {
    std::vector<std::pair<std::string, std::uint64_t>> named;  ///< In the order of first asking.
    std::uint64_t others = 0;
  };

  std::map<std::string, Counts> by_kind_;
};

}  // namespace bytelane
