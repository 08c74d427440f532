#include "sim/config/crash_dump.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <sstream>

#include "bytelane/cpu/isa/instruction_set.hpp"
#include "bytelane/cpu/lsu/alignment.hpp"
#include "bytelane/cpu/lsu/fault_registers.hpp"
#include "sim/support/numbers.hpp"
#include "sim/workload/trace_checks.hpp"

namespace bytelane {
namespace {

/// An address below this is taken for a null pointer plus the offset of a field.
constexpr Address kNullPageEnd = 0x1000;

/// Dumps print registers in hex, often with no 0x.
std::uint64_t register_value(const Setting& given) {
  const std::string& text = given.text();
  const bool has_prefix = lower_case(text).starts_with("0x");
  return parse_number(has_prefix ? text : "0x" + text, given.key);
}

class DumpReader {
 public:
  DumpReader(std::string dump, const Setup& setup) : setup_(setup), cpu_(setup.cpu) {
    std::ranges::replace_if(
        dump, [](char letter) { return letter == '=' || letter == ':' || letter == ','; }, ' ');
    std::istringstream words(dump);
    for (std::string name, value; words >> name;) {
      if (!(words >> value))
        fail("{} has no value; write the dump like DSISR=0x5FA1 DAR=0x1002", quote(name));
      if (given_.find(known_name(name)) != nullptr) fail("{} is given twice", quote(name));
      given_.set({known_name(name), {value}});
    }
    for (const Region& region : cpu_.regions) regions_.add(region);
  }

  Reconstruction read() {
    const FaultRegister* const reg = with_source(RegisterSource::address);
    const std::optional<Address> reported = value_of(reg);
    const Setting* const stated = given_.find("address");
    if (reported.has_value() == (stated != nullptr)) {
      fail("give the address once, as {}=0x...", reg != nullptr ? reg->name : "address");
    }
    access_.address = reported ? *reported : register_value(*stated);
    access_.pc = value_of(with_source(RegisterSource::pc));
    const std::optional<std::uint64_t> dsisr = value_of(with_source(RegisterSource::dsisr));
    std::vector<Access> candidates = dsisr ? named_by_dsisr(*dsisr) : allowed_by_flags();
    for (Access& candidate : candidates) {
      if (const Setting* size = given_.find("size"))
        candidate.size = size->count(1, kMaxAccessBytes);
      if (reported) candidate.address -= cpu_.rules[candidate.kind].address_offset;
      check_range(candidate.address, candidate.size);
    }
    return choose(candidates);
  }

 private:
  [[nodiscard]] std::string known_name(const std::string& typed) const {
    std::vector<std::string_view> known;
    known.reserve(cpu_.trap.registers.size());
    for (const FaultRegister& reg : cpu_.trap.registers) known.emplace_back(reg.name);
    known.insert(known.end(), {"address", "size", "class"});
    const auto found = std::ranges::find(known, lower_case(typed), lower_case);
    if (found == known.end()) {
      fail("{} has no fault register {}; {}", printable(setup_.machine_name), quote(typed),
           fmt::format("it takes {}; --machine names another", fmt::join(known, ", ")));
    }
    return std::string(*found);
  }

  [[nodiscard]] const FaultRegister* with_source(RegisterSource source) const {
    const auto found = std::ranges::find(cpu_.trap.registers, source, &FaultRegister::source);
    return found == cpu_.trap.registers.end() ? nullptr : &*found;
  }

  [[nodiscard]] std::optional<std::uint64_t> value_of(const FaultRegister* reg) const {
    const Setting* const given = reg != nullptr ? given_.find(reg->name) : nullptr;
    return given != nullptr ? std::optional(register_value(*given)) : std::nullopt;
  }

  std::vector<Access> named_by_dsisr(std::uint64_t bits) {
    if (given_.find("class") != nullptr) fail("DSISR tells the class; leave class= out");
    std::vector<Access> candidates;
    std::vector<std::string> names;
    for (auto [mnemonic, access] : trace_encoding().instructions_behind(bits)) {
      if (access.kind == AccessClass::integer && access.size > cpu_.word) continue;
      access.address = access_.address;
      access.pc = access_.pc;
      candidates.push_back(access);
      names.push_back(fmt::format("{}, of class {}", mnemonic, name_of(access.kind)));
    }
    if (candidates.empty()) {
      fail("DSISR {:#x} is not that of an alignment interrupt; {}", bits,
           trace_encoding().other_syndrome_advice);
    }
    remarks_.push_back(fmt::format("DSISR names {}.", fmt::join(names, ", or ")));
    return candidates;
  }

  /// The direction that the flags tell, if only one fits them. Also notes what they say of floats.
  std::optional<Direction> direction_by_flags() {
    std::optional<Direction> direction;
    for (const FaultRegister& reg : cpu_.trap.registers) {
      const std::optional<std::uint64_t> value = value_of(&reg);
      if (!value || reg.source != RegisterSource::flags) continue;
      if ((*value & reg.if_float) != 0) access_.kind = AccessClass::floating;
      flags_tell_floats_ = flags_tell_floats_ || (reg.if_float & reg.telling_bits) != 0;
      const auto fits = [&](Direction tried) {
        access_.direction = tried;
        return ((*value ^ fault_value(cpu_, reg, access_)) & reg.telling_bits) == 0;
      };
      const bool load = fits(Direction::load);
      const bool store = fits(Direction::store);
      if (!load && !store) {
        fail("{} {:#x} is not that of an alignment fault on {}{}", reg.name, *value,
             printable(setup_.machine_name),
             reg.meaning.empty() ? "" : " (" + printable(reg.meaning) + ")");
      }
      if (load != store) direction = load ? Direction::load : Direction::store;
    }
    return direction;
  }

