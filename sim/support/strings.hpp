#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace bytelane {

std::string lower_case(std::string_view text);
/// Without the blanks at its ends.
std::string_view trim(std::string_view text);
/// Each part is trimmed.
std::vector<std::string> split(std::string_view text, char separator);

}  // namespace bytelane
