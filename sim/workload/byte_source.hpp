#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

struct z_stream_s;

namespace bytelane {

inline constexpr std::string_view kStdinPath = "/dev/stdin";

/// A preview takes nothing away from a pipe: the next source of that path starts at the same byte.
enum class Reading : std::uint8_t { whole, preview };

/// Whether the path can be read only once. Standard input counts as such, whatever it is.
bool is_pipe(const std::string& path);

/// The bytes of a plain or gzip file. zlib's gzread() would take a damaged later member for the
/// end.
class ByteSource {
 public:
  explicit ByteSource(const std::string& path, Reading reading = Reading::whole);
  ByteSource(const ByteSource&) = delete;
  ByteSource& operator=(const ByteSource&) = delete;
  ~ByteSource();

  /// Fills `room` unless the input ends, and returns the number of bytes read.
  std::size_t read(std::span<char> room);
  /// Reads without decompressing. A source must not be read both ways.
  std::size_t read_stored(std::span<char> room);

 private:
  class Input;

  std::size_t inflate_into(std::span<char> room);

  std::shared_ptr<Input> input_;
  Reading reading_;
  std::uint64_t bytes_read_ = 0;
  std::unique_ptr<z_stream_s> stream_;  ///< Null for a plain file.
  std::vector<char> compressed_;
  bool in_member_ = true;
};

}  // namespace bytelane
