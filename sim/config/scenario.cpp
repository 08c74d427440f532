#include "sim/config/scenario.hpp"

#include <algorithm>

#include "sim/config/catalog.hpp"
#include "sim/config/keys.hpp"
#include "sim/support/output_file.hpp"
#include "sim/workload/byte_source.hpp"

namespace bytelane {
namespace {

namespace fs = std::filesystem;

constexpr std::array kScenarioKeys = name_list("description", "lesson", "extends", "machine",
                                               "memory", "policy", "accesses", "trace", "format");

Scenario bare_trace(const std::string& path) {
  const bool piped = path == kStandardStream;
  Scenario scenario;
  scenario.name = piped ? "standard input" : path;
  scenario.trace = Trace{.name = scenario.name, .path = piped ? std::string(kStdinPath) : path};
  scenario.files = {scenario.trace->path};
  return scenario;
}

Scenario bare_program(const std::string& path) {
  Scenario scenario;
  scenario.name = path;
  scenario.files = {path};
  // Its own path would move its stack, and so change the figures.
  scenario.program = {std::make_shared<const Executable>(read_executable(path)), {"program"}};
  scenario.symbols = std::make_shared<const Symbols>(path);
  scenario.machine = {"machine",
                      {scenario.program->executable->isa == Isa::ppc ? "ppc750" : "rv32-trap"}};
  return scenario;
}

/// 0 in the scenario's own file, 1 in that which it extends, and so on.
std::ptrdiff_t age_of(const Setting& setting, std::span<const fs::path> files) {
  return std::ranges::find(files, fs::path(setting.file)) - files.begin();
}

/// Drops what a file says that no longer holds in one that extends it.
void drop_outdated(Settings& settings, std::span<const fs::path> files) {
  const auto is_input = [](std::string_view key) { return key == "accesses" || key == "trace"; };
  std::ptrdiff_t last_change = std::ssize(files);
  std::ptrdiff_t last_input = last_change;
  std::ptrdiff_t last_policy = last_change;
  for (const Setting& setting : settings) {
    const std::string table = split(setting.key, '.').front();
    if (table == "policy") last_policy = age_of(setting, files);
    if (table != "policy" && table != "description" && table != "lesson" && table != "expect" &&
        table != "vary")
      last_change = std::min(last_change, age_of(setting, files));
    if (is_input(table)) last_input = std::min(last_input, age_of(setting, files));
  }
  for (const Setting& setting : Settings(settings)) {
    const std::vector<std::string> parts = split(setting.key, '.');
    std::ptrdiff_t oldest = std::ssize(files);
    if (is_input(setting.key) || setting.key == "format") oldest = last_input;
    if (parts.size() > 1 && parts[0] == "expect")
      oldest = from_name<Policy>(parts[1]) ? last_change : std::min(last_change, last_policy);
    if (age_of(setting, files) > oldest) settings.take(setting.key);
  }
}

std::optional<Trace> take_trace(Settings& settings) {
  const std::optional<Setting> accesses = settings.take("accesses");
  const std::optional<Setting> file = settings.take("trace");
  const std::optional<Setting> format = settings.take("format");
  if (accesses && file) file->refuse("a scenario has accesses or a trace, not both");

  Trace trace;
  if (accesses) {
    if (accesses->items.size() != 1) accesses->refuse(R"(write the lines between """ and """)");
    trace = {
        .name = accesses->file, .text = accesses->text(), .lines_before = accesses->lines_before()};
  } else if (file) {
    std::error_code ignored;
    if (!fs::exists(file->path(), ignored)) {
      file->refuse(
          fmt::format("there is no file '{}'; a relative path starts from the scenario's folder",
                      printable(file->path().string())));
    }
    trace = {.name = file->path(), .path = file->path()};
  } else {
    if (format) format->refuse("there is no trace to have a format");
    return std::nullopt;
  }
  if (format) trace.format = format->choice<TraceFormat>();
  return trace;
}

}  // namespace

Scenario read_scenario(const fs::path& path) {
  Scenario scenario;
  Settings settings = read_extended(Shelf::scenarios, path, scenario.files);
  drop_outdated(settings, scenario.files);
  scenario.name = path.stem();
  if (const auto text = settings.take("description")) scenario.description = text->text();
  if (const auto text = settings.take("lesson")) scenario.lesson = text->text();
  if (const auto name = settings.take("policy")) scenario.policy = name->choice<Policy>();
  scenario.machine = settings.take("machine");
  scenario.memory = settings.take("memory");
  scenario.trace = take_trace(settings);
  if (scenario.trace && !scenario.trace->text) scenario.files.emplace_back(scenario.trace->path);

  // [expect] is for the scenario's own policy, and [expect.POLICY] for any.
  Settings expected = settings.take_table("expect");
  for (const Policy policy : all_of<Policy>()) {
    scenario.expectations[policy] = expected.take_table(name_of(policy));
  }
  for (const Setting& own : expected) {
    const Setting* const named = scenario.expectations[scenario.policy].find(own.key);
    if (named != nullptr && named->file == own.file)
      own.refuse(
          fmt::format("it stands under [expect.{}] too; remove one", name_of(scenario.policy)));
    if (named == nullptr || age_of(own, scenario.files) < age_of(*named, scenario.files))
      scenario.expectations[scenario.policy].set(own);
  }

  scenario.vary = settings.take_table("vary");
  check_keys(scenario.vary, {});
  check_keys(settings, kScenarioKeys);
  if (!scenario.trace && !settings.has("pattern.kind") && !settings.has("walk.header") &&
      !settings.has("walk.source")) {
    fail(
        "{}: nothing to run; give accesses, a trace, a [pattern] with a kind, or a [walk] with a "
        "header",
        printable(path.string()));
  }
  scenario.settings = std::move(settings);
  return scenario;
}

Scenario load_scenario(const std::string& input) {
  std::error_code ignored;
  const fs::file_status status = fs::status(input, ignored);
  if (input == kStandardStream) return bare_trace(input);
  if (!fs::exists(status) || fs::is_directory(status)) {
    return read_scenario(locate(Shelf::scenarios, {"input", {input}}));
  }
  if (input.ends_with(".c") || input.ends_with(".cpp") || input.ends_with(".h"))
    fail(
        "{} is source code; compile it first, as docs/programs.md shows, or see its structs with "
        "'bytelane layout'",
        quote(input));
  if (is_elf(input)) return bare_program(input);
  const std::string name = lower_case(input);
  return name.ends_with(".toml") || name.ends_with(".toml.gz") ? read_scenario(input)
                                                               : bare_trace(input);
}

}  // namespace bytelane
