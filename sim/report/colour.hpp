#pragma once

#include <string>

namespace bytelane {

/// A text report with its title, bars and warnings in colour, if `stream` is a terminal that can
/// show it and NO_COLOR is not set.
std::string coloured_for(int stream, std::string report);

}  // namespace bytelane
