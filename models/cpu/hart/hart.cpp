#include "bytelane/cpu/hart/hart.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "bytelane/cpu/hart/fetch_planner.hpp"

namespace bytelane {
namespace {

constexpr std::int64_t kLongestBlock = 64;
/// A handler that runs for so many instructions is taken never to return. If the run is cut short
/// inside one, fewer are enough.
constexpr std::uint64_t kLongestHandler = 10'000'000;
constexpr std::uint64_t kLongestUnfinishedHandler = 50'000;
/// An instruction that traps so often in a row is taken to trap for ever.
constexpr unsigned kMostRetries = 100;

void fall_through(Hart& hart, const Op* op, Tape tape) { hart.branch(op, tape); }

}  // namespace

Hart::Hart(LoadStoreUnit& unit, Environment& world) : memory(unit), environment(world) {
  unit.route_traps([this] { return trap_route(); });
}

Ending Hart::run(const ProgramFacts& facts) {
  facts_ = facts;
  pc = before_entry_.pc = facts.entry;
  if (facts.tohost) memory.space.trap_stores(*facts.tohost);
  start(facts);
  while (!ending_) {
    if (instructions_left() == 0) {
      ending_ = {.kind = Ending::Kind::instruction_limit, .pc = pc};
    } else if (!environment.go_on()) {
      ending_ = {.kind = Ending::Kind::interrupt, .pc = pc};
    } else {
      try {
        run_slice();
      } catch (const BusError& error) {
        crash(error.what());
      }
    }
  }
  ended_in_alignment_handler_ = trapped_pc_.has_value();
  if (trap_) judge_ending_in_handler();
  while (trap_) return_from_handler();
  return *ending_;
}

std::uint64_t Hart::instructions_left() const {
  const std::uint64_t limit =
      trap_ ? std::min(facts_.max_instructions, trap_->instructions_before + kLongestHandler)
            : facts_.max_instructions;
  return limit - instructions_;
}

/// Firmware parks itself in a handler when it cannot go on, so that is no orderly end.
void Hart::judge_ending_in_handler() {
  using Kind = Ending::Kind;
  using How = Ending::InHandler::How;
  const Ending ended = *ending_;
  const std::uint64_t instructions = instructions_ - trap_->instructions_before;
  How how = How::ran_on;
  switch (ended.kind) {
    case Kind::exit:
      // riscv-tests report their own verdict, from the handler of an ecall.
      if (facts_.tohost && !trapped_pc_) return;
      how = How::exited;
      break;
    case Kind::wfi:
      how = How::halted;
      break;
    case Kind::spin:
      how = retries_ >= kMostRetries ? How::retraps : How::loops;
      break;
    case Kind::crash:
      if (!trapped_pc_) return;
      how = How::crashed;
      break;
    case Kind::instruction_limit:
    case Kind::interrupt:
      if (instructions < kLongestUnfinishedHandler) return;
      break;
    case Kind::alignment_fault:
      return;
  }
  ending_ = {.kind = trapped_pc_ ? Kind::alignment_fault : Kind::crash,
             .pc = static_cast<std::uint32_t>(trapped_pc_.value_or(trap_->pc)),
             .cause = how == How::crashed ? ended.cause : trap_->cause,
             .in_handler = {{how, ended.pc, instructions}}};
}

void Hart::run_slice() {
  heed_watchers();
  const auto steps = static_cast<std::int64_t>(
      std::min<std::uint64_t>(instructions_left(), memory.unit.steps_before_deadline()));
  const bool must_step = steps <= kLongestBlock;
  if (std::exchange(memory.code_is_stale, false) || must_step != stepping_) {
    before_entry_ = *current_;
    current_ = &before_entry_;
    unlinked_ = nullptr;
    stepping_ = must_step;
    blocks_.clear();
    memory.space.forget_code();
  }

  const Op* const first = block_at(pc);
  if (first == nullptr) {
    crash(fmt::format("it went to {:#x}, where there is no code", pc));
    return;
  }
  if (const Op* const from = std::exchange(unlinked_, nullptr)) from->target = first;
  // No chain may lead into or out of the code that is counted.
  if (facts_.only.ranges.empty()) blocks_.remember(first);
  counted_ = trapped_pc_ || facts_.only.contains(pc);

  limit_ = stepping_ ? 0 : steps - kLongestBlock;
  first->run(*this, first, new_tape());
}

/// While somebody watches, every access must take the full path.
void Hart::heed_watchers() {
  if (memory.unit.is_watched() == watched_) return;
  watched_ = !watched_;
  memory.pages.close_all();
}

const Op* Hart::block_at(std::uint32_t address) {
  if (const Op* const known = blocks_.recent(address)) return known;
  std::vector<Op>& block = blocks_.at(address);
  if (!block.empty()) return block.data();

  environment.reach(address);
  FetchPlanner fetches(memory.unit, block);
  const bool counted = facts_.only.contains(address);
  for (std::int64_t left = stepping_ ? 1 : kLongestBlock;
       left > 0 && facts_.only.contains(address) == counted; --left) {
    const std::optional<Decoded> decoded = decode(address);
    if (!decoded) break;
    if (memory.unit.config().fetch_from_bus) fetches.plan(*decoded);
    block.push_back(decoded->op);
    address += decoded->size;
    if (decoded->ends_block) break;
  }
  if (block.empty()) return nullptr;
  block.push_back({.run = fall_through, .pc = address, .imm = address});
  return block.data();
}

void Hart::begin_in_full(const Op* op, Tape tape) {
  current_ = op;
  limit_ -= tape.cycles;
  instructions_ += tape.cycles;
  if (!counted_) return;  // Such code takes no time, so its records are dropped.
  if (!trapped_pc_) own_instructions_ += tape.cycles;
  memory.unit.time({records_.data(), tape.next}, static_cast<unsigned>(tape.cycles));
}

void Hart::finish_in_full(const Op* op, Flow flow) {
  if (flow != Flow::next) return;
  heed_watchers();
  // The instruction may have taken long, and have brought a deadline near.
  const std::int64_t spare_steps = memory.unit.steps_before_deadline() - kLongestBlock;
  limit_ = std::min(limit_, spare_steps);
  if (!memory.code_is_stale && !ending_ && spare_steps >= 0) [[likely]]
    return op[1].run(*this, op + 1, new_tape());
  pc = op[1].pc;
}

void Hart::leave_by_branch(const Op* op, Tape tape) {
  const bool is_instruction = op->run != fall_through;
  begin_in_full(is_instruction ? op : op - 1, tape);
  pc = op->imm;
  if (is_instruction && op->imm == op->pc && spins(*op)) {
    end(Ending::Kind::spin);
  } else if (facts_.only.contains(current_->pc) == facts_.only.contains(pc)) {
    unlinked_ = op;
  }
}

void Hart::leave_by_jump(const Op* op, Tape tape) {
  begin_in_full(op, tape);
  if (pc == op->pc && spins(*op)) end(Ending::Kind::spin);
}

Flow Hart::end(Ending::Kind kind, int exit_code) {
  if (!ending_) ending_ = {kind, exit_code, current_->pc};
  return Flow::leave;
}

Flow Hart::crash(std::string cause) {
  if (!ending_) ending_ = {Ending::Kind::crash, 0, current_->pc, std::move(cause)};
  return Flow::leave;
}

std::string illegal_instruction_words(std::uint32_t word, std::string_view how_to_build) {
  const bool is_blank = word == 0 || word == ~0U;
  return fmt::format("an illegal instruction, {:#x}; {}", word,
                     is_blank ? "that is blank memory, not code" : how_to_build);
}

Flow Hart::emulate_float() {
  const CpuCycle cycles = memory.unit.config().handler.float_cycles;
  if (cycles == CpuCycle{}) {
    return crash(
        "a floating-point instruction on a core with no FPU; build with -msoft-float, or set "
        "handler.float_cycles to emulate it");
  }
  if (counted_) {
    ++emulated_floats_;
    memory.unit.idle(cycles);
  }
  return Flow::next;
}

Flow Hart::access(Direction direction, std::uint32_t address, unsigned size, AccessClass kind) {
  const Access access{direction, kind, size, address, current_->pc, current_->word};
  const Address first = access.first_byte();
  if (!memory.space.allows(first, size, direction) && map_or_crash(access) == Flow::leave)
    return Flow::leave;

  // A bus error must come before any effect, and the pages must get their frames in every engine
  // alike.
  for (const Address byte : {first, first + size - 1}) memory.unit.physical(byte, direction);
  memory.open_page(first, direction);  // For the accesses that follow.
  if (!counted_) return access_uncounted(access);

  const AccessResult result = memory.unit.execute_in_full(access, bytes);
  const bool is_trapped =
      memory.space.traps_stores(first) || memory.space.traps_stores(first + size - 1);
  if (result.verdict.action != Action::aligned && finish_unusual(access, result) == Flow::leave)
    return Flow::leave;
  return is_trapped && direction == Direction::store ? finish_store(access, first) : Flow::next;
}

Flow Hart::access_uncounted(const Access& access) {
  const Address first = access.first_byte();
  const std::span<std::uint8_t> moved = std::span(bytes).first(access.size);
  if (access.direction == Direction::load) {
    memory.unit.peek(first, moved);
    return Flow::next;
  }
  if (access.kind == AccessClass::zero_line) std::ranges::fill(moved, 0);
  memory.unit.poke(first, moved);
  return finish_store(access, first);
}

Flow Hart::map_or_crash(const Access& access) {
  if (access.direction == Direction::store)
    prepare_wild_store(static_cast<std::uint32_t>(access.address));
  if (memory.space.allows(access.address, access.size, access.direction)) return Flow::next;
  const bool readable = memory.space.allows(access.address, access.size, Direction::load);
  return crash(fmt::format("a wild pointer or a full stack: a {} at {:#x}, where the memory is {}",
                           name_of(access.direction), access.address,
                           readable ? "read-only" : "not mapped"));
}

Flow Hart::finish_unusual(const Access& access, const AccessResult& result) {
  environment.note(access, result);
  if (result.verdict.action == Action::fault) return end(Ending::Kind::alignment_fault);
  if (!result.verdict.by_program) return Flow::next;
  trapped_pc_ = access.pc;
  enter_handler("a misaligned access");
  alignment_depth_ = trap_->depth;
  enter_alignment_handler(access, alignment_vector().value_or(0));
  return Flow::leave;
}

Flow Hart::finish_store(const Access& access, Address first) {
  memory.note_store(first, access.size);
  if (first != facts_.tohost || (bytes.front() & 1) == 0) return Flow::next;
  return end(Ending::Kind::exit, static_cast<int>(memory.read_value(first).value_or(0) >> 1));
}

TrapRoute Hart::trap_route() {
  const HandlerChoice choice = memory.unit.config().handler.choice;
  if (trapped_pc_) return TrapRoute::nowhere;  // The handler would trap again and again.
  if (choice == HandlerChoice::model) return TrapRoute::model;
  const std::optional<std::uint32_t> vector = alignment_vector();
  if (choice == HandlerChoice::program) return vector ? TrapRoute::program : TrapRoute::nowhere;
  if (!vector) return TrapRoute::model;
  // The `trap` policy asks what a fix-up would cost, so it passes over a handler that has none.
  const bool only_stops = vector == facts_.library_vector || !facts_.may_return_from_traps;
  if (memory.unit.policy() != Policy::trap || !only_stops) return TrapRoute::program;
  passed_over_ = true;
  return TrapRoute::model;
}

void Hart::enter_handler(std::string_view cause) {
  if (!trap_) trap_ = {std::string(cause), current_->pc, instructions_};
  ++trap_->depth;
  // A handler that returns to the instruction without mending anything only gets it again.
  const bool is_retry = current_->pc == last_trap_pc_ && instructions_ == returned_at_ + 1;
  retries_ = is_retry ? retries_ + 1 : 0;
  last_trap_pc_ = current_->pc;
  if (retries_ >= kMostRetries) end(Ending::Kind::spin);
}

void Hart::return_from_handler() {
  if (!trap_) return;
  if (trapped_pc_ && trap_->depth == alignment_depth_)
    environment.note_handled(*std::exchange(trapped_pc_, {}), memory.unit.leave_handler());
  returned_at_ = instructions_;
  if (--trap_->depth == 0) trap_.reset();
}

}  // namespace bytelane
