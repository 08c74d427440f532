#include "sim/support/text_file.hpp"

#include <cstring>
#include <fstream>

#include "sim/support/error.hpp"

namespace bytelane {

std::string read_text(const std::filesystem::path& path, const std::string& name) {
  constexpr std::size_t kMostBytes = std::size_t{16} << 20;
  std::ifstream file(path, std::ios::binary);
  std::string text;
  std::array<char, 4096> block{};
  while (file.read(block.data(), block.size()).gcount() > 0) {
    text.append(block.data(), static_cast<std::size_t>(file.gcount()));
    if (text.size() > kMostBytes) fail("{}: larger than 16 MiB, which only a trace may be", name);
  }
  if (!file.eof()) fail("cannot read {}: {}", name, std::strerror(errno));
  if (text.starts_with("\x1f\x8b"))
    fail("{}: compressed, which only a trace may be; gunzip it", name);
  if (text.find('\0') != std::string::npos) fail("{}: not UTF-8 text; save it as UTF-8", name);
  return text;
}

}  // namespace bytelane
