#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

struct z_stream_s;

namespace bytelane {

inline constexpr std::string_view kStdinPath = "/dev/stdin";

/// A descriptor of its own, for a file or kStdinPath.
int open_input(const std::string& path);

/// The bytes of a plain or gzip file. zlib's gzread() would take a damaged later member for the
/// end.
class ByteSource {
 public:
  explicit ByteSource(const std::string& path);
  ByteSource(const ByteSource&) = delete;
  ByteSource& operator=(const ByteSource&) = delete;
  ~ByteSource();

  /// Fills the room, unless the input ends.
  std::size_t read(std::span<char> room);

 private:
  std::size_t read_stored(std::span<char> room);
  std::size_t inflate_into(std::span<char> room);

  int descriptor_;
  std::uint64_t file_bytes_ = 0;  ///< If known.
  std::uint64_t bytes_read_ = 0;
  std::unique_ptr<z_stream_s> stream_;  ///< Null for a plain file.
  std::vector<char> compressed_;
  bool in_member_ = true;
};

}  // namespace bytelane
