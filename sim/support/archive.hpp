#pragma once

#include <cstdio>
#include <tuple>
#include <type_traits>

namespace bytelane {

/// Passes a value between two processes of one build; `move` is std::fwrite or std::fread. A value
/// is plain bytes, a string or a vector, or it ties such members in parts().
template <typename T, typename Move>
bool archive(T& value, std::FILE* file, Move move) {
  if constexpr (std::is_trivially_copyable_v<T>) {
    T copy = value;  // A derived class may keep members in the padding of `value`.
    const bool moved = move(&copy, sizeof copy, 1, file) == 1;
    value = copy;
    return moved;
  } else if constexpr (requires { value.parts(); }) {
    return std::apply([&](auto&... part) { return (archive(part, file, move) && ...); },
                      value.parts());
  } else {
    std::size_t count = value.size();
    if (!archive(count, file, move)) return false;
    value.resize(count);
    if constexpr (std::is_trivially_copyable_v<typename T::value_type>) {
      return count == 0 || move(value.data(), sizeof value.front(), count, file) == count;
    } else {
      for (auto& item : value) {
        if (!archive(item, file, move)) return false;
      }
      return true;
    }
  }
}

}  // namespace bytelane
