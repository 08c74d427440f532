#pragma once

#include <string>

#include "bytelane/memory/memory_config.hpp"

namespace bytelane {

/// Why no DRAM can be like that.
struct ConfigError {
  std::vector<std::string_view> keys;  ///< The settings that it concerns, the likeliest first.
  std::string why;
};

std::optional<ConfigError> find_config_error(const MemoryConfig& memory, unsigned lanes);

}  // namespace bytelane
