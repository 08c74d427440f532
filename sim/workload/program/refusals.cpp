#include "sim/workload/program/refusals.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace bytelane {
namespace {

constexpr std::size_t kMostNamed = 20;

std::string how_often(std::uint64_t count) {
  return count == 1 ? "once" : fmt::format("{} times", count);
}

}  // namespace

void Refusals::add(std::vector<Note>& notes, const Note& heading, const std::string& name) {
  auto& [named, others] = by_kind_[heading.kind];
  const auto known = std::ranges::find(named, name, [](const auto& each) { return each.first; });
  if (known != named.end()) {
    ++known->second;
  } else if (named.size() < kMostNamed) {
    named.emplace_back(name, 1);
  } else {
    ++others;
  }

  std::vector<std::string> parts;
  parts.reserve(named.size() + 1);
  for (const auto& [each, count] : named)
    parts.push_back(fmt::format("{} ({})", each, how_often(count)));
  if (others != 0) parts.push_back(fmt::format("and others ({})", how_often(others)));
  const auto note = std::ranges::find(notes, heading.kind, &Note::kind);
  (note == notes.end() ? notes.emplace_back(heading) : *note).text =
      fmt::format("{}: {}.", heading.text, fmt::join(parts, ", "));
}

}  // namespace bytelane
