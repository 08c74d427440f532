#include "sim/workload/dram_trace.hpp"

#include <algorithm>
#include <charconv>

#include "sim/support/error.hpp"
#include "sim/support/numbers.hpp"

namespace bytelane {
namespace {

template <typename... Words>
[[noreturn, gnu::noinline, gnu::cold]] void refuse_line(std::string_view line,
                                                        std::string_view example,
                                                        std::string_view why, Words... words) {
  fail("{} is not a request such as '{}': {}", quote(line), example,
       fmt::format(fmt::runtime(why), words...));
}

/// Reads one line from left to right. Blanks, tabs, commas and semicolons separate its fields.
class Scanner {
 public:
  Scanner(std::string_view line, std::string_view example)
      : line_(line), example_(example), cursor_(line.data()) {
    skip_gap();
  }

  [[nodiscard]] bool at_end() const { return *cursor_ == '\n' || *cursor_ == '#'; }
  void expect_end() const {
    if (!at_end()) refuse("it has a field too many");
  }

  bool take(char sign) {
    if (*cursor_ != sign) return false;
    ++cursor_;
    skip_gap();
    return true;
  }

  /// Consumes the next field if it is `word`, in any case. The word has at most eight letters.
  bool take(std::string_view word) {
    Bytes8 wanted = 0;
    // GCC folds this loop to a constant. A memcpy would run, and stall on store forwarding.
#pragma GCC unroll 8
    for (std::size_t i = 0; i < word.size(); ++i)
      wanted |= Bytes8{static_cast<std::uint8_t>(word[i])} << 8 * i;
    const Bytes8 differences =
        (load_bytes(reinterpret_cast<const std::uint8_t*>(cursor_)) ^ wanted) &
        first_bytes(word.size());
    if ((differences & ~kCaseBits) != 0 || !ends_field(cursor_[word.size()])) return false;
    cursor_ += word.size();
    skip_gap();
    return true;
  }

  bool take_hex_prefix() {
    const bool found = cursor_[0] == '0' && (cursor_[1] | kLowerCase) == 'x';
    if (found) cursor_ += 2;
    return found;
  }

  /// Reads a number, which `closer` may follow with no gap.
  template <unsigned Base>
  std::uint64_t number(std::string_view what, char closer = ' ') {
    const char* const digits = cursor_;
    const std::uint64_t value = scan_digits<Base>(cursor_);
    if (cursor_ == digits ||
        (cursor_ - digits > kSafeDigits<Base> && overflows(digits, cursor_, Base)) ||
        (!ends_field(*cursor_) && *cursor_ != closer))
      refuse("its {} must be a {} number of at most 64 bits", what,
             Base == 16 ? "hexadecimal" : "whole decimal");
    skip_gap();
    return value;
  }

  std::uint64_t hex_address() {
    take_hex_prefix();
    return number<16>("address");
  }

  std::string_view field() {
    const char* const start = cursor_;
    while (!ends_field(*cursor_)) ++cursor_;
    const std::string_view text(start, cursor_);
    skip_gap();
    return text;
  }

  template <typename... Words>
  [[noreturn]] void refuse(std::string_view why, Words... words) const {
    refuse_line(line_, example_, why, words...);
  }

 private:
  static constexpr char kLowerCase = 0x20;
  static constexpr Bytes8 kCaseBits = 0x2020202020202020;
  enum Kind : std::uint8_t { part, end, gap };
  static constexpr auto kKinds = [] {
    std::array<Kind, 256> kinds{};
    kinds[' '] = kinds['\t'] = kinds[','] = kinds[';'] = gap;
    kinds['\n'] = kinds['#'] = end;
    return kinds;
  }();

