#include "sim/workload/program/linux_files.hpp"

#include <cerrno>

namespace bytelane {
namespace {

constexpr std::uint32_t kMostPieces = 1024;
constexpr std::uint32_t kPipeMode = 0010600;
constexpr std::uint32_t kStatxBasicStats = 0x7FF;

enum FcntlCommand : std::uint32_t {
  f_dupfd,
  f_getfd,
  f_setfd,
  f_getfl,
  f_setfl,
  f_dupfd_cloexec = 1030
};

std::int32_t count_or_fault(std::optional<std::uint32_t> count) {
  return count ? static_cast<std::int32_t>(*count) : -EFAULT;
}

}  // namespace

std::int32_t LinuxFiles::read(std::uint32_t descriptor, Address buffer, std::uint32_t size) {
  return stream_of(descriptor) == 0 ? count_or_fault(process_.read(buffer, size)) : -EBADF;
}

std::int32_t LinuxFiles::write(std::uint32_t descriptor, Address buffer, std::uint32_t size) {
  const int stream = stream_of(descriptor).value_or(0);
  return stream != 0 ? count_or_fault(process_.write(stream, buffer, size)) : -EBADF;
}

std::int32_t LinuxFiles::transfer_pieces(decltype(&LinuxFiles::read) transfer,
                                         std::uint32_t descriptor, Address pieces,
                                         std::uint32_t count) {
  if (count > kMostPieces) return -EINVAL;
  std::uint32_t total = 0;
  for (Address piece = pieces; piece < pieces + Address{8} * count; piece += 8) {
    const auto buffer = memory_.read_value(piece);
    const auto size = memory_.read_value(piece + 4);
    const std::int32_t moved =
        buffer && size ? (this->*transfer)(descriptor, *buffer, static_cast<std::uint32_t>(*size))
                       : -EFAULT;
    if (moved < 0 && total == 0) return moved;
    if (moved < 0) break;
    total += moved;
    if (static_cast<std::uint64_t>(moved) != size) break;
  }
  return static_cast<std::int32_t>(total);
}

std::int32_t LinuxFiles::close(std::uint32_t descriptor) {
  return streams_.erase(descriptor) != 0 ? 0 : -EBADF;
}

std::int32_t LinuxFiles::dup(std::uint32_t descriptor, std::uint32_t lowest) {
  while (streams_.contains(lowest)) ++lowest;
  return lowest < kMostDescriptors ? dup2(descriptor, lowest) : -EMFILE;
}

std::int32_t LinuxFiles::dup2(std::uint32_t descriptor, std::uint32_t copy) {
  const std::optional<int> stream = stream_of(descriptor);
  if (!stream || copy >= kMostDescriptors) return -EBADF;
  streams_[copy] = *stream;
  return static_cast<std::int32_t>(copy);
}

std::int32_t LinuxFiles::fcntl(std::uint32_t descriptor, std::uint32_t command,
                               std::uint32_t argument) {
  const std::optional<int> stream = stream_of(descriptor);
  if (!stream) return -EBADF;
  switch (command) {
    case f_dupfd:
    case f_dupfd_cloexec:
      return dup(descriptor, argument);
    case f_getfl:
      return *stream == 0 ? 0 : 1;  // O_RDONLY or O_WRONLY.
    // No flag has an effect, because nothing is executed and a read takes no simulated time.
    case f_getfd:
    case f_setfd:
    case f_setfl:
      return 0;
    default:
      return -EINVAL;
  }
}

/// The fields are st_mode, st_nlink and st_blksize.
std::int32_t LinuxFiles::stat64(std::uint32_t descriptor, Address path, Address to) {
  return describe(descriptor, path, to, 104, {{16, kPipeMode}, {20, 1}, {56, kPageBytes}});
}

/// The fields are stx_mask, stx_blksize, stx_nlink and stx_mode.
std::int32_t LinuxFiles::statx(std::uint32_t descriptor, Address path, Address to) {
  return describe(descriptor, path, to, 256,
                  {{0, kStatxBasicStats}, {4, kPageBytes}, {16, 1}, {28, kPipeMode, 2}});
}

/// glibc asks for its own path when it starts.
std::int32_t LinuxFiles::readlink(Address path, Address buffer, std::uint32_t size) {
  if (process_.read_text(path) != "/proc/self/exe") return refuse_path(path);
  const std::string target = ('/' + process_.program.arguments.front()).substr(0, size);
  return process_.write_text(buffer, target) ? static_cast<std::int32_t>(target.size()) : -EFAULT;
}

std::int32_t LinuxFiles::getcwd(Address buffer, std::uint32_t size) {
  constexpr std::string_view kRoot("/\0", 2);
  if (size < kRoot.size()) return -ERANGE;
  return process_.write_text(buffer, kRoot) ? static_cast<std::int32_t>(kRoot.size()) : -EFAULT;
}

std::int32_t LinuxFiles::answer_as_pipe(std::uint32_t descriptor, int error) const {
  return stream_of(descriptor) ? -error : -EBADF;
}

std::int32_t LinuxFiles::refuse_path(Address path) {
  const std::optional<std::string> name = process_.read_text(path);
  if (!name) return -EFAULT;
  process_.note_host_file(*name);
  return -ENOENT;
}

std::optional<int> LinuxFiles::stream_of(std::uint32_t descriptor) const {
  const auto found = streams_.find(descriptor);
  return found == streams_.end() ? std::nullopt : std::optional(found->second);
}

std::int32_t LinuxFiles::describe(std::uint32_t descriptor, Address path, Address to, unsigned size,
                                  std::initializer_list<Field> fields) {
  if (path != 0 && memory_.read_value(path, 1) != 0U) return refuse_path(path);
  if (!stream_of(descriptor)) return -EBADF;
  return process_.write_struct(to, size, fields) ? 0 : -EFAULT;
}

}  // namespace bytelane
