#include "sim/report/layout/layout_data.hpp"

#include <fmt/format.h>

#include "sim/report/csv.hpp"
#include "sim/report/json_value.hpp"

namespace bytelane {
namespace {

Json field_json(const ShapeField& field, const Shape& shape, const Bench& bench) {
  Json json = json_object(8);
  json["name"] = field.member->name;
  json["type"] = field.member->type;
  json["offset"] = field.offset();
  json["size"] = field.size();
  json["align"] = field.align;
  if (field.member->bit_width) {
    json["bit_offset"] = field.bit_offset;
    json["bit_width"] = *field.member->bit_width;
  }
  json["array_offsets"] =
      offsets_in_array(bench.base + field.offset(), shape.record->size, bench.setup->bus.lanes);
  return json;
}

Json totals_json(const WalkTotals& totals) {
  Json json = json_object(7);
  json["status"] = totals.status();
  json["misaligned"] = totals.misaligned;
  json["corrupted"] = totals.corrupted;
  json["transactions"] = totals.transactions;
  json["traps"] = totals.traps;
  json["cycles"] = totals.cycles;
  return json;
}

/// Each list has an item for each field, in the declared order.
Json cost_json(const WalkCost& cost) {
  Json json = totals_json(cost.total);
  Json& by_field = json["by_field"] = json_object(3);
  const auto add = [&](const char* name, auto WalkTotals::*member) {
    Json& list = by_field[name] = Json::array();
    for (const WalkTotals& own : cost.by_field) list.push_back(own.*member);
  };
  add("transactions", &WalkTotals::transactions);
  add("traps", &WalkTotals::traps);
  add("cycles", &WalkTotals::cycles);
  return json;
}

Json arranged_json(const Arranged& arranged, const Study& study) {
  Json json = json_object(6);
  json["size"] = arranged.shape.record->size;
  json["align"] = arranged.shape.record->align;
  json["bytes"] = study.count * arranged.shape.record->size;
  Json& offsets = json["offsets"] = Json::array();
  for (const ShapeField& field : arranged.in_declared_order) offsets.push_back(field.offset());
  for (const Reach reach : all_of<Reach>())
    json[name_of(reach).data()] = cost_json(arranged.costs[reach]);
  return json;
}

Json record_json(const Study& study, const Bench& bench) {
  const Shape& shape = study.declared().shape;
  const Record& record = study.record();
  Json json = json_object(16);
  json["name"] = record.name;
  json["kind"] = record.keyword;
  json["file"] = record.file;
  json["line"] = record.line;
  json["abi"] = name_of(study.abi);
  json["size"] = record.size;
  json["align"] = record.align;
  json["padding"] = shape.padding;
  json["tail_padding"] = shape.tail_padding;
  Json& fields = json["fields"] = Json::array();
  for (const ShapeField& field : shape.fields) fields.push_back(field_json(field, shape, bench));
  Json& holes = json["holes"] = Json::array();
  for (const Hole& hole : shape.holes)
    holes.push_back(
        {{"bit_offset", hole.bit_offset}, {"bits", hole.bits}, {"reason", hole.reason}});
  json["count"] = study.count;
  Json& layouts = json["layouts"] = json_object(3);
  for (const Arrangement arrangement : all_of<Arrangement>()) {
    const std::optional<Arranged>& arranged = study.arranged[arrangement];
    layouts[name_of(arrangement).data()] = arranged ? arranged_json(*arranged, study) : Json();
  }
  json["reordered_source"] =
      record.reordered_source.empty() ? Json() : Json(record.reordered_source);
  json["best_base"] = study.best_base ? Json{{"offset", study.best_base->offset},
                                             {"modulus", study.best_base->modulus}}
                                      : Json();
  return json;
}

void add_rows(std::string& csv, const Study& study, Arrangement arrangement, Reach reach) {
  const Arranged& arranged = *study.arranged[arrangement];
  for (std::size_t i = 0; i < arranged.in_declared_order.size(); ++i) {
    const ShapeField& field = arranged.in_declared_order[i];
    const WalkTotals& own = arranged.costs[reach].by_field[i];
    csv += fmt::format(
        "{},{},{},{},{},{},{},{},{},{},{},{},{}\n", csv_text(study.record().name),
        name_of(study.abi), name_of(arrangement), arranged.shape.record->size, name_of(reach),
        csv_text(field.member->name), field.offset(), field.size(), field.align,
        own.accesses == 0 && arranged.costs[reach].total.stopped ? "not reached" : own.status(),
        own.transactions, own.traps, own.cycles);
  }
}

}  // namespace

std::string layout_json(std::span<const Studies> records, const Bench& bench,
                        std::span<const std::string> errors) {
  Json json = json_object(6);
  json["machine"] = bench.setup->machine_name;
  json["memory"] = bench.setup->memory_name;
  json["policy"] = name_of(bench.policy);
  json["base"] = fmt::format("{:#x}", bench.base);
  json["errors"] = errors;
  Json& list = json["records"] = Json::array();
  for (const Studies& studies : records) {
    for (const Study& study : studies) list.push_back(record_json(study, bench));
  }
  return json_text(json);
}

std::string layout_csv(std::span<const Studies> records) {
  std::string csv =
      "record,abi,layout,record_size,access,field,offset,size,align,status,transactions,traps,"
      "cycles\n";
  for (const Studies& studies : records) {
    for (const Study& study : studies) {
      for (const Arrangement arrangement : all_of<Arrangement>()) {
        if (!study.arranged[arrangement]) continue;
        for (const Reach reach : all_of<Reach>()) add_rows(csv, study, arrangement, reach);
      }
    }
  }
  return csv;
}

}  // namespace bytelane