  static bool is_gap(char letter) { return kKinds[static_cast<unsigned char>(letter)] == gap; }
  static bool ends_field(char letter) { return kKinds[static_cast<unsigned char>(letter)] != part; }
  [[gnu::noinline]] static bool overflows(const char* digits, const char* stop, int base) {
    std::uint64_t value = 0;
    return std::from_chars(digits, stop, value, base).ec != std::errc{};
  }
  void skip_gap() {
    while (is_gap(*cursor_)) ++cursor_;
  }
  std::string_view line_;
  std::string_view example_;
  const char* cursor_;
};

std::optional<Direction> take_read_or_write(Scanner& line) {
  if (line.take("read")) return Direction::load;
  return line.take("write") ? std::optional(Direction::store) : std::nullopt;
}

/// Takes READ or WRITE, or one of the operations of DRAMSim2's traces.
std::optional<Direction> take_dramsim_operation(Scanner& line) {
  if (const std::optional<Direction> plain = take_read_or_write(line)) return plain;
  if (line.take("p_mem_wr") || line.take("boff")) return Direction::store;
  return line.take("p_mem_rd") || line.take("p_fetch") || line.take("ifetch")
             ? std::optional(Direction::load)
             : std::nullopt;
}

std::optional<Direction> take_ld_or_st(Scanner& line) {
  if (line.take("ld")) return Direction::load;
  return line.take("st") ? std::optional(Direction::store) : std::nullopt;
}

Direction required(std::optional<Direction> direction, const Scanner& line,
                   std::string_view words) {
  if (!direction) line.refuse("its operation must be {}", words);
  return *direction;
}

/// As in DRAMSys, the rightmost byte is at the lowest address, and a read's data are ignored.
[[gnu::noinline]] void read_data(Scanner line, TraceRequest& request) {
  if (!line.take_hex_prefix()) line.refuse("its data must start with 0x");
  const std::string_view digits = line.field();
  line.expect_end();
  const auto value = [](char digit) { return kDigitValues[static_cast<unsigned char>(digit)]; };
  if (digits.empty() || digits.size() % 2 != 0 ||
      std::ranges::count(digits, kNoDigit, value) != 0) {
    line.refuse("its data must have two hexadecimal digits for each byte");
  }
  if (request.direction == Direction::load) return;
  for (std::size_t end = digits.size(); end != 0; end -= 2)
    request.data.push_back(value(digits[end - 2]) << 4 | value(digits[end - 1]));
}

void read_dramsys(Scanner& line, TraceRequest& request) {
  request.cycle = line.number<10>("cycle", ':');
  if (!line.take(':')) line.refuse("a colon must follow its cycle");
  request.size = 0;
  if (line.take('(')) {
    request.size = line.number<10>("length", ')');
    if (!line.take(')') || request.size == 0 || request.size > kLongestRequest)
      line.refuse("its length must be 1 byte to 1 GiB, in brackets");
  }
  request.direction = required(take_read_or_write(line), line, "read or write");
  request.address = line.hex_address();
  request.data.clear();
  if (!line.at_end()) read_data(line, request);
}

void read_dramsim3(Scanner& line, TraceRequest& request) {
  request.address = line.hex_address();
  request.direction = required(take_dramsim_operation(line), line, "READ or WRITE");
  request.cycle = line.number<10>("cycle");
  line.expect_end();
}

void read_ramulator(Scanner& line, TraceRequest& request) {
  request.direction = required(take_ld_or_st(line), line, "LD or ST");
  request.address =
      line.take_hex_prefix() ? line.number<16>("address") : parse_number(line.field(), "address");
  line.expect_end();
}

template <void (*Read)(Scanner&, TraceRequest&)>
[[gnu::flatten]] void play(LineReader& lines, std::string_view example, TraceRequest request,
                           TraceSink& sink) {
  bool any_record = false;
  for (std::string_view text; !sink.stopped() && lines.next(text);) {
    Scanner line(text, example);
    if (line.at_end()) continue;
    Read(line, request);
    sink.request(request);
    any_record = true;
  }
  if (!any_record) fail("there are no records; this format has lines such as '{}'", example);
}

}  // namespace

std::optional<TraceFormat> dram_format_of(std::string_view first_record) {
  Scanner line(first_record, "");
  if (take_ld_or_st(line)) return TraceFormat::ramulator;
  const std::size_t after_digits = first_record.find_first_not_of("0123456789 \t");
  if (after_digits != 0 && after_digits < first_record.size() && first_record[after_digits] == ':')
    return TraceFormat::dramsys;
  line.take_hex_prefix();
  const std::string_view address = line.field();
  const bool is_number = !address.empty() && address.find_first_not_of("0123456789abcdefABCDEF") ==
                                                 std::string_view::npos;
  return is_number && (first_record.starts_with("0x") || take_dramsim_operation(line))
             ? std::optional(TraceFormat::dramsim3)
             : std::nullopt;
}

void play_dram_trace(LineReader& lines, TraceFormat format, TraceSink& sink) {
  if (format == TraceFormat::ramulator) return play<read_ramulator>(lines, "LD 0x1f40", {}, sink);
  if (format == TraceFormat::dramsim3)
    return play<read_dramsim3>(lines, "0x1F40 READ 120", {}, sink);
  play<read_dramsys>(lines, "120: (32) read 0x1f40",
                     {.is_relative = format == TraceFormat::dramsys_relative}, sink);
}

}  // namespace bytelane
