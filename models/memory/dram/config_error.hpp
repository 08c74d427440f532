#pragma once

#include <string>

#include "bytelane/memory/memory_config.hpp"

namespace bytelane {

/// Why no DRAM can have a given configuration.
struct ConfigError {
  std::vector<std::string> keys;  ///< The settings that it concerns, the likeliest first.
  std::string why;
};

std::optional<ConfigError> find_config_error(const MemoryConfig& memory, unsigned lanes);

}  // namespace bytelane
