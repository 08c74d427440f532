#include "sim/workload/line_reader.hpp"

#include <unistd.h>
#include <zlib.h>

#include <algorithm>

#include <filesystem>
#include "sim/support/error.hpp"
#include "sim/support/interrupt.hpp"
#include "sim/support/progress.hpp"

namespace bytelane {
namespace {

constexpr std::size_t kBufferBytes = 4 * LineReader::kLongestLine;

constexpr unsigned kGzipBufferBytes = 32U << 10;

/// A CR before LF becomes a blank, and a lone one LF. The last byte waits for what follows it.
void settle_line_ends(char* from, const char* end) {
  while ((from = static_cast<char*>(std::memchr(from, '\r', end - from))) != nullptr &&
         from + 1 != end) {
    *from = from[1] == '\n' ? ' ' : '\n';
  }
}

}  // namespace

void LineReader::Close::operator()(gzFile_s* file) const { gzclose(file); }

LineReader LineReader::from_file(const std::string& path) {
  LineReader reader;
  // Standard input may be a socket, or a file that is partly read: opening it anew suits neither.
  reader.file_.reset(path == kStandardInput ? gzdopen(dup(STDIN_FILENO), "rb")
                                            : gzopen(path.c_str(), "rb"));
  if (!reader.file_) fail("cannot be read: {}", std::strerror(errno));
  if (std::error_code error; std::filesystem::is_regular_file(path, error))
    reader.file_bytes_ = std::filesystem::file_size(path, error);
  gzbuffer(reader.file_.get(), kGzipBufferBytes);
  return reader;
}

LineReader LineReader::from_text(std::string_view text, std::uint64_t lines_before) {
  LineReader reader;
  reader.text_ = text;
  reader.line_number_ = lines_before;
  return reader;
}

bool LineReader::refill() {
  const bool at_start = !buffer_;
  if (at_start) buffer_ = std::make_unique_for_overwrite<char[]>(kBufferBytes + kNothing.size());
  char* const start = buffer_.get();
  char* end = std::copy(cursor_, data_end_, start);
  end += read(end, start + kBufferBytes - end);
  if (end == start) return false;
  if (end != start + kBufferBytes && end[-1] != '\n') *end++ = '\n';

  std::ranges::copy(kNothing, end);
  settle_line_ends(start, end);
  cursor_ = start;
  data_end_ = end;
  if (at_start) check_start();
  lines_end_ = start + (std::string_view(start, end).rfind('\n') + 1);
  if (lines_end_ > cursor_) return true;
  ++line_number_;
  refuse_long_line();
}

/// Fills the room, unless the input ends.
std::size_t LineReader::read(char* to, std::size_t room) {
  if (!file_) {
    const std::size_t count = text_.copy(to, room);
    text_.remove_prefix(count);
    return count;
  }
  stop_if_interrupted();
  if (file_bytes_ != 0)
    Progress::set_share(static_cast<double>(gzoffset(file_.get())) /
                        static_cast<double>(file_bytes_));
  const int count = gzread(file_.get(), to, static_cast<unsigned>(room));
  int error = Z_OK;
  gzerror(file_.get(), &error);
  if (error == Z_ERRNO) fail("cannot be read: {}", std::strerror(errno));
  if (error != Z_OK) fail("the gzip data is cut off or damaged; fetch or compress the file again");
  return static_cast<std::size_t>(count);
}

void LineReader::check_start() {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  const std::string_view start = std::string_view(cursor_, data_end_).substr(0, 256);
  if (start.starts_with(kByteOrderMark)) cursor_ += kByteOrderMark.size();
  if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF")) {
    fail("this is UTF-16 text; save it as UTF-8");
  }
  if (start.find('\0') != std::string_view::npos) {
    fail(
        "this is binary data or UTF-16; a trace is UTF-8 text, plain or gzip, and a program is "
        "given by its path");
  }
}

void LineReader::refuse_long_line() {
  fail("the line is longer than {} bytes; a trace has one record to a line", kLongestLine);
}

}  // namespace bytelane
