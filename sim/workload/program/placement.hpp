#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "bytelane/base/address.hpp"

namespace bytelane {

/// Where an ELF file says that its instructions are, at the addresses that it was linked for.
struct CodeOutline {
  struct Extent {
    Address first = 0;
    Address end = 0;

    [[nodiscard]] bool holds(Address address) const { return address >= first && address < end; }
    friend bool operator==(const Extent&, const Extent&) = default;
  };

  bool is_position_independent = false;
  Address entry = 0;
  std::vector<Extent> code;       ///< The executable sections.
  std::vector<Extent> read_only;  ///< The pages in which no other instructions can appear.
  std::vector<Address> starts;    ///< Of functions and source lines, in order.

  [[nodiscard]] bool is_code(Address address) const;
};

/// Finds where a trace ran a program, by fitting the program's outline to the executed
/// instructions. Valgrind's versions load a position-independent executable at different addresses,
/// and its logs do not tell which.
class Placement {
 public:
  explicit Placement(const CodeOutline& outline) : outline_(outline) {}

  /// Takes the trace's next instruction. False once no more are needed.
  bool add(Address pc, std::uint64_t size);

  [[nodiscard]] bool is_empty() const { return executed_.empty(); }
  /// What was added to the file's addresses. Nothing if the instructions are of another program.
  [[nodiscard]] std::optional<Address> load_bias() const;

 private:
  struct Instruction {
    std::uint64_t size = 0;
    std::uint64_t runs = 0;
    bool is_jumped_to = false;
  };

  [[nodiscard]] std::vector<Address> biases_by_entry() const;
  [[nodiscard]] std::optional<Address> best_of(const std::vector<Address>& biases) const;
  [[nodiscard]] std::size_t fit(Address bias) const;

  const CodeOutline& outline_;
  std::unordered_map<Address, Instruction> executed_;
  Address first_pc_ = 0;
  Address next_pc_ = 0;
  std::uint64_t count_ = 0;
  std::uint64_t next_check_ = 1'000'000;
};

}  // namespace bytelane
