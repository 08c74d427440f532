#pragma once

#include <cstdio>
#include <string>
#include <string_view>

struct gzFile_s;

namespace bytelane {

inline constexpr std::string_view kStandardStream = "-";

inline bool is_standard_output(std::string_view path) {
  return path == kStandardStream || path == "/dev/stdout" || path == "/dev/fd/1";
}

/// A file that appears whole or not at all: until commit(), what it replaces stays as it was.
/// Its draft has no name until then, so that even a killed process leaves nothing behind.
/// Standard output, pipes and devices are written directly. A name in .gz is compressed.
class OutputFile {
 public:
  explicit OutputFile(std::string path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// Whether the path is, or will be, a regular file of its own.
  static bool is_plain_file(const std::string& path);

  void write(std::string_view text);
  /// Finishes writing, so that little is left for commit() to fail at.
  void close();
  void commit();

 private:
  void open_draft();
  void publish_draft();
  [[noreturn]] void fail_to_write() const;

  std::string path_;
  std::string target_;  ///< The path with its links followed.
  int draft_ = -1;      ///< The draft's descriptor, or -1 if there is no draft.
  std::FILE* file_ = nullptr;
  gzFile_s* compressor_ = nullptr;
};

/// Writes the text to standard output, and flushes it.
void print_text(std::string_view text);

}  // namespace bytelane
