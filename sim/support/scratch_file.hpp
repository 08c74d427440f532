#pragma once

#include <cstdio>
#include <memory>
#include <string>

namespace bytelane {

/// A file with no name in $TMPDIR, gone when the last process closes it.
class ScratchFile {
 public:
  ScratchFile();

  [[nodiscard]] std::FILE* get() const { return file_.get(); }
  /// A path to the file. Each process that opens it reads from the start.
  [[nodiscard]] std::string path() const;

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

}  // namespace bytelane
