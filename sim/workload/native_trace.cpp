#include "sim/workload/native_trace.hpp"

#include <algorithm>
#include <charconv>

#include "bytelane/cpu/isa/instruction_set.hpp"
#include "sim/workload/columns.hpp"
#include "sim/workload/plain_access.hpp"
#include "sim/workload/trace_checks.hpp"

namespace bytelane {
namespace {

using Fields = std::span<const Field>;
using FieldsByRole = EnumArray<Role, const Field*>;

enum class Op : std::uint8_t { load, store, read, write, r, w, init, idle, region };
constexpr auto names(Op) {
  return name_list("load", "store", "read", "write", "r", "w", "init", "idle", "region");
}

template <typename Enum>
std::optional<Enum> in_any_case(std::string_view text) {
  const std::optional<Enum> exact = from_name<Enum>(text);
  return exact ? exact : from_name<Enum>(lower_case(text));
}

/// A negative value is stored in two's complement.
std::uint64_t value_of(const Field& field, std::string_view what, unsigned size) {
  if (size > kMaxValueBytes) {
    fail("an access of {} bytes takes no {}; values go with sizes up to 8", size, what);
  }
  const bool negative = field.text.starts_with('-');
  const std::uint64_t magnitude =
      negative ? parse_number(field.text.substr(1), what) : field.number(what);
  if (magnitude > (negative ? first_bytes(size) / 2 + 1 : first_bytes(size))) {
    fail("{} {} does not fit in {} byte{}; check the size", what, quote(field.text), size,
         size == 1 ? "" : "s");
  }
  return (negative ? -magnitude : magnitude) & first_bytes(size);
}

/// Refuses an insn= that makes another access than its line. Fault registers would otherwise
/// describe one access, and the cycles another.
void check_instruction(const AccessInstruction& instruction, const Access& access) {
  const Access& own = instruction.access;
  if (own.direction == access.direction && (own.size == 0 || own.size == access.size)) return;
  fail("insn is {}'s {}, a {}{}; correct the insn or the access", trace_encoding().family,
       instruction.mnemonic, name_of(own.direction),
       own.size != 0 ? fmt::format(" of size {}", own.size) : "");
}

void read_options(const FieldsByRole& fields, TraceAccess& record) {
  Access& access = record.access;
  const bool loading = access.direction == Direction::load;
  if (const Field* value = fields[Role::value]) {
    if (loading)
      fail("a load takes no value; to check what it reads, write expect={}",
           printable(value->text));
    record.value = value_of(*value, "value", access.size);
  }
  if (const Field* expected = fields[Role::expect]) {
    if (!loading) fail("a store has nothing to expect; put expect= on a load that follows it");
    record.expected = value_of(*expected, "expected value", access.size);
  }
  if (const Field* pc = fields[Role::pc]) access.pc = pc->number("pc");
  if (const Field* insn = fields[Role::insn]) {
    access.instruction = static_cast<std::uint32_t>(value_of(*insn, "insn", 4));
  }
  const std::optional<AccessInstruction> known =
      access.instruction ? trace_encoding().decode(*access.instruction) : std::nullopt;
  if (known) {
    check_instruction(*known, access);
    access.kind = known->access.kind;
  }
  const Field* const kind = fields[Role::access_class];
  if (kind != nullptr) access.kind = parse_name<AccessClass>(kind->text, "class");
  record.has_class = known || kind != nullptr;
  check_zero_line(access, record.value.has_value());
}

/// Whether the fields look like a record, even a faulty one, which must not pass for a title.
bool looks_like_record(Fields fields) {
  if (fields.size() < 2) return false;
  if (fields.size() > 2 && fields[1].is_number && fields[2].is_number) return true;
  const auto is_numeric = [](const Field& field) {
    return !field.key.empty() ||
           field.text.find_first_not_of("0123456789abcdefABCDEFxX-") == std::string_view::npos;
  };
  return closest(fields[0].text, kNames<Op>) &&
         2 * std::ranges::count_if(fields.subspan(1), is_numeric) >= std::ssize(fields) - 1;
}

/// A title is what stands above a header row, if that is among the first lines and before any
/// record.
void pass_title(LineReader& lines) {
  constexpr unsigned kLongestTitle = 20;
  FieldSplitter splitter;
  std::string_view rest = lines.at_hand();
  for (unsigned above = 0; above <= kLongestTitle && !rest.empty(); ++above) {
    std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(line.size() + 1);
    const Fields fields = splitter.split(line);
    if (looks_like_record(fields)) return;
    if (!Columns::is_header(fields)) continue;
    while (above-- > 0) lines.next(line);
    return;
  }
}

class NativeParser {
 public:
  NativeParser(LineReader& lines, TraceSink& sink) : lines_(lines), sink_(sink) {}

