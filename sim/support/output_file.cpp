#include "sim/support/output_file.hpp"

#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <filesystem>
#include <utility>

#include "sim/support/error.hpp"

namespace bytelane {
namespace {

namespace fs = std::filesystem;

/// The drafts that a fatal signal must not leave behind.
std::array<std::atomic<const char*>, 8> drafts;

void remove_drafts_and_die(int signal) {
  for (const char* draft : drafts) {
    if (draft != nullptr) unlink(draft);
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void replace_draft(const char* from, const char* to) {
  if (auto* slot = std::find(drafts.begin(), drafts.end(), from); slot != drafts.end()) *slot = to;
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
  draft_ = fs::path(target_).replace_filename(".bytelane-XXXXXX");
  const int descriptor = mkstemp(draft_.data());
  if (descriptor < 0) return;
  // A child process must not remove its parent's drafts.
  [[maybe_unused]] static const int registered =
      pthread_atfork(nullptr, nullptr, [] { std::ranges::fill(drafts, nullptr); });
  replace_draft(nullptr, draft_.c_str());
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ}) {
    struct sigaction present {};
    sigaction(signal, nullptr, &present);
    if (present.sa_handler == SIG_DFL) std::signal(signal, remove_drafts_and_die);
  }
  fchmod(descriptor, mode_for(target_));
  file_ = fdopen(descriptor, "w");
}

OutputFile::~OutputFile() {
  if (compressor_ != nullptr) gzclose(compressor_);
  if (file_ != nullptr && file_ != stdout) std::fclose(file_);
  if (draft_.empty()) return;
  unlink(draft_.c_str());
  replace_draft(draft_.c_str(), nullptr);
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
  if (draft_.empty()) return;
  if (std::rename(draft_.c_str(), target_.c_str()) != 0) fail_to_write();
  replace_draft(draft_.c_str(), nullptr);
  draft_.clear();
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
