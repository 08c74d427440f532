#include "sim/workload/byte_source.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <cstring>

#include "sim/support/error.hpp"
#include "sim/support/interrupt.hpp"
#include "sim/support/progress.hpp"

namespace bytelane {

// Standard input may be a socket, or a file that is partly read: opening it anew suits neither.
int open_input(const std::string& path) {
  const int descriptor = path == kStdinPath ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY);
  if (descriptor < 0) fail("cannot be read: {}", std::strerror(errno));
  return descriptor;
}

ByteSource::ByteSource(const std::string& path) : descriptor_(open_input(path)) {
  if (struct stat status{}; fstat(descriptor_, &status) == 0) file_bytes_ = status.st_size;
}

ByteSource::~ByteSource() {
  if (stream_) inflateEnd(stream_.get());
  close(descriptor_);
}

std::size_t ByteSource::read(std::span<char> room) {
  if (stream_) return inflate_into(room);
  const bool at_start = bytes_read_ == 0;
  const std::size_t count = read_stored(room);
  if (!at_start || !std::string_view(room.data(), count).starts_with("\x1f\x8b")) return count;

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
  for (ssize_t count = 1; count != 0 && filled < room.size(); filled += count) {
    count = ::read(descriptor_, room.data() + filled, room.size() - filled);
    stop_if_interrupted();
    if (count < 0) fail("cannot be read: {}", std::strerror(errno));
  }
  bytes_read_ += filled;
  if (file_bytes_ != 0)
    Progress::set_share(static_cast<double>(bytes_read_) / static_cast<double>(file_bytes_));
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
