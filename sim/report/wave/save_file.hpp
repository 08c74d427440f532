#pragma once

#include <span>

#include "sim/report/wave/vcd_writer.hpp"

namespace bytelane {

/// w.gtkw for w.vcd or w.vcd.gz. Nothing if the waveform goes to a stream.
std::optional<std::string> save_file_for(const std::string& vcd_path);

/// Writes GTKWave's list of the signals, in groups. One that the user has saved there is kept.
void write_save_file(const std::string& vcd_path, const VcdWriter& vcd, double clock_ns);

}  // namespace bytelane
