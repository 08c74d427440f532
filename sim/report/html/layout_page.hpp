#pragma once

#include "sim/report/html/page.hpp"
#include "sim/report/layout/layout_run.hpp"

namespace bytelane {

Page layout_page(std::span<const Analyses> records, const LayoutRun& run, const std::string& file,
                 std::span<const std::string> errors);

std::string byte_map_html(const std::string& title, const Shape& shape, Address base,
                          unsigned lanes);

}  // namespace bytelane