  void play() {
    pass_title(lines_);
    for (std::string_view line; play_plain_lines() && lines_.next(line);) {
      const Fields fields = splitter_.split(line);
      if (splitter_.ended_in_quotes())
        fail("a quote is not closed; if a cell has a line break, remove that");
      if (fields.empty()) {
        refuse_row_like_comment(line);
        continue;
      }
      by_cell_ = columns_.have_cells() && splitter_.had_cells();
      const Field& op_field = find_op(fields);
      if (const auto op = op_field.key.empty() ? in_any_case<Op>(op_field.text) : std::nullopt) {
        play_record(*op, fields, op_field);
        any_record_ = true;
      } else {
        read_header(line, fields, op_field);
      }
    }
    if (!any_record_) fail("there are no records; a trace has lines such as 'load 0x1 4'");
  }

 private:
  /// Reads some lines ahead of the sink. False once the sink has stopped.
  bool play_plain_lines() {
    for (std::size_t count = plain_.size(); count == plain_.size() && columns_.in_usual_order();) {
      count = 0;
      for (const char* next = lines_.upcoming(); count < plain_.size();
           next = plain_[count++].end + 1) {
        PlainLine& line = plain_[count];
        line.end = read_plain_access(next, columns_.separator(), line.record);
        if (line.end == nullptr) break;
        line.record.line = lines_.line_number() + count + 1;
        const Access& access = line.record.access;
        // A misaligned load moves its bytes even if nobody wants them.
        if (line.record.needs_data() || offset_in(access.address, access.size) != 0)
          sink_.announce(access.address);
      }
      for (PlainLine& line : std::span(plain_).first(count)) {
        if (sink_.stopped()) return false;
        lines_.pass(line.end);
        line.record.line = lines_.line_number();
        sink_.access(line.record);
        any_record_ = true;
      }
    }
    return !sink_.stopped();
  }

  /// If the first column is the comments', "#1 first,load,1,4" may be a row or one commented out.
  void refuse_row_like_comment(std::string_view line) {
    if (!line.starts_with('#') || columns_.role_of(Field{}) != Role::comment) return;
    for (const Field& field :
         splitter_.split(line.substr(std::min(line.find_first_not_of('#'), line.size())))) {
      if (columns_.role_of(field) == Role::op && in_any_case<Op>(field.text))
        fail(
            "this row's comment starts with #, as if the row were left out; remove the # or the "
            "row");
    }
  }

  [[nodiscard]] const Field& find_op(Fields fields) const {
    if (!by_cell_ && !columns_.in_usual_order()) {
      fail(
          "this line has no {} between its fields, as the header has; add them, or start a comment "
          "with #",
          quote(std::string(1, columns_.separator())));
    }
    if (!by_cell_) return fields.front();
    const auto found =
        std::ranges::find(fields, Role::op, [&](const Field& f) { return columns_.role_of(f); });
    if (found == fields.end()) fail("the op is missing; write load or store in its column");
    return *found;
  }

  void read_header(std::string_view line, Fields fields, const Field& op) {
    if (op.key == "sep") return;  // Excel's hint at its separator.
    if (!Columns::is_header(fields)) {
      if (op.is_number && op.key.empty()) {
        fail(
            "a line starts with its operation, as in 'load 0x1 4'; of Ramulator's formats, only "
            "that with LD and ST is read");
      }
      const std::string_view word = op.key.empty() ? op.text : op.key;
      fail("unknown operation {}; {}", quote(word),
           suggest(word, kNames<Op>,
                   "use load, store, init, idle or region; a comment starts with #, and a title "
                   "needs a header row below it"));
    }
    columns_ = Columns(line, splitter_);
  }

  void play_record(Op op, Fields fields, const Field& op_field) {
    if (op <= Op::w) {
      const bool loads = op == Op::load || op == Op::read || op == Op::r;
      return play_access(loads ? Direction::load : Direction::store, fields, op_field);
    }
    arguments_.clear();
    for (const Field& field : fields) {
      if (&field == &op_field) continue;
      if (!field.key.empty()) fail("{} takes no keys; remove {}", name_of(op), quote(field.key));
      arguments_.push_back(field);
    }
    if (!columns_.in_usual_order()) {
      std::ranges::stable_sort(arguments_, {}, [&](const Field& field) {
        return columns_.role_of(field).value_or(Role::comment);
      });
    }
    if (op == Op::init && splitter_.had_cells()) check_init_cells();
    if (op == Op::init) return play_init(arguments_);
    if (op == Op::region) return play_region(arguments_);
    if (arguments_.size() != 1) fail("idle takes one number of CPU cycles: idle 10");
    sink_.idle(arguments_.front().number("cycle count"));
  }

