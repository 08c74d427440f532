#pragma once

#include "bytelane/cpu/hart/block_cache.hpp"
#include "bytelane/cpu/hart/environment.hpp"
#include "bytelane/cpu/hart/program_memory.hpp"

namespace bytelane {

/// What all instruction sets share: the loop over decoded blocks, and the way to memory. Each
/// instruction takes one cycle, and then the time of its access.
///
/// It runs in slices of a few thousand instructions. A plain access moves its bytes through the
/// page table and leaves a record, and the load/store unit times the records when the slice ends.
class Hart {
 public:
  Hart(LoadStoreUnit& unit, Environment& world);
  Hart(const Hart&) = delete;
  Hart& operator=(const Hart&) = delete;
  virtual ~Hart() = default;

  // What instructions work on. Register 32 is an instruction set's own spare.
  std::array<std::uint32_t, 33> r{};
  std::uint32_t pc = 0;  ///< Up to date only between blocks, and for a jump.
  ProgramMemory memory;
  AccessBytes bytes{};
  Environment& environment;

  Ending run(const ProgramFacts& facts);

  /// Ends the run at the instruction that is being executed in full.
  Flow end(Ending::Kind kind, int exit_code = 0);
  Flow crash(std::string cause);
  /// Charges the trap that runs the current instruction on a core with no FPU.
  Flow emulate_float();

  /// An access of the current instruction through the load/store unit, from or into `bytes`.
  Flow access(Direction direction, std::uint32_t address, unsigned size, AccessClass kind);

  /// Whether an atomic store there would raise the alignment interrupt.
  bool atomic_interrupts(std::uint32_t address) {
    return counted_ &&
           memory.unit.would_interrupt({Direction::store, AccessClass::atomic, 4, address});
  }

  /// Instructions executed, up to the last that ran in full or the end of the last slice.
  [[nodiscard]] std::uint64_t instructions() const { return instructions_; }
  /// Those of the counted code, without an alignment handler's.
  [[nodiscard]] std::uint64_t own_instructions() const { return own_instructions_; }
  [[nodiscard]] std::uint64_t emulated_floats() const { return emulated_floats_; }
  /// Whether a trap went to the modelled handler although the program had set a vector.
  [[nodiscard]] bool passed_over_vector() const { return passed_over_; }
  /// Whether the run ended before the program's alignment handler had returned.
  [[nodiscard]] bool ended_in_alignment_handler() const { return ended_in_alignment_handler_; }

  // The handlers' ways out of an instruction.
  /// Has the tape's records timed, so that the unit's time is exact.
  void begin_in_full(const Op* op, Tape tape);
  void finish_in_full(const Op* op, Flow flow);
  /// An empty tape, to go on with after begin_in_full.
  Tape new_tape() { return {0, records_.data()}; }

  void branch(const Op* op, Tape tape) {
    if (op->target == nullptr || tape.cycles >= limit_) [[unlikely]]
      return leave_by_branch(op, tape);
    op->target->run(*this, op->target, tape);
  }
  void jump(const Op* op, Tape tape) {
    const Op* const target = blocks_.recent(pc);
    if (target == nullptr || tape.cycles >= limit_ || pc == op->pc) [[unlikely]]
      return leave_by_jump(op, tape);
    target->run(*this, target, tape);
  }

 protected:
  virtual void start(const ProgramFacts& facts) = 0;
  /// Nothing if no instruction can be fetched there.
  virtual std::optional<Decoded> decode(std::uint32_t address) = 0;
  /// Whether this branch or jump, taken to itself, changes nothing and so is taken for ever.
  [[nodiscard]] virtual bool spins(const Op& op) const = 0;

  /// The address of the program's alignment handler, if it has installed one.
  virtual std::optional<std::uint32_t> alignment_vector() = 0;
  virtual void enter_alignment_handler(const Access& access, std::uint32_t vector) = 0;
  /// A last chance for a store to a page that is not mapped.
  virtual void prepare_wild_store(std::uint32_t /*address*/) {}

  /// `cause` completes "The program crashed: ", in case the handler never returns.
  void enter_handler(std::string_view cause);
  void return_from_handler();
  [[nodiscard]] const ProgramFacts& facts() const { return facts_; }
  /// The cycles that passed before the current instruction.
  [[nodiscard]] CpuCycle cycles_before() const {
    return memory.unit.now() - CpuCycle{counted_ ? 1 : 0};
  }
  [[nodiscard]] const Op& current() const { return *current_; }

 private:
  /// The outermost trap whose handler has not returned.
  struct OpenTrap {
    std::string cause;
    std::uint32_t pc = 0;
    std::uint64_t instructions_before = 0;
    std::uint64_t depth = 0;  ///< Itself, and the traps taken inside it.
  };

  [[nodiscard]] std::uint64_t instructions_left() const;
  void judge_ending_in_handler();
  void run_slice();
  void heed_watchers();
  const Op* block_at(std::uint32_t address);
  [[gnu::noinline]] void leave_by_branch(const Op* op, Tape tape);
  [[gnu::noinline]] void leave_by_jump(const Op* op, Tape tape);
  TrapRoute trap_route();
  Flow access_uncounted(const Access& access);
  Flow finish_store(const Access& access, Address first);
  Flow map_or_crash(const Access& access);
  Flow finish_unusual(const Access& access, const AccessResult& result);

  ProgramFacts facts_;
  BlockCache blocks_;
  std::int64_t limit_ = 0;  ///< Blocks chain until the tape has so many cycles.
  bool stepping_ = false;   ///< Blocks have one instruction, and never chain.
  /// False outside the functions of --only, where code takes no time and its accesses are in no
  /// figure.
  bool counted_ = true;
  bool watched_ = false;
  Op before_entry_;
  const Op* current_ = &before_entry_;
  const Op* unlinked_ = nullptr;
  std::uint64_t instructions_ = 0;
  std::uint64_t own_instructions_ = 0;
  std::uint64_t emulated_floats_ = 0;
  std::optional<OpenTrap> trap_;
  std::optional<Address> trapped_pc_;
  std::uint64_t alignment_depth_ = 0;
  std::uint32_t last_trap_pc_ = 0;
  std::uint64_t returned_at_ = 0;  ///< The count of instructions at the last return from a handler.
  unsigned retries_ = 0;
  bool ended_in_alignment_handler_ = false;
  bool passed_over_ = false;
  std::optional<Ending> ending_;
  /// An instruction makes up to three records: one for its access, and two for its fetch.
  std::array<TimingRecord, 3 * kLongestSlice> records_;
};

/// The cause of a crash on an illegal instruction.
std::string illegal_instruction_words(std::uint32_t word, std::string_view how_to_build);

template <typename Machine>
std::unique_ptr<Hart> make_hart(LoadStoreUnit& unit, Environment& world) {
  return std::make_unique<Machine>(unit, world);
}

}  // namespace bytelane
