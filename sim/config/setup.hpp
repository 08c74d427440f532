#pragma once

#include "bytelane/board_config.hpp"
#include "sim/config/settings.hpp"
#include "sim/layout/walk_config.hpp"
#include "sim/support/note.hpp"
#include "sim/workload/pattern.hpp"

namespace bytelane {

inline constexpr std::string_view kDefaultMachine = "textbook";
/// A DRAM trace runs on these if it is given no others. Together they are a 64-bit DIMM.
inline constexpr std::string_view kDramTraceMachine = "textbook64";
inline constexpr std::string_view kDramTraceMemory = "ddr4-2400";

/// A machine, its memory and all overrides, typed and checked.
struct Setup : BoardConfig {
  std::string machine_name;
  std::string memory_name;
  std::optional<std::uint32_t> request_bytes;  ///< In a DRAM trace that gives no length.
  std::optional<double> trace_clock_ns;        ///< What its times count, if not the chips' clocks.
  CompilerConfig compiler;
  std::optional<Pattern> pattern;
  std::optional<WalkConfig> walk;

  // The machine file's own words on its rules, for explanations.
  EnumArray<AccessClass, std::string> rule_notes;
  std::string device_note;

  std::vector<Note> notes;  ///< On settings that were dropped or have no effect.

  Settings settings;                         ///< What all the above was made from.
  std::vector<std::filesystem::path> files;  ///< Where those came from, the machine's first.
};

/// With no `memory`, the machine names it, or else `fallback_memory` does, or else the default
/// machine. `overrides` win over both files.
Setup make_setup(const Setting& machine, const std::optional<Setting>& memory,
                 const Settings& overrides, const std::optional<Setting>& fallback_memory = {});

/// As if cache.size had been 0.
Setup without_cache(Setup setup);

}  // namespace bytelane
