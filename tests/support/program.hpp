#pragma once

#include <gmock/gmock.h>

#include <map>
#include <string>
#include <vector>

namespace bytelane::test {

/// A JSON object by dotted paths, such as fault.registers.DAR or transactions.0.size.
class Json {
 public:
  explicit Json(const std::string& text);

  [[nodiscard]] bool has(const std::string& path) const { return values_.contains(path); }
  /// The value as text, a string without its quotes. A missing path throws, and so fails the test.
  std::string operator[](const std::string& path) const;
  [[nodiscard]] double number(const std::string& path) const { return std::stod((*this)[path]); }
  /// The length of the list at `path`.
  [[nodiscard]] std::size_t size(const std::string& path) const;
  /// The text of the first note of this kind, or an empty string if `list` has none.
  [[nodiscard]] std::string note(const std::string& kind, const std::string& list = "notes") const;

 private:
  [[nodiscard]] const std::string& at(const std::string& path) const;

  std::map<std::string, std::string> values_;
};

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

/// Runs the real program, in an empty folder of the test's own.
class ProgramTest : public testing::Test {
 protected:
  ProgramTest();
  ~ProgramTest() override;

  /// Runs a shell command, with bytelane on its PATH.
  [[nodiscard]] Outcome shell(const std::string& command) const;
  void write(const std::string& name, const std::string& text) const;
  [[nodiscard]] std::string path_of(const std::string& name) const {
    return folder_ + "/work/" + name;
  }
  [[nodiscard]] std::string read(const std::string& name) const;

  /// The JSON report of `bytelane ARGUMENTS`.
  [[nodiscard]] Json json(const std::string& arguments) const;
  /// The JSON report of `run` on a trace of these lines.
  [[nodiscard]] Json run(const std::string& trace, const std::string& options = "") const;
  [[nodiscard]] std::vector<Json> log(const std::string& trace,
                                      const std::string& options = "") const;

  /// The message of a command that must end with status 2 and print nothing else.
  [[nodiscard]] std::string refusal(const std::string& arguments) const;

 private:
  std::string folder_;
};

/// An access's transactions as manuals give them: "3@1 1@4" is 3 bytes at 1, then 1 byte at 4.
std::string pieces(const Json& access);

/// What random tests add to their seeds: 0, unless --gtest_shuffle asks for other seeds than the
/// usual ones.
inline unsigned seed_offset() {
  return GTEST_FLAG_GET(shuffle) ? 1000 * testing::UnitTest::GetInstance()->random_seed() : 0;
}

std::vector<std::string> lines_of(const std::string& text);

}  // namespace bytelane::test
