#pragma once

#include <array>
#include <cstring>
#include <memory>
#include <string>

#include "sim/workload/byte_source.hpp"

namespace bytelane {

/// The lines of a text, or of a plain or gzip file, in constant memory. It drops a byte order mark,
/// and takes LF, CRLF and a lone CR as line ends.
class LineReader {
 public:
  static constexpr std::size_t kLongestLine = std::size_t{64} << 10;

  static LineReader from_file(const std::string& path, Reading reading = Reading::whole);
  static LineReader from_text(std::string_view text, std::uint64_t lines_before = 0);

  /// A '\n' and eight more bytes follow the line in memory, so a parser can scan it with no bounds
  /// check. False at the end.
  bool next(std::string_view& line) {
    if (cursor_ == lines_end_ && !refill()) return false;
    const auto* end = static_cast<const char*>(std::memchr(cursor_, '\n', lines_end_ - cursor_));
    line = {cursor_, end};
    cursor_ = end + 1;
    ++line_number_;
    if (line.size() > kLongestLine) refuse_long_line();
    return true;
  }

  /// For a parser that finds line ends itself: what next() would give. If no whole line is at hand,
  /// eight zero bytes follow in place of its end.
  [[nodiscard]] const char* upcoming() const { return cursor_; }
  void pass(const char* line_end) {
    cursor_ = line_end + 1;
    ++line_number_;
  }

  /// The whole lines that next() can give with no more reading; none only at the end.
  std::string_view at_hand() {
    if (cursor_ == lines_end_) refill();
    return {cursor_, lines_end_};
  }

  /// Makes next() give the line that it just gave once more.
  void put_back(std::string_view line) {
    cursor_ = line.data();
    --line_number_;
  }

  [[nodiscard]] std::uint64_t line_number() const { return line_number_; }

 private:
  static constexpr std::array<char, 8> kNothing{};

  LineReader() = default;
  bool refill();
  std::size_t read(char* to, std::size_t room);
  void check_start();
  [[noreturn]] static void refuse_long_line();

  std::unique_ptr<ByteSource> file_;
  std::string_view text_;  ///< The unread text, if there is no file.
  std::unique_ptr<char[]> buffer_;
  const char* cursor_ = kNothing.data();
  const char* lines_end_ = cursor_;  ///< The end of the buffer's last whole line.
  const char* data_end_ = cursor_;
  std::uint64_t line_number_ = 0;
};

}  // namespace bytelane
