#include <fmt/ranges.h>

#include <algorithm>
#include <future>
#include <map>

#include "sim/cli/outputs.hpp"
#include "sim/cli/plan.hpp"
#include "sim/layout/compile.hpp"
#include "sim/platform/processes.hpp"
#include "sim/report/html/layout_page.hpp"
#include "sim/report/layout/layout_data.hpp"
#include "sim/report/layout/layout_text.hpp"

namespace bytelane {
namespace {

constexpr std::size_t kRecordsForACore = 20;

Header header_of(const Options& options) {
  Header header = read_header(options.arguments.front());
  header.include_folders = options.include_folders;
  header.macros = options.macros;
  header.wanted = options.record;
  if (options.pack) header.pack = Setting{"--pack", {*options.pack}}.power_of_two(1, kLoosestPack);
  return header;
}

Bench bench_of(const Options& options, const Run& run) {
  Bench bench{run.spec.setup, run.spec.policy};
  if (options.count) bench.count = Setting{"--count", {*options.count}}.number(1, kMostWalked);
  if (options.base) bench.base = Setting{"--base", {*options.base}}.number(0, kFarthestBase);
  return bench;
}

std::vector<Abi> abis_of(const Options& options, const Setup& setup, const Header& header) {
  std::vector<Abi> abis;
  const auto add = [&](Abi abi) {
    if (std::ranges::count(abis, abi) == 0) abis.push_back(abi);
  };
  for (const std::string& name : options.abis) {
    if (lower_case(name) == "all") {
      std::ranges::for_each(all_of<Abi>(), add);
    } else {
      add(parse_name<Abi>(name, "ABI"));
    }
  }
  if (!abis.empty()) return abis;
  add(abi_for(setup.compiler, setup.cpu));
  if (header.text.find("__declspec") != std::string::npos) add(Abi::msvc_x86);
  return abis;
}

/// The sound records, each with its ABIs together.
std::vector<Studies> study_all(std::span<const Layouts> by_abi, std::span<const Abi> abis,
                               const Bench& bench) {
  std::vector<std::vector<std::pair<std::size_t, RecordIndex>>> sources;
  std::map<std::tuple<std::string_view, unsigned, std::string_view>, std::size_t> place_of;
  for (std::size_t i = 0; i < abis.size(); ++i) {
    for (const RecordIndex index : by_abi[i].listed) {
      const Record& record = by_abi[i].records[index];
      if (!record.flaw.empty()) continue;
      std::size_t& place =
          place_of.try_emplace({record.file, record.line, record.name}, sources.size())
              .first->second;
      if (place < sources.size() && sources[place].back().first == i) place = sources.size();
      (place == sources.size() ? sources.emplace_back() : sources[place]).emplace_back(i, index);
    }
  }

  std::vector<Studies> records(sources.size());
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t place = 0; (place = next++) < records.size();) {
      for (const auto& [i, index] : sources[place])
        records[place].emplace_back(by_abi[i], index, abis[i], bench);
    }
  };
  std::vector<std::future<void>> others;
  while (others.size() + 1 < std::min(usable_cores(), records.size() / kRecordsForACore))
    others.push_back(std::async(work));
  work();
  for (std::future<void>& other : others) other.get();
  return records;
}

/// ABIs with the same trouble share a message.
std::vector<std::string> errors_of(std::span<const Layouts> by_abi, std::span<const Abi> abis) {
  std::vector<const Record*> flawed;
  std::map<std::string, std::vector<std::string_view>> abis_with;
  std::vector<std::string> errors;
  for (std::size_t i = 0; i < abis.size(); ++i) {
    for (const RecordIndex index : by_abi[i].listed) {
      const Record& record = by_abi[i].records[index];
      if (record.flaw.empty()) continue;
      std::vector<std::string_view>& names = abis_with[flaw_message(record, "")];
      if (names.empty()) flawed.push_back(&record);
      if (names.empty() || names.back() != name_of(abis[i])) names.push_back(name_of(abis[i]));
    }
    for (const std::string& error : by_abi[i].errors) {
      if (std::ranges::count(errors, printable(error)) == 0) errors.push_back(printable(error));
    }
  }
  for (const Record* record : flawed) {
    errors.push_back(flaw_message(
        *record, fmt::to_string(fmt::join(abis_with[flaw_message(*record, "")], ", "))));
  }
  return errors;
}

}  // namespace

ExitStatus layout_command(const Options& options) {
  const auto scenario = std::make_shared<Scenario>();
  const Run run = plan_run(scenario, options);
  const Bench bench = bench_of(options, run);
  const Header header = header_of(options);
  const std::vector<Abi> abis = abis_of(options, run.setup(), header);
  const std::vector<Layouts> by_abi = compile(header, abis);
  for (const Layouts& layouts : by_abi)
    scenario->files.insert(scenario->files.end(), layouts.files.begin(), layouts.files.end());
  Reports reports(options, {&run, 1}, {});

  const std::vector<Studies> records = study_all(by_abi, abis, bench);
  const std::vector<std::string> errors = errors_of(by_abi, abis);
  if (!records.empty()) {
    reports.write({.text = [&] { return layout_text(records, bench); },
                   .json = [&] { return layout_json(records, bench, errors); },
                   .csv = [&] { return layout_csv(records); },
                   .page = [&] { return layout_page(records, bench, header.name, errors); }});
  }
  std::ranges::for_each(errors, print_error);
  return errors.empty() ? ExitStatus::done : ExitStatus::bad_input;
}

}  // namespace bytelane
