#include "sim/config/setup.hpp"

#include <algorithm>

#include "sim/config/catalog.hpp"
#include "sim/config/checks.hpp"
#include "sim/config/dram_checks.hpp"
#include "sim/config/keys.hpp"
#include "sim/config/toml_file.hpp"

namespace bytelane {
namespace {

constexpr std::array kFileKeys = name_list("description", "sources", "extends", "memory");

/// A machine or memory file's settings, without the prose.
Settings read_part(Shelf shelf, const std::filesystem::path& path, Setup& setup) {
  Settings settings = read_extended(shelf, path, setup.files);
  settings.take("description");
  settings.take("sources");
  return settings;
}

/// What every machine starts from. The handler's costs are the default machine's, so that the
/// `trap` policy has one to borrow.
Settings foundation(const Settings& default_machine) {
  Settings settings;
  settings.set({"alignment.atomic.action", {"fault"}});
  for (const Setting& setting : default_machine) {
    if (setting.key.starts_with("handler.") && setting.key != "handler.name") settings.set(setting);
  }
  return settings;
}

void derive_defaults(Setup& setup) {
  DramConfig& dram = setup.memory.dram;
  CacheConfig& cache = setup.cache;
  if (cache.on()) cache.ways = std::clamp(cache.size / cache.line, 1U, cache.ways);
  if (!setup.settings.has("dram.burst")) {
    dram.timing.burst = dram.timing.is_ddr() ? kLongestBurst
                        : cache.on() ? std::min<int>(kLongestBurst, cache.line / setup.bus.lanes)
                                     : 1;
  }
  if (!setup.settings.has("dram.timing.tMRD")) dram.timing.tMRD = 8;  // Only the power-up needs it.
}

}  // namespace

Setup make_setup(const Setting& machine, const std::optional<Setting>& memory,
                 const Settings& overrides) {
  static const Settings default_machine =
      read_toml(locate(Shelf::machines, {"machine", {std::string(kDefaultMachine)}}));
  Setup setup;

  const std::filesystem::path machine_file = locate(Shelf::machines, machine);
  Settings of_machine = read_part(Shelf::machines, machine_file, setup);
  const Setting usual_memory = of_machine.take("memory").value_or(*default_machine.find("memory"));
  const std::filesystem::path memory_file = locate(Shelf::memories, memory.value_or(usual_memory));
  const Settings of_memory = read_part(Shelf::memories, memory_file, setup);
  setup.machine_name = machine_file.stem();
  setup.memory_name = memory_file.stem();

  check_keys(of_machine, kFileKeys);
  check_keys(of_memory, kFileKeys);
  check_kinds(of_machine, machine_file, of_memory);
  setup.settings = foundation(default_machine);
  setup.settings.set_all(of_memory);
  // A machine may tune its usual memory. Of another, it only chooses what the controller does.
  std::error_code ignored;
  const bool is_usual =
      !memory || std::filesystem::equivalent(memory_file, usual_memory.path(), ignored) ||
      (is_builtin(memory_file) && setup.memory_name == lower_case(usual_memory.text()));
  for (const Setting& setting : of_machine) {
    if (is_usual || (!describes_chips(setting.key) && !of_memory.has(setting.key)))
      setup.settings.set(setting);
  }
  check_keys(overrides, {});
  setup.settings.set_all(overrides);

  check_complete(setup.settings, memory_file);
  apply_keys(setup.settings, setup);
  derive_defaults(setup);
  check_consistent(setup);
  return setup;
}

Setup without_cache(Setup setup) {
  setup.cache.size = 0;
  derive_defaults(setup);
  return setup;
}

}  // namespace bytelane