  [[nodiscard]] bool is_ruled_out(AccessClass kind, std::optional<Direction> direction) const {
    if (kind == AccessClass::floating) return flags_tell_floats_;
    // Zeroing a line can trap at any address, so it would otherwise explain every null pointer.
    return kind == AccessClass::zero_line &&
           (direction == Direction::load || access_.address < kNullPageEnd);
  }

  /// The accesses that could have set these flags, the likeliest first.
  std::vector<Access> allowed_by_flags() {
    const std::optional<Direction> direction = direction_by_flags();
    if (!direction)
      remarks_.emplace_back("These registers do not tell a load from a store; a load is assumed.");

    using enum AccessClass;
    const Setting* const stated = given_.find("class");
    const std::optional<AccessClass> known = stated != nullptr ? stated->choice<AccessClass>()
                                             : access_.kind == floating ? std::optional(floating)
                                                                        : std::nullopt;
    std::vector<Access> candidates;
    for (const auto& [kind, size] : {std::pair{integer, cpu_.word},
                                     {cpu_.wide_class, 8},
                                     {floating, 8},
                                     {pair, 8},
                                     {multiple, 16},
                                     {atomic, 4},
                                     {string, 16},
                                     {zero_line, setup_.cache.line}}) {
      if (known ? kind != known : is_ruled_out(kind, direction)) continue;
      candidates.push_back(
          {kind == zero_line ? Direction::store : direction.value_or(Direction::load), kind, size,
           access_.address, access_.pc});
    }
    return candidates;
  }

  [[nodiscard]] Verdict judge(const Access& access) const {
    return AlignmentJudge(cpu_, Policy::native, regions_, true).judge(access);
  }

  /// Says why no rule of the machine explains the dump.
  void remark_on_no_trap(const Access& access) {
    remarks_.push_back(fmt::format(
        "The rules of {} do not raise the {} for that at this address: {}", setup_.machine_name,
        cpu_.trap.name,
        judge(access).misaligned
            ? "either its checks were switched on, or the dump is from another --machine."
            : "the address is aligned, so this is probably another kind of fault."));
  }

  /// Names what else could have raised the interrupt, beside the access that is shown.
  void remark_on_others(const Access& likeliest, std::span<const std::string_view> classes) {
    remarks_.push_back(fmt::format(
        "At this address {} traps on: {}. The first is shown; size= and class= choose another.",
        setup_.machine_name, fmt::join(classes, ", ")));
    const Verdict verdict = judge(likeliest);
    if (verdict.misaligned && !is_interrupt(verdict.action) &&
        cpu_.switchable.contains(Action::trap)) {
      remarks_.push_back(fmt::format(
          "It may also be a plain {} (class={}), if the core's checks were switched on.",
          name_of(likeliest.direction), name_of(likeliest.kind)));
      remarks_.push_back(setup_.rule_notes[likeliest.kind]);
    }
    if (!verdict.misaligned && classes.front() == name_of(AccessClass::zero_line)) {
      remarks_.emplace_back(
          "The address is aligned, so if the instruction zeroes no cache line, this is another "
          "kind of fault.");
    }
  }

  /// Picks the first candidate on which the machine raises its interrupt.
  Reconstruction choose(const std::vector<Access>& candidates) {
    std::optional<Reconstruction> chosen;
    std::vector<std::string_view> classes;
    for (const Access& candidate : candidates) {
      std::optional<Region> region;
      if (candidate.kind == AccessClass::zero_line && std::has_single_bit(candidate.size)) {
        region = {candidate.address, candidate.address, RegionKind::uncached};
        regions_.add(*region);
      }
      if (!is_interrupt(judge(candidate).action)) continue;
      if (!chosen) chosen = {{.access = candidate, .has_class = true}, "", region};
      if (std::ranges::count(classes, name_of(candidate.kind)) == 0)
        classes.push_back(name_of(candidate.kind));
    }
    if (!chosen) {
      chosen = {.record = {.access = candidates.front(), .has_class = true},
                .remarks = "",
                .needs_fault_policy = true};
      remark_on_no_trap(candidates.front());
    } else if (candidates.size() > 1) {
      remark_on_others(candidates.front(), classes);
    }
    if (access_.address < kNullPageEnd) {
      remarks_.push_back(
          fmt::format("{:#x} is close to 0, which suggests a null pointer.", access_.address));
    }
    check_zero_line(chosen->record.access);
    std::erase(remarks_, "");
    chosen->remarks = fmt::to_string(fmt::join(remarks_, " "));
    return *chosen;
  }

  const Setup& setup_;
  const CpuConfig& cpu_;
  Settings given_;
  RegionMap regions_;
  Access access_;
  bool flags_tell_floats_ = false;
  std::vector<std::string> remarks_;
};

}  // namespace

Reconstruction read_crash_dump(std::string dump, const Setup& setup) {
  return DumpReader(std::move(dump), setup).read();
}

}  // namespace bytelane
