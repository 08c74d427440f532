#pragma once

#include "sim/platform/watchers.hpp"
#include "sim/report/logs/access_recorder.hpp"
#include "sim/support/output_file.hpp"

namespace bytelane {

/// Writes one line of JSON for an access.
void log_access(const AccessRecord& record, const CpuConfig& cpu, OutputFile& file);
void log_request(const ServedRequest& request, OutputFile& file);

}  // namespace bytelane