  void play_access(Direction direction, Fields fields, const Field& op_field) {
    FieldsByRole by_role;
    unsigned place = 0;
    for (const Field& field : fields) {
      if (&field == &op_field) continue;
      const Role role = role_of(field, place);
      if (by_role[role] != nullptr || role == Role::op) {  // As "load x" in the op's cell.
        fail("{} is a second {}; remove one", quote(field.text), name_of(role));
      }
      by_role[role] = &field;
    }
    const Field* const address = by_role[Role::address];
    const Field* const size = by_role[Role::size];
    if (address == nullptr || size == nullptr ||
        (place == 2 && direction == Direction::store && size->cell > op_field.cell + 2)) {
      fail("the address or the size is missing; write it like '{} 0x1000 4'", name_of(direction));
    }

    TraceAccess record{.access = {.direction = direction}, .line = lines_.line_number()};
    record.access.address = address->number("address");
    record.access.size = checked_size(record.access.address, size->number("size"));
    if (fields.size() > 3) read_options(by_role, record);
    sink_.access(record);
  }

  /// `place` counts the fields that have had their role by place.
  Role role_of(const Field& field, unsigned& place) const {
    if (!field.key.empty()) {
      const std::optional<Role> role = in_any_case<Role>(field.key);
      if (role > Role::op && role < Role::comment) return role.value_or(Role::op);
      fail("unknown key {}; {}", quote(field.key),
           suggest(field.key, std::span(kNames<Role>).subspan(index_of(Role::expect), 4)));
    }
    if (by_cell_) {
      if (const std::optional<Role> role = columns_.role_of(field)) return *role;
      fail("{} is in a column with no name; name it in the header, as 'comment' if it is one",
           quote(field.text));
    }
    if (++place <= index_of(Role::value)) return static_cast<Role>(place);
    fail(
        "{} is one field too many; write OP ADDRESS SIZE [VALUE] [KEY=VALUE...], with no blanks "
        "around =",
        quote(field.text));
  }

  /// A size beside the bytes would be taken for the first of them.
  void check_init_cells() const {
    if (arguments_.size() < 2) return;
    const Field& first = arguments_[1];
    const auto in_cell_of = [&](const Field& field) {
      return std::ranges::count(arguments_, field.cell, &Field::cell);
    };
    const bool may_be_size =
        in_cell_of(first) == 1 &&
        (by_cell_ ? columns_.role_of(first) == Role::size : in_cell_of(arguments_.back()) > 1);
    if (may_be_size || (by_cell_ && columns_.role_of(arguments_.front()) != Role::address))
      fail("init takes an address and one cell of hex bytes, and no size: init,0x0,,00 11 22 33");
  }

  void play_init(Fields arguments) {
    if (arguments.size() < 2) fail("init takes an address and hex bytes: init 0x0 00 11 22 33");
    const Address address = arguments.front().number("address");
    bytes_.clear();
    for (const Field& field : arguments.subspan(1)) {
      std::string_view digits = field.text;
      if (digits.starts_with("0x") || digits.starts_with("0X")) digits.remove_prefix(2);
      const auto [stop, error] =
          std::from_chars(digits.begin(), digits.end(), bytes_.emplace_back(), 16);
      if (error != std::errc{} || stop != digits.end() || digits.size() > 2) {
        fail("{} is not a hex byte; write bytes one by one: init 0x0 00 11 22 33",
             quote(field.text));
      }
    }
    check_range(address, bytes_.size());
    sink_.init(address, bytes_);
  }

  void play_region(Fields arguments) {
    if (arguments.size() != 3)
      fail("region takes an address, a size and a kind: region 0xC0000000 0x1000 device");
    const Address first = arguments[0].number("address");
    const std::uint64_t size = arguments[1].number("size");
    if (size == 0) fail("the region is empty; give its size in bytes");
    check_range(first, size);
    sink_.region(
        {first, first + (size - 1), parse_name<RegionKind>(arguments[2].text, "kind of region")});
  }

  LineReader& lines_;
  TraceSink& sink_;
  FieldSplitter splitter_;
  Columns columns_;
  bool by_cell_ = false;  ///< The header gives this row's fields their roles.
  bool any_record_ = false;
  struct PlainLine {
    TraceAccess record;
    const char* end = nullptr;
  };
  std::array<PlainLine, 16> plain_;
  std::vector<Field> arguments_;
  std::vector<std::uint8_t> bytes_;
};

}  // namespace

void play_native(LineReader& lines, TraceSink& sink) { NativeParser(lines, sink).play(); }

}  // namespace bytelane
