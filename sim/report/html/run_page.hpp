#pragma once

#include "sim/report/html/access_panel.hpp"
#include "sim/report/html/page.hpp"

namespace bytelane {

/// The page of a comparison, or of a single run.
Page comparison_page(std::span<const Run> runs, std::span<const AccessPanel> panels);
Page explanation_page(const Run& run, const Explanation& seen, const AccessPanel& panel);

/// A page with only a remark, for a shard that has no runs.
Page remark_page(std::string_view remark);

}  // namespace bytelane
