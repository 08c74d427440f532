#include "tests/support/program.hpp"

#include <sys/wait.h>

#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

namespace bytelane::test {

namespace fs = std::filesystem;

namespace {

/// A list or an object stands as [] or {} at its own path, and its items under that path.
void flatten(const nlohmann::json& json, const std::string& path,
             std::map<std::string, std::string>& values) {
  if (json.is_primitive()) {
    values[path] = json.is_string() ? json.get<std::string>() : json.dump();
    return;
  }
  values[path] = json.is_array() ? "[]" : "{}";
  for (const auto& item : json.items())
    flatten(item.value(), (path.empty() ? "" : path + '.') + item.key(), values);
}

}  // namespace

Json::Json(const std::string& text) { flatten(nlohmann::json::parse(text), "", values_); }

const std::string& Json::at(const std::string& path) const {
  if (!has(path)) throw std::out_of_range("the JSON has no " + path);
  return values_.at(path);
}

std::string Json::operator[](const std::string& path) const {
  const std::string& value = at(path);
  // Any two lists or objects would compare equal.
  if (value == "[]" || value == "{}") throw std::out_of_range(path + " is no single value");
  return value;
}

std::size_t Json::size(const std::string& path) const {
  if (at(path) != "[]") throw std::out_of_range(path + " is no list");
  std::size_t count = 0;
  while (has(path + '.' + std::to_string(count))) ++count;
  return count;
}

std::string Json::note(const std::string& kind, const std::string& list) const {
  for (std::size_t i = 0; i < size(list); ++i) {
    const std::string item = list + '.' + std::to_string(i);
    if (at(item + ".kind") == kind) return at(item + ".text");
  }
  return "";
}

ProgramTest::ProgramTest() : folder_(fs::temp_directory_path() / "bytelane-test-XXXXXX") {
  if (mkdtemp(folder_.data()) == nullptr) throw std::runtime_error("no temporary folder");
  fs::create_directory(folder_ + "/work");
}

ProgramTest::~ProgramTest() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

Outcome ProgramTest::shell(const std::string& command) const {
  const std::string line = "cd '" + folder_ + "/work'; PATH='" +
                           fs::path(BYTELANE_PROGRAM).parent_path().string() + "':$PATH; { " +
                           command + "\n} >../out 2>../err </dev/null";
  const int status = std::system(line.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read("../out"), read("../err")};
}

void ProgramTest::write(const std::string& name, const std::string& text) const {
  const fs::path path = fs::path(folder_) / "work" / name;
  fs::create_directories(path.parent_path());
  std::ofstream(path, std::ios::binary) << text;
}

std::string ProgramTest::read(const std::string& name) const {
  std::ostringstream text;
  text << std::ifstream(fs::path(folder_) / "work" / name, std::ios::binary).rdbuf();
  return text.str();
}

Json ProgramTest::json(const std::string& arguments) const {
  const Outcome outcome = shell("bytelane " + arguments + " --json -");
  if (outcome.out.empty()) throw std::runtime_error(arguments + ": " + outcome.err);
  return Json(outcome.out);
}

Json ProgramTest::run(const std::string& trace, const std::string& options) const {
  write("t", trace);
  return json("run t " + options);
}

std::vector<Json> ProgramTest::log(const std::string& trace, const std::string& options) const {
  write("t", trace);
  const Outcome outcome = shell("bytelane run t --log - " + options);
  EXPECT_NE(outcome.status, 2) << outcome.err;
  std::vector<Json> accesses;
  for (const std::string& line : lines_of(outcome.out)) accesses.emplace_back(line);
  return accesses;
}

std::string ProgramTest::refusal(const std::string& arguments) const {
  const Outcome outcome = shell("bytelane " + arguments);
  EXPECT_EQ(outcome.status, 2) << arguments;
  EXPECT_EQ(outcome.out, "") << arguments;
  return outcome.err;
}

std::string pieces(const Json& access) {
  std::string text;
  for (std::size_t i = 0; i < access.size("transactions"); ++i) {
    const std::string path = "transactions." + std::to_string(i);
    if (i > 0) text += ' ';
    text += access[path + ".size"] + '@' +
            std::to_string(std::stoull(access[path + ".address"], nullptr, 16));
  }
  return text;
}

std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

}  // namespace bytelane::test
