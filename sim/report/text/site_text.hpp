#pragma once

#include "sim/report/run.hpp"

namespace bytelane {

/// A table of the first run's costliest sites, with a column of extra cycles for each run.
std::string site_text(std::span<const Run* const> runs);

}  // namespace bytelane
