#pragma once

#include <optional>

#include "bytelane/base/names.hpp"
#include "sim/workload/fields.hpp"

namespace bytelane {

/// What a field of an access can be. The first four may also be given by their place.
enum class Role : std::uint8_t {
  op,
  address,
  size,
  value,
  expect,
  access_class,
  pc,
  insn,
  comment
};
constexpr auto names(Role) {
  return name_list("op", "address", "size", "value", "expect", "class", "pc", "insn", "comment");
}

/// A spreadsheet's header row: the role of each cell.
class Columns {
 public:
  static bool is_header(std::span<const Field> fields);

  Columns() = default;
  /// Also tells `splitter` the header's separator and its comment cells.
  Columns(std::string_view header, FieldSplitter& splitter);

  /// Whether cells give fields their roles. Otherwise a field's position does.
  [[nodiscard]] bool have_cells() const { return !roles_.empty(); }
  /// Whether op, address, size and any value stand where they would with no header.
  [[nodiscard]] bool in_usual_order() const { return in_usual_order_; }
  [[nodiscard]] char separator() const { return separator_; }

  [[nodiscard]] std::optional<Role> role_of(const Field& field) const {
    return field.cell < roles_.size() ? roles_[field.cell] : std::nullopt;
  }

 private:
  std::vector<std::optional<Role>> roles_;
  bool in_usual_order_ = true;
  char separator_ = ',';
};

}  // namespace bytelane
