#pragma once

#include <nlohmann/json.hpp>

namespace bytelane {

using Json = nlohmann::ordered_json;

/// An empty object with room reserved, since an ordered object copies its values when it grows.
inline Json json_object(std::size_t most_keys) {
  Json json = Json::object();
  json.get_ref<Json::object_t&>().reserve(most_keys);
  return json;
}

inline std::string json_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace bytelane
