#include "bytelane/base/histogram.hpp"

#include <numeric>

namespace bytelane {

void Histogram::add_rare(std::uint64_t value, std::uint64_t times) { add_large(value, times); }

[[gnu::noinline]] void Histogram::grow_to(std::size_t index) {
  // Below kExact, add() leaves max_ alone, so no counter may lie beyond the greatest value.
  counts_.resize(index < kExact ? index + 1 : (index | (kExact / 2 - 1)) + 1);
  exact_below_ = std::min<std::uint64_t>(counts_.size(), kExact);
}

std::uint64_t Histogram::value_at(std::size_t index) {
  const std::size_t dropped_bits = index < kExact ? 0 : index / (kExact / 2) - 1;
  return (index - dropped_bits * (kExact / 2)) << dropped_bits;
}

std::uint64_t Histogram::count() const { return std::reduce(counts_.begin(), counts_.end()); }

std::uint64_t Histogram::count_between(std::uint64_t first, std::uint64_t last) const {
  std::uint64_t count = 0;
  for (std::size_t i = 0; i < counts_.size(); ++i)
    count += first <= value_at(i) && value_at(i) <= last ? counts_[i] : 0;
  return count;
}

double Histogram::mean() const {
  auto sum = static_cast<double>(rounded_off_);
  for (std::size_t i = 0; i < counts_.size(); ++i)
    sum += static_cast<double>(counts_[i]) * static_cast<double>(value_at(i));
  return sum / static_cast<double>(count());
}

std::uint64_t Histogram::percentile(unsigned percent) const {
  const std::uint64_t wanted = std::max<std::uint64_t>(1, (count() * percent + 99) / 100);
  std::size_t index = 0;
  for (std::uint64_t seen = counts_.front(); seen < wanted;) seen += counts_[++index];
  return value_at(index);
}

}  // namespace bytelane
