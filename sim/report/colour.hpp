#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace bytelane {

/// What a piece of a text report is, which decides its colour.
enum class Style : std::uint8_t { plain, title, best, warning, failure, bar };

/// `text` between the escape sequences of its style. Style a paragraph after it has been wrapped.
std::string styled(Style style, std::string_view text);

/// The report as `stream` should get it: it keeps its styles only if that is a terminal which can
/// show them, and NO_COLOR is not set.
std::string coloured_for(int stream, std::string_view report);

}  // namespace bytelane
