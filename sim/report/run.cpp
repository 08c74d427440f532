#include "sim/report/run.hpp"

#include "sim/config/catalog.hpp"

namespace bytelane {

std::string Run::machine_label() const {
  const std::filesystem::path& file = setup().files.front();
  return is_builtin(file) ? setup().machine_name : file.string();
}

Axes Axes::of(std::span<const Run> runs) {
  Axes axes;
  for (const Run& run : runs) {
    axes.input = axes.input || run.scenario != runs.front().scenario;
    axes.machine = axes.machine || run.setup().files.front() != runs.front().setup().files.front();
    axes.memory = axes.memory || run.memory_option != runs.front().memory_option;
    axes.policy = axes.policy || run.spec.policy != runs.front().spec.policy;
  }
  return axes;
}

std::vector<Axes::Label> Axes::labels(const Run& run) const {
  std::vector<Label> found;
  if (input) found.push_back({"input", run.scenario->name});
  if (machine) found.push_back({"machine", run.machine_label()});
  if (memory) found.push_back({"memory", run.memory_option});
  for (const Setting& setting : run.varied) found.push_back({setting.key, setting.text()});
  if (policy || found.empty()) found.push_back({"policy", std::string(name_of(run.spec.policy))});
  return found;
}

std::string Axes::name(const Run& run) const {
  std::string text;
  for (const auto& [heading, value] : labels(run)) {
    if (!text.empty()) text += ' ';
    if (run.varied.find(heading) != nullptr) text += heading + '=';
    text += value;
  }
  return text;
}

}  // namespace bytelane
