#include "bytelane/base/histogram.hpp"

#include <algorithm>
#include <bit>

namespace bytelane {

// Each doubling from kExact on has half that many counters.

void Histogram::add_large(std::uint64_t value, std::uint64_t times) {
  const auto dropped_bits = static_cast<unsigned>(std::bit_width(value / kExact));
  const std::size_t index = dropped_bits * (kExact / 2) + (value >> dropped_bits);
  if (index >= counts_.size()) [[unlikely]]
    grow_to(index);
  counts_[index] += times;
  rounded_off_ += (value - (value >> dropped_bits << dropped_bits)) * times;
  max_ = std::max(max_, value);
}

[[gnu::noinline]] void Histogram::grow_to(std::size_t index) {
  counts_.resize(index + 1);
  exact_below_ = std::min<std::uint64_t>(counts_.size(), kExact);
}

std::uint64_t Histogram::value_at(std::size_t index) {
  const std::size_t dropped_bits = index < kExact ? 0 : index / (kExact / 2) - 1;
  return (index - dropped_bits * (kExact / 2)) << dropped_bits;
}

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
