#pragma once

#include "tests/support/program.hpp"

namespace bytelane::test {

inline const std::string kPpc = "powerpc-linux-gnu-gcc -g -static ";
inline const std::string kRv32 = "riscv64-unknown-elf-gcc -g -march=rv32imac -mabi=ilp32 ";
inline const std::string kPicolibc =
    kRv32 + "--specs=picolibc.specs --oslib=semihost --crt0=semihost ";
inline const std::string kBare = "-nostdlib -Wl,--no-relax ";

/// A test that builds the programs which it runs.
class CompilingTest : public ProgramTest {
 protected:
  /// Compiles `source`, and leaves the program as a.out.
  void build(const std::string& compiler, const std::string& source,
             const std::string& name = "a.c") const {
    write(name, source);
    require(compiler + name + " -lgcc");
  }
  /// Builds targets of the examples' Makefile in the test's folder.
  void make(const std::string& targets) const {
    require("for t in " + targets +
            "; do make -s -C '" BYTELANE_SOURCE
            "/scenarios/programs' OUT=$PWD $PWD/$t || exit; done");
  }
  void require(const std::string& command) const {
    const Outcome outcome = shell(command);
    if (outcome.status != 0) throw std::runtime_error(command + ": " + outcome.err);
  }
};

}  // namespace bytelane::test
