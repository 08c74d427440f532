#include "sim/support/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <csignal>
#include <filesystem>
#include <utility>

#include "sim/support/error.hpp"

namespace bytelane {
namespace {

namespace fs = std::filesystem;

/// Blocks all signals for as long as the object lives.
class SignalsHeld {
 public:
  SignalsHeld() {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before_);
  }
  SignalsHeld(const SignalsHeld&) = delete;
  SignalsHeld& operator=(const SignalsHeld&) = delete;
  ~SignalsHeld() { sigprocmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

/// Opens a file with no name in the file system of `target`. Returns -1 on failure.
int open_unnamed_beside(const fs::path& target) {
  const int descriptor =
      open((target.parent_path() / ".").c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
  if (descriptor >= 0) return descriptor;
  // Some file systems, such as NFS, have no O_TMPFILE.
  const SignalsHeld held;
  std::string name = fs::path(target).replace_filename(".bytelane-XXXXXX");
  const int named = mkostemp(name.data(), O_CLOEXEC);
  if (named >= 0) unlink(name.c_str());
  return named;
}

mode_t mode_for(const std::string& target) {
  struct stat status {};
  if (stat(target.c_str(), &status) == 0) return status.st_mode & 0777;
  const mode_t mask = umask(0);
  umask(mask);
  return 0666 & ~mask;
}

}  // namespace

bool OutputFile::is_plain_file(const std::string& path) {
  std::error_code ignored;
  // /dev/stdout may lead to a regular file, which the shell has open and we must not replace.
  const bool is_stream =
      path == kStandardStream || path.starts_with("/dev/std") || path.starts_with("/dev/fd/");
  return !is_stream && (!fs::exists(path, ignored) || fs::is_regular_file(path, ignored));
}

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  if (is_standard_output(path_)) {
    file_ = stdout;
  } else if (!is_plain_file(path_)) {
    file_ = std::fopen(path_.c_str(), "a");
  } else if (access(path_.c_str(), W_OK) == 0 || errno == ENOENT) {
    open_draft();
  }
  if (file_ == nullptr) fail_to_write();
  if (!path_.ends_with(".gz")) return;
  compressor_ = gzdopen(dup(fileno(file_)), "wb1");
  if (compressor_ == nullptr) fail_to_write();
}

void OutputFile::open_draft() {
  std::error_code error;
  // A link's target need not exist yet. access() has refused links that form a circle.
  for (target_ = path_; fs::is_symlink(target_, error);)
    target_ = fs::path(target_).parent_path() / fs::read_symlink(target_);
  draft_ = open_unnamed_beside(target_);
  if (draft_ >= 0) file_ = fdopen(dup(draft_), "w");
}

/// A link cannot replace a file, so the draft has a name of its own for a moment.
void OutputFile::publish_draft() {
  struct stat status {};
  if (fstat(draft_, &status) != 0) fail_to_write();
  const std::string unnamed = fmt::format("/proc/self/fd/{}", draft_);
  const fs::path named =
      fs::path(target_).replace_filename(fmt::format(".bytelane-{}", status.st_ino));
  const SignalsHeld held;
  std::error_code error;
  // A file that once had a name cannot get another, so it is copied.
  if (linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, named.c_str(), AT_SYMLINK_FOLLOW) != 0)
    fs::copy_file(unnamed, named, error);
  if (!error) {
    chmod(named.c_str(), mode_for(target_));
    fs::rename(named, target_, error);
  }
  if (!error) return;
  unlink(named.c_str());
  errno = error.value();
  fail_to_write();
}

OutputFile::~OutputFile() {
  if (compressor_ != nullptr) gzclose(compressor_);
  if (file_ != nullptr && file_ != stdout) std::fclose(file_);
  if (draft_ >= 0) ::close(draft_);
}

void OutputFile::write(std::string_view text) {
  const std::size_t written = compressor_ != nullptr
                                  ? gzfwrite(text.data(), 1, text.size(), compressor_)
                                  : std::fwrite(text.data(), 1, text.size(), file_);
  if (written != text.size()) fail_to_write();
}

void OutputFile::close() {
  if (file_ == nullptr) return;
  if (compressor_ != nullptr && gzclose(std::exchange(compressor_, nullptr)) != Z_OK)
    fail_to_write();
  std::FILE* const file = std::exchange(file_, nullptr);
  if ((file == stdout ? std::fflush(file) : std::fclose(file)) != 0) fail_to_write();
}

void OutputFile::commit() {
  close();
  if (draft_ < 0) return;
  publish_draft();
  ::close(std::exchange(draft_, -1));
}

void print_text(std::string_view text) {
  OutputFile out{std::string(kStandardStream)};
  out.write(text);
  out.commit();
}

void OutputFile::fail_to_write() const {
  const int cause = errno;
  throw std::system_error(
      cause, std::generic_category(),
      "cannot write " + (path_ == kStandardStream ? "standard output" : printable(path_)));
}

}  // namespace bytelane
