#pragma once

#include <cstring>
#include <type_traits>

#include "bytelane/cpu/program/hart.hpp"

namespace bytelane {

// Short names keep an instruction to one line.
using u32 = std::uint32_t;
using i32 = std::int32_t;
using u64 = std::uint64_t;
using i64 = std::int64_t;

/// How hard an access tries. It takes a shortcut; or first opens a closed one again; or goes
/// through the unit. Each but the last may give up.
enum class Effort : std::uint8_t { quick, reopening, full };

/// What the meaning of an instruction is written against. It is compiled for each effort.
template <typename Machine>
struct Step {
  Machine& hart;
  const Op& op;
  std::int64_t now;
  Effort effort;

  /// Reads a T, and converts it into `value`. `value` is untouched unless this gives Flow::next.
  template <typename T, typename Register>
  Flow load(std::uint32_t address, Register& value, AccessClass kind = AccessClass::integer) {
    const std::uint8_t* from = reach<Direction::load, sizeof(T)>(address, kind);
    if (from == nullptr) {
      const Flow flow = effort != Effort::full
                            ? Flow::retry
                            : hart.access(Direction::load, address, sizeof(T), kind);
      if (flow != Flow::next) return flow;
      from = hart.bytes.data();
    }
    T raw;
    std::memcpy(&raw, from, sizeof raw);
    value =
        static_cast<Register>(in_machine_order(raw));  // NOLINT(*-signed-char-misuse): lb extends
    return Flow::next;
  }

  template <typename T, typename Register>
  Flow store(std::uint32_t address, Register value, AccessClass kind = AccessClass::integer) {
    std::uint8_t* const to = reach<Direction::store, sizeof(T)>(address, kind);
    if (to == nullptr && effort != Effort::full) return Flow::retry;
    const T raw = in_machine_order(static_cast<T>(value));
    std::memcpy(to != nullptr ? to : hart.bytes.data(), &raw, sizeof raw);
    return to != nullptr ? Flow::next : hart.access(Direction::store, address, sizeof(T), kind);
  }

  /// One that does not hold stores nothing new, but may still raise the alignment interrupt.
  Flow store_if(bool holds, std::uint32_t address, std::uint32_t value) {
    if (!holds && !hart.atomic_interrupts(address)) return Flow::next;
    return store<u32>(address, holds ? value : hart.memory.read_value(address).value_or(0),
                      AccessClass::atomic);
  }

  Flow jump(std::uint32_t address) {
    hart.pc = address;
    return Flow::jump;
  }

 private:
  template <Direction Way, unsigned Size>
  std::uint8_t* reach(std::uint32_t address, AccessClass kind) {
    Shortcuts& shortcuts = hart.memory.shortcuts;
    if (effort == Effort::reopening && !shortcuts.reopen<Way, Size>(address)) return nullptr;
    if (effort != Effort::full) return shortcuts.hit<Way, Size>(address, now);
    return kind == AccessClass::atomic ? nullptr : hart.template open_shortcut<Way>(address, Size);
  }

  template <typename T>
  static T in_machine_order(T value) {
    return Machine::kByteOrder == ByteOrder::big ? byte_swapped(value) : value;
  }
};

constexpr Flow branch_if(bool taken) { return taken ? Flow::branch : Flow::next; }

/// A meaning returns a Flow, or nothing if it always goes on.
template <typename S, typename Meaning>
Flow flow_of(S& step) {
  if constexpr (std::is_void_v<std::invoke_result_t<Meaning, S&>>) {
    Meaning{}(step);
    return Flow::next;
  } else {
    return Meaning{}(step);
  }
}

/// The handler of an instruction that needs the unit, the environment or the exact time.
template <typename S, typename Meaning>
[[gnu::noinline, gnu::flatten]] void execute_in_full(Hart& hart, const Op* op, std::int64_t now) {
  hart.begin_in_full(op, now + 1);
  Flow flow = Flow::leave;
  {
    S step{{static_cast<std::remove_reference_t<decltype(S::hart)>&>(hart), *op, now + 1,
            Effort::full}};
    flow = flow_of<S, Meaning>(step);
  }
  hart.finish_in_full(op, flow);
}

template <typename S, typename Meaning, Effort Try = Effort::quick>
[[gnu::noinline, gnu::flatten, gnu::aligned(64)]] void execute(Hart& hart, const Op* op,
                                                               std::int64_t now) {
  S step{{static_cast<std::remove_reference_t<decltype(S::hart)>&>(hart), *op, now + 1, Try}};
  const Flow flow = flow_of<S, Meaning>(step);
  if constexpr (!std::is_void_v<std::invoke_result_t<Meaning, S&>>) {
    if (flow == Flow::retry) [[unlikely]] {
      if (Try == Effort::quick && hart.may_reopen_shortcuts())
        return execute<S, Meaning, Effort::reopening>(hart, op, now);
      return execute_in_full<S, Meaning>(hart, op, now);
    }
    if (flow == Flow::branch) return hart.branch(op, step.now);
    if (flow == Flow::jump) return hart.jump(op, step.now);
  }
  op[1].run(hart, op + 1, step.now);
}

}  // namespace bytelane
