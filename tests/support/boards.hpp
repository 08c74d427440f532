#pragma once

#include <random>

#include "sim/config/setup.hpp"

namespace bytelane::test {

using Random = std::mt19937_64;

template <typename T>
T pick(Random& random, std::initializer_list<T> choices) {
  return choices.begin()[random() % choices.size()];
}

/// `arguments` are as for --set. With no `memory`, the machine names it.
inline Setup setup_of(const std::string& machine, const std::vector<std::string>& arguments,
                      const std::string& memory = "") {
  Settings settings;
  for (const std::string& argument : arguments) settings.set(Setting::from_argument(argument));
  return make_setup({"machine", {machine}},
                    memory.empty() ? std::nullopt : std::optional(Setting{"memory", {memory}}),
                    settings);
}

}  // namespace bytelane::test
