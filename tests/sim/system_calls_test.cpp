#include <random>

#include "sim/workload/program/free_ranges.hpp"
#include "tests/support/compilers.hpp"

namespace bytelane::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class SystemCalls : public CompilingTest {
 protected:
  /// Each note of the JSON report in the file j, as a line of "kind: text".
  [[nodiscard]] std::string notes() const {
    const Json report(read("j"));
    std::string all;
    for (std::size_t i = 0; i < report.size("notes"); ++i) {
      const std::string note = "notes." + std::to_string(i);
      const std::string kind = report[note + ".kind"];
      if (kind.ends_with("-calls") || kind == "no-host-files")
        all += kind + ": " + report[note + ".text"] + '\n';
    }
    return all;
  }
  [[nodiscard]] Outcome run_program(const std::string& arguments = "") const {
    return shell("printf abcde | bytelane run a.out --json j -- " + arguments);
  }
};

TEST_F(SystemCalls, OfOrdinaryLibraryCodeActAsUnderQemuAndLeaveNoNote) {
  require(kPpc + "-O1 '" BYTELANE_SOURCE "/tests/programs/calls.c'");
  const Outcome expected = shell("printf abcde | qemu-ppc a.out");
  ASSERT_THAT(expected.out, HasSubstr("sched_yield"));
  EXPECT_EQ(run_program().out, expected.out);
  EXPECT_EQ(notes(), "");
}

TEST_F(SystemCalls, HaveRiscVsNumbersToo) {
  build(kRv32 + kBare + "-O1 ", R"c(
    static long call(long n, long a, long b, long c, long d) {
      register long a0 asm("a0") = a, a1 asm("a1") = b, a2 asm("a2") = c, a3 asm("a3") = d,
          a4 asm("a4") = -1, a5 asm("a5") = 0, a7 asm("a7") = n;
      asm volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a3), "r"(a4), "r"(a5), "r"(a7) : "memory");
      return a0;
    }
    long ignore[4] = {1}, old[5] = {9, 9, 9, 9, 9}, usage[18], piece[2];
    void _start() {
      piece[0] = call(222, 0, 8192, 3, 0x22), piece[1] = 8;  // mmap
      piece[1] = call(65, 0, (long)piece, 1, 0);             // readv
      piece[0] = call(216, piece[0], 4096, 65536, 1);        // mremap
      call(66, call(23, 1, 0, 0, 0), (long)piece, 1, 0);     // dup and writev
      call(134, 10, (long)ignore, 0, 8);                     // rt_sigaction
      call(129, call(172, 0, 0, 0, 0), 10, 0, 0);            // getpid and kill
      call(134, 10, 0, (long)old, 8);
      call(93, 10 * old[0] + old[4] + call(165, 0, (long)usage, 0, 0), 0, 0, 0);  // getrusage
    })c");
  const Outcome expected = shell("printf abcde | qemu-riscv32 a.out");
  EXPECT_EQ(expected.out, "abcde");
  EXPECT_EQ(run_program().out, expected.out);
  EXPECT_EQ(Json(read("j")).number("exit_code"), expected.status);
  EXPECT_EQ(notes(), "");
}

