#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace bytelane {

std::string lower_case(std::string_view text);
/// Returns the text without the blanks at its ends.
std::string_view trim(std::string_view text);
/// Splits the text at each separator, and trims each part.
std::vector<std::string> split(std::string_view text, char separator);

}  // namespace bytelane
