#pragma once

#include <map>
#include <optional>

#include "sim/workload/program/process.hpp"

namespace bytelane {

/// A program's file descriptors. The only files are the three standard streams, which are pipes.
/// Each call is Linux's, and gives -errno if it fails.
class LinuxFiles {
 public:
  static constexpr std::uint32_t kMostDescriptors = 1024;

  explicit LinuxFiles(Process& process) : process_(process), memory_(process.hart.memory) {}

  std::int32_t read(std::uint32_t descriptor, Address buffer, std::uint32_t size);
  std::int32_t write(std::uint32_t descriptor, Address buffer, std::uint32_t size);
  /// readv or writev, by `transfer`, which is one of the two above.
  std::int32_t transfer_pieces(decltype(&LinuxFiles::read) transfer, std::uint32_t descriptor,
                               Address pieces, std::uint32_t count);

  std::int32_t close(std::uint32_t descriptor);
  std::int32_t dup(std::uint32_t descriptor, std::uint32_t lowest = 0);
  std::int32_t dup2(std::uint32_t descriptor, std::uint32_t copy);
  std::int32_t fcntl(std::uint32_t descriptor, std::uint32_t command, std::uint32_t argument);

  /// With no path, or an empty one, these describe the descriptor.
  std::int32_t stat64(std::uint32_t descriptor, Address path, Address to);
  std::int32_t statx(std::uint32_t descriptor, Address path, Address to);
  std::int32_t readlink(Address path, Address buffer, std::uint32_t size);
  std::int32_t getcwd(Address buffer, std::uint32_t size);

  /// Fails with `error`, as a call does that no pipe supports.
  [[nodiscard]] std::int32_t answer_as_pipe(std::uint32_t descriptor, int error) const;
  /// Fails with ENOENT, and notes which file the program asked for.
  std::int32_t refuse_path(Address path);

 private:
  [[nodiscard]] std::optional<int> stream_of(std::uint32_t descriptor) const;
  std::int32_t describe(std::uint32_t descriptor, Address path, Address to, unsigned size,
                        std::initializer_list<Field> fields);

  Process& process_;
  ProgramMemory& memory_;
  std::map<std::uint32_t, int> streams_{{0, 0}, {1, 1}, {2, 2}};  ///< Each descriptor's stream.
};

}  // namespace bytelane
