#include "sim/report/json.hpp"

#include "bytelane/cpu/fault_registers.hpp"
#include "sim/report/diagnosis.hpp"
#include "sim/report/dram_figures.hpp"
#include "sim/report/figures.hpp"
#include "sim/report/json_value.hpp"
#include "sim/report/program_text.hpp"

namespace bytelane {
namespace {

std::string hex(std::uint64_t value) { return fmt::format("{:#x}", value); }

Json to_json(const Figure::Value& value) {
  return std::visit(
      []<typename T>(const T& held) {
        if constexpr (std::is_same_v<T, std::monostate>) {
          return Json();
        } else {
          return Json(held);
        }
      },
      value);
}

void add_site(Json& json, const Run& run, Address pc, std::optional<std::uint32_t> instruction) {
  const auto text_or_null = [](const std::string& text) {
    return text.empty() ? Json() : Json(text);
  };
  const Site site = site_of(run, pc);
  json["function"] = text_or_null(site.function);
  json["file"] = text_or_null(site.file);
  json["line"] = site.file.empty() ? Json() : Json(site.line);
  json["instruction"] = text_or_null(disassembly(run, instruction));
}

Json fault_json(const Run& run, const Incident& fault) {
  const CpuConfig& cpu = run.setup().cpu;
  Json json;
  json["address"] = hex(fault.access.address);
  json["pc"] = hex(fault.access.pc.value_or(0));
  add_site(json, run, fault.access.pc.value_or(0), fault.access.instruction);
  json["vector"] = cpu.trap.vector ? Json(hex(*cpu.trap.vector)) : Json();
  json["registers"] = Json::object();
  for (const FaultRegister& reg : cpu.trap.registers) {
    json["registers"][reg.name] = hex(fault_value(cpu, reg, fault.access));
  }
  json["cause"] = cause_of(run.spec, fault.access, fault.verdict);
  json["remedy"] = remedy_for(fault.access, fault.verdict);
  return json;
}

Json hot_spot_json(const Run& run, const HotSpot& spot) {
  Json json;
  json["pc"] = hex(spot.pc);
  add_site(json, run, spot.pc, spot.first.access.instruction);
  json["misaligned"] = spot.misaligned;
  json["offsets"] = spot.offset_list();
  json["extra_cycles"] = spot.extra_cycles.count;
  return json;
}

void add_profile(Json& dram, const Run& run) {
  Json& bins = dram["latency_histogram"] = Json::array();
  for (const LatencyBin& bin : latency_bins(run.result.profile)) {
    bins.push_back({{"from", bin.first},
                    {"to", bin.last},
                    {"reads", bin.counts[Direction::load]},
                    {"writes", bin.counts[Direction::store]}});
  }
  Json& banks = dram["banks"] = Json::array();
  for (const BankUse& use : run.result.profile.banks) {
    banks.push_back({{"bursts", knows_bursts_by_bank(run) ? Json(use.bursts) : Json()},
                     {"activates", use.activates}});
  }
}

Json object_for(const Run& run) {
  Json json = json_object(48);
  if (run.axes.input) json["input"] = run.scenario->name;
  for (const Setting& setting : run.varied) json["settings"][setting.key] = setting.text();
  for (const Figure& figure : figures_of(run)) {
    Json* place = &json;
    for (const std::string& part : split(figure.name, '.')) place = &(*place)[part];
    *place = to_json(figure.value);
  }
  add_profile(json["dram"], run);
  if (run.result.status == Status::error) json["error"] = run.result.error;
  if (run.result.status == Status::crashed) {
    json["error"] = fmt::format("at pc {:#x}: {}", run.result.program->last_pc, run.result.error);
  }
  json["fault"] = run.result.fault ? fault_json(run, *run.result.fault) : Json();
  json["hot_spots"] = Json::array();
  for (const HotSpot& spot : run.result.hot_spots)
    json["hot_spots"].push_back(hot_spot_json(run, spot));
  return json;
}

}  // namespace

std::string run_json(const Run& run) { return json_text(object_for(run)); }

std::string comparison_json(std::span<const Run> runs) {
  Json json{{"runs", Json::array()}};
  for (const Run& run : runs) json["runs"].push_back(object_for(run));
  return json_text(json);
}

}  // namespace bytelane
