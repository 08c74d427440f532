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

  /// Strings lose their quotes. A path that is not there gives "missing".
  std::string operator[](const std::string& path) const;
  [[nodiscard]] double number(const std::string& path) const { return std::stod((*this)[path]); }
  /// Of a list.
  [[nodiscard]] std::size_t size(const std::string& path) const;

 private:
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

  /// A shell command, with bytelane on its PATH.
  [[nodiscard]] Outcome shell(const std::string& command) const;
  void write(const std::string& name, const std::string& text) const;
  [[nodiscard]] std::string path_of(const std::string& name) const {
    return folder_ + "/work/" + name;
  }
  [[nodiscard]] std::string read(const std::string& name) const;

  /// The JSON report of `bytelane ARGUMENTS`.
  [[nodiscard]] Json json(const std::string& arguments) const;
  /// The same for `run` on a trace of these lines.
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

/// 0, unless --gtest_shuffle asks for other seeds than the usual ones.
inline unsigned seed_offset() {
  return GTEST_FLAG_GET(shuffle) ? 1000 * testing::UnitTest::GetInstance()->random_seed() : 0;
}

std::vector<std::string> lines_of(const std::string& text);

}  // namespace bytelane::test
