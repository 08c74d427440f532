#pragma once

#include "bytelane/cpu/hart/hart.hpp"

namespace bytelane::riscv {

/// RV32IMAC with Zicsr, in machine mode only. A write to x0 goes to register 32.
class Rv32Hart final : public Hart {
 public:
  static constexpr ByteOrder kByteOrder = ByteOrder::little;
  using Hart::Hart;

  std::optional<std::uint32_t> reservation;

  /// Nothing if there is no such register.
  [[nodiscard]] std::optional<std::uint32_t> read_csr(unsigned number);
  /// False if it is read-only.
  bool write_csr(unsigned number, std::uint32_t value);

  Flow illegal();
  Flow ecall();
  Flow ebreak();
  Flow mret();

 private:
  void start(const ProgramFacts& facts) override { r[2] = facts.stack; }
  std::optional<Decoded> decode(std::uint32_t address) override;
  [[nodiscard]] bool spins(const Op& op) const override;
  std::optional<std::uint32_t> alignment_vector() override;
  void enter_alignment_handler(const Access& access, std::uint32_t vector) override;

  [[nodiscard]] std::uint32_t vector() const;
  [[nodiscard]] bool has_own_vector() const;
  /// Takes an exception, or with no vector crashes with `words` as the cause.
  Flow raise(std::uint32_t cause, std::uint32_t value, std::string_view words);
  Flow take_trap(std::uint32_t cause, std::uint32_t value);

  std::array<std::uint32_t, 4096> csr_{};
};

}  // namespace bytelane::riscv
