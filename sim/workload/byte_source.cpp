#include "sim/workload/byte_source.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <array>
#include <cstring>
#include <filesystem>
#include <map>
#include <optional>

#include "sim/support/error.hpp"
#include "sim/support/interrupt.hpp"
#include "sim/support/progress.hpp"
#include "sim/support/scratch_file.hpp"

namespace bytelane {
namespace {

/// Refuses the compressed formats other than gzip, which their first bytes tell.
void refuse_other_compression(std::string_view start) {
  struct Format {
    std::string_view magic;
    std::string_view tool;
  };
  constexpr std::array<Format, 5> kFormats{{{"\x28\xB5\x2F\xFD", "zstd"},
                                            {"\x50\x2A\x4D\x18", "zstd"},  // As pzstd writes it.
                                            {"\xFD\x37zXZ", "xz"},
                                            {"BZh", "bzip2"},
                                            {"\x04\x22\x4D\x18", "lz4"}}};
  for (const auto& [magic, tool] : kFormats) {
    if (start.starts_with(magic)) {
      fail(
          "this is compressed with {0}, and only gzip is read directly; decompress it, as in '{0} "
          "-dc FILE | bytelane run -'",
          tool);
    }
  }
}

}  // namespace

/// An open file or pipe, with the bytes that previews have taken from it.
class ByteSource::Input {
 public:
  // Standard input may be a socket, or a file that is partly read: opening it anew suits neither.
  explicit Input(const std::string& path)
      : descriptor_(path == kStdinPath ? dup(STDIN_FILENO) : ::open(path.c_str(), O_RDONLY)) {
    if (descriptor_ < 0) fail_to_read();
    if (struct stat status{}; fstat(descriptor_, &status) == 0) file_bytes = status.st_size;
  }
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;
  ~Input() { close(descriptor_); }

  static std::shared_ptr<Input> open(const std::string& path, Reading reading) {
    static std::map<std::string, std::shared_ptr<Input>> previewed_pipes;
    if (previewed_pipes.contains(path)) return previewed_pipes.at(path);
    auto input = std::make_shared<Input>(path);
    if (reading == Reading::preview && is_pipe(path)) {
      input->previewed_.emplace();
      previewed_pipes.emplace(path, input);
    }
    return input;
  }

  /// Returns the bytes read, 0 only at the end. `offset` is how much the caller has read so far.
  std::size_t read_some(std::span<char> room, off_t offset, Reading reading) {
    const int copy = previewed_ ? fileno(previewed_->get()) : -1;
    ssize_t count = previewed_ ? pread(copy, room.data(), room.size(), offset) : 0;
    const bool is_new = count == 0;
    if (is_new) count = ::read(descriptor_, room.data(), room.size());
    stop_if_interrupted();
    if (count < 0) fail_to_read();
    // A preview passes over a UserError, and this loss of data must end the command.
    if (is_new && previewed_ && reading == Reading::preview &&
        pwrite(copy, room.data(), count, offset) != count)
      throw std::runtime_error("cannot keep a copy of the piped trace; is $TMPDIR or /tmp full?");
    return count;
  }

  std::uint64_t file_bytes = 0;  ///< The file's size, or 0 if it is not known.

 private:
  [[noreturn]] static void fail_to_read() { fail("cannot be read: {}", std::strerror(errno)); }

  int descriptor_;
  std::optional<ScratchFile> previewed_;
};

bool is_pipe(const std::string& path) {
  std::error_code ignored;
  return path == kStdinPath || std::filesystem::is_fifo(path, ignored);
}

ByteSource::ByteSource(const std::string& path, Reading reading)
    : input_(Input::open(path, reading)), reading_(reading) {}

ByteSource::~ByteSource() {
  if (stream_) inflateEnd(stream_.get());
}

std::size_t ByteSource::read(std::span<char> room) {
  if (stream_) return inflate_into(room);
  const bool at_start = bytes_read_ == 0;
  const std::size_t count = read_stored(room);
  if (!at_start) return count;
  const std::string_view start(room.data(), count);
  refuse_other_compression(start);
  if (!start.starts_with("\x1f\x8b")) return count;

  constexpr int kGzipWindow = 16 + MAX_WBITS;
  stream_ = std::make_unique<z_stream>();
  if (inflateInit2(stream_.get(), kGzipWindow) != Z_OK) throw std::bad_alloc();
  compressed_.assign(room.data(), room.data() + count);
  stream_->next_in = reinterpret_cast<Bytef*>(compressed_.data());
  stream_->avail_in = count;
  return inflate_into(room);
}

std::size_t ByteSource::read_stored(std::span<char> room) {
  std::size_t filled = 0;
  for (std::size_t count = 1; count != 0 && filled < room.size(); filled += count) {
    count =
        input_->read_some(room.subspan(filled), static_cast<off_t>(bytes_read_ + filled), reading_);
  }
  bytes_read_ += filled;
  if (input_->file_bytes != 0)
    Progress::set_share(static_cast<double>(bytes_read_) / static_cast<double>(input_->file_bytes));
  return filled;
}

std::size_t ByteSource::inflate_into(std::span<char> room) {
  z_stream& stream = *stream_;
  stream.next_out = reinterpret_cast<Bytef*>(room.data());
  stream.avail_out = room.size();
  while (stream.avail_out != 0) {
    if (stream.avail_in == 0) {
      stream.next_in = reinterpret_cast<Bytef*>(compressed_.data());
      stream.avail_in = read_stored(compressed_);
      if (stream.avail_in == 0 && !in_member_) break;
    }
    if (!in_member_) inflateReset(&stream);
    const int status = inflate(&stream, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END)
      fail("the gzip data is cut off or damaged; fetch or compress the file again");
    in_member_ = status == Z_OK;
  }
  return room.size() - stream.avail_out;
}

}  // namespace bytelane
