#include "bytelane/cache/data_cache.hpp"

#include <algorithm>
#include <bit>

namespace bytelane {

DataCache::DataCache(const CacheConfig& config)
    : line_bytes_(config.line),
      line_bits_(std::countr_zero(config.line)),
      ways_(config.ways),
      sets_(config.sets()),
      lines_(config.size / config.line),
      recent_(sets_),
      bytes_(config.size + sizeof(Bytes8)) {
  for (std::uint32_t i = 0; i < lines_.size(); ++i) {
    lines_[i].first_byte = i * config.line;
    lines_[i].stamp = i;
  }
}

DataCache::Line* DataCache::find(PhysicalAddress tag) {
  if (lines_.empty()) return nullptr;
  const std::span<Line> set = set_of(tag);
  const auto found = std::ranges::find(set, tag, &Line::tag);
  return found == set.end() ? nullptr : &*found;
}

}  // namespace bytelane