TEST_F(SystemCalls, ReallocOfALargeBlockCopiesNothing) {
  build(kPpc + "-O2 ", R"(#include <stdlib.h>
    int main() {
      char* p = 0;
      for (int i = 1; i <= 500; i++) ((volatile char*)(p = realloc(p, i * 4096)))[i * 4096 - 1] = 1;
    })");
  // qemu-ppc counts about 240,000. With copies there would be 463 million.
  EXPECT_LT(json("run a.out --max-instructions 1000000").number("instructions"), 300'000);
}

TEST_F(SystemCalls, TenThousandLargeBlocksFit) {
  build(kPpc + "-O2 ", R"(#include <stdlib.h>
    int main() { for (int i = 10000; i--;) { char* volatile p = malloc(140000); if (!p) return 1; } })");
  EXPECT_EQ(run_program().status, 0);
  EXPECT_EQ(notes(), "");
}

TEST_F(SystemCalls, NoneFailsInSilence) {
  build(kPpc, R"(#include <stdio.h>
    #include <sys/mman.h>
    #include <unistd.h>
    int main(int argc, char** argv) {
      int ends[2];
      for (int i = 0; i < 3; i++) pipe(ends);
      syscall(999);
      mmap(0, 3u << 30, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
      fopen(argv[1], "r");
      for (int i = 0; i < 1000; i++) { char name[9]; sprintf(name, "f\n%d", i); access(name, R_OK); }
    })");
  EXPECT_THAT(run_program("a.c").err, HasSubstr("no host files"));
  EXPECT_THAT(notes(), AllOf(testing::ContainsRegex("refused-calls: [^\n]*pipe2? .3 times."),
                             HasSubstr("number 999 (once)"), HasSubstr("mmap2 with ENOMEM (once)"),
                             HasSubstr("'a.c' (once), 'f\\n0' (once)"),
                             HasSubstr("and others (981 times).")));
  EXPECT_EQ(lines_of(notes()).size(), 3U);
}

TEST_F(SystemCalls, ABlockedSignalEndsTheProgramOnceItIsLetThrough) {
  build(kPpc, R"(#include <signal.h>
    #include <unistd.h>
    int main() {
      sigset_t all;
      sigfillset(&all);
      sigprocmask(SIG_BLOCK, &all, 0);
      raise(SIGTERM);
      write(1, "a", 1);
      sigprocmask(SIG_UNBLOCK, &all, 0);
      write(1, "b", 1);
    })");
  const Outcome outcome = run_program();
  EXPECT_EQ(outcome.out, "a");
  EXPECT_THAT(Json(read("j"))["error"], HasSubstr("signal 15"));
}

const std::string kSemihost = R"c(
  static long host(long operation, void* block) {
    register long a0 asm("a0") = operation;
    register void* a1 asm("a1") = block;
    asm volatile(".option push\n.balign 16\n.option norvc\nslli x0,x0,0x1f\nebreak\nsrai x0,x0,7\n"
                 ".option pop" : "+r"(a0) : "r"(a1) : "memory");
    return a0;
  }
  #define CALL(operation, ...) host(operation, (long[]){__VA_ARGS__})
)c";

// The values are those of Arm's specification, and qemu-system-riscv32 gives the same.
TEST_F(SystemCalls, SemihostingFollowsArmsSpecification) {
  build(kPicolibc, "#include <stdio.h>\n" + kSemihost + R"c(
    #define SHOW(value) printf("%ld ", (long)(value))
    #define FEATURES(mode) CALL(1, (long)":semihosting-features", mode, 21)
    int main() {
      long one = FEATURES(0), two = FEATURES(1), console = CALL(1, (long)":tt", 0, 3), heap[4] = {0};
      char bytes[8];
      SHOW(console > 0 && one > 0 && two > 0 && one != two);
      SHOW(CALL(0xA, one, 4)); SHOW(CALL(6, one, (long)bytes, 3)); SHOW(bytes[0]);
      SHOW(CALL(6, two, (long)bytes, 1)); SHOW(bytes[0]);
      SHOW(CALL(0xC, one)); SHOW(CALL(9, one));
      SHOW(FEATURES(4));
      SHOW(CALL(2, one)); SHOW(CALL(2, one)); SHOW(host(0x13, 0));
      SHOW(CALL(9, 77)); SHOW(CALL(5, 77, (long)bytes, 6));
      SHOW(CALL(1, (long)"missing", 0, 7)); SHOW(host(0x13, 0));
      CALL(0x16, (long)heap);
      SHOW(heap[0] < heap[1] && ++((char*)heap[1])[-1] && ++((char*)heap[2])[-1]);
    })c");
  EXPECT_EQ(run_program().out, "1 0 2 3 0 83 5 0 -1 0 -1 9 -1 6 -1 2 1 ");
  EXPECT_THAT(notes(), AllOf(HasSubstr("SYS_CLOSE with EBADF"), HasSubstr("'missing'")));
}

TEST_F(SystemCalls, OnlyPicolibcGetsACommandLineWithNoName) {
  build(kRv32 + kBare, kSemihost + R"(char line[80];
    void _start() { CALL(0x15, (long)line, 80); host(4, line); host(0x18, (void*)0x20026); })");
  EXPECT_EQ(run_program("x y").out, "program x y");
  build(kPicolibc, "#include <stdio.h>\nint main(int n, char** v) { printf(\"%d %s\", n, v[1]); }");
  EXPECT_EQ(run_program("x y").out, "3 x");
  EXPECT_EQ(notes(), "");
}

TEST(FreeRangesTest, AgreesWithABitmap) {
  constexpr unsigned kSize = 64;
  std::mt19937 random(1 + seed_offset());
  FreeRanges ranges;
  std::string bitmap(kSize + 1, '#');
  for (int step = 0; step < 3000; ++step) {
    const unsigned first = random() % kSize;
    const unsigned size = std::min<unsigned>(random() % 12, kSize - first);
    const bool frees = random() % 2 == 0;
    frees ? ranges.add(first, first + size) : ranges.remove(first, first + size);
    bitmap.replace(first, size, size, frees ? '.' : '#');

    const unsigned wanted = 1 + random() % 12;
    std::optional<Address> best;
    for (unsigned length = wanted; length <= kSize && !best; ++length) {
      const std::size_t found = ('#' + bitmap).find('#' + std::string(length, '.') + '#');
      if (found != std::string::npos) best = found;
    }
    ASSERT_EQ(ranges.best_fit(wanted), best) << bitmap << ' ' << wanted;
  }
}

}  // namespace
}  // namespace bytelane::test
