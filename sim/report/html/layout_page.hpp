#pragma once

#include "sim/layout/study.hpp"
#include "sim/report/html/page.hpp"

namespace bytelane {

Page layout_page(std::span<const Studies> records, const Bench& bench, const std::string& file,
                 std::span<const std::string> errors);

std::string byte_map_html(const std::string& title, const Shape& shape, Address base,
                          unsigned lanes);

}  // namespace bytelane
