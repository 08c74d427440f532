#include "sim/workload/program/placement.hpp"

#include <algorithm>
#include <span>

#include "sim/workload/program/symbols.hpp"

namespace bytelane {
namespace {

/// Where Valgrind loads a position-independent executable from version 3.25 on.
constexpr Address kLaterValgrindLoadAddress = 0x400'0000;
/// A longer instruction in a trace is a client request, which Valgrind counts as one.
constexpr std::uint64_t kLongestInstruction = 15;

bool any_holds(std::span<const CodeOutline::Extent> extents, Address address) {
  return std::ranges::any_of(extents, [&](const auto& extent) { return extent.holds(address); });
}

}  // namespace

bool CodeOutline::is_code(Address address) const { return any_holds(code, address); }

bool Placement::add(Address pc, std::uint64_t size) {
  if (count_ == 0) first_pc_ = pc;
  Instruction& instruction = executed_[pc];
  instruction = {size, instruction.runs + 1, instruction.is_jumped_to || pc != next_pc_};
  next_pc_ = pc + size;
  if (++count_ < next_check_) return true;
  next_check_ *= 2;
  return !best_of(biases_by_entry());
}

std::optional<Address> Placement::load_bias() const {
  const std::optional<Address> bias = best_of(biases_by_entry());
  if (bias || !outline_.is_position_independent) return bias;
  // A part of a trace, or the trace of a forked child, does not pass the entry point.
  return best_of({kValgrindLoadAddress, kLaterValgrindLoadAddress});
}

/// The entry point runs once, after a jump, and keeps its place within a page.
std::vector<Address> Placement::biases_by_entry() const {
  if (!outline_.is_position_independent) return {0};
  std::vector<Address> biases;
  for (const auto& [pc, instruction] : executed_) {
    const Address bias = pc - outline_.entry;
    if (pc < outline_.entry || offset_in(bias, kPageBytes) != 0) continue;
    // A trace that starts elsewhere starts in the dynamic loader, which is no part of the program.
    const bool covers_loader = pc != first_pc_ && any_holds(outline_.read_only, first_pc_ - bias);
    if (instruction.runs == 1 && instruction.is_jumped_to && !covers_loader) biases.push_back(bias);
  }
  std::ranges::sort(biases);
  return biases;
}

std::optional<Address> Placement::best_of(const std::vector<Address>& biases) const {
  std::optional<Address> best;
  std::size_t best_fit = 0;
  for (const Address bias : biases) {
    if (const std::size_t score = fit(bias); score > best_fit) {
      best = bias;
      best_fit = score;
    }
  }
  return best;
}

/// Scores a load bias by the function and line starts that ran. The score is 0 if no instruction
/// lies in the program, if one lies among constants, or if a function or line starts inside one.
std::size_t Placement::fit(Address bias) const {
  bool any_ran = false;
  std::size_t starts_run = 0;
  for (const auto& [pc, instruction] : executed_) {
    const Address address = pc - bias;
    if (!outline_.is_code(address)) {
      if (any_holds(outline_.read_only, address)) return 0;
      continue;
    }
    const auto next = std::ranges::upper_bound(outline_.starts, address);
    if (next != outline_.starts.end() && *next < address + instruction.size &&
        instruction.size <= kLongestInstruction)
      return 0;
    any_ran = true;
    if (next != outline_.starts.begin() && next[-1] == address) ++starts_run;
  }
  return any_ran ? 1 + starts_run : 0;
}

}  // namespace bytelane
