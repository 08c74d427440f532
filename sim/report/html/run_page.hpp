#pragma once

#include "sim/report/html/access_panel.hpp"
#include "sim/report/html/page.hpp"

namespace bytelane {

/// Of one run too.
Page comparison_page(std::span<const Run> runs, std::span<const AccessPanel> panels);
Page explanation_page(const Run& run, const Explanation& seen, const AccessPanel& panel);

/// For when there is nothing else to show.
Page remark_page(std::string_view remark);

}  // namespace bytelane
