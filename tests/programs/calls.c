// Ordinary C library calls, whose output is the same on any Linux.

#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/times.h>
#include <sys/uio.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#define SHOW(value) printf("%s = %ld\n", #value, (long)(value))
#define PAGE 4096

static int by_value(const void* a, const void* b) { return *(const int*)a - *(const int*)b; }

static void streams(void) {
  char first[3] = "", rest[9] = "";
  struct iovec pieces[] = {{first, 2}, {rest, 8}};
  SHOW(readv(0, pieces, 2));
  printf("%s|%s\n", first, rest);
  struct stat status;
  SHOW(fstat(0, &status) == 0 && S_ISFIFO(status.st_mode));
  SHOW(isatty(0));
  SHOW(lseek(0, 0, SEEK_CUR) == -1 && errno == ESPIPE);
  SHOW(fcntl(0, F_GETFL) & O_ACCMODE);
  FILE* copy = fdopen(dup(1), "w");
  fflush(stdout);
  fputs("through a copy\n", copy);
  SHOW(fclose(copy));
  perror("to standard error");
}

static void maps(void) {
  char* map = mmap(0, 3 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  strcpy(map + PAGE - 2, "kept");
  map[2 * PAGE] = 7;
  char* moved = mremap(map, 2 * PAGE, 9 * PAGE, MREMAP_MAYMOVE);
  SHOW(moved != map);
  SHOW(strcmp(moved + PAGE - 2, "kept"));
  SHOW(moved[2 * PAGE] + moved[9 * PAGE - 1]);
  SHOW(map[2 * PAGE]);
  SHOW(mremap(moved, 9 * PAGE, PAGE, 0) == moved);
  SHOW(madvise(moved, PAGE, MADV_DONTNEED) + moved[PAGE - 2]);

  static int numbers[1000];
  for (int i = 0; i < 1000; i++) numbers[i] = i * 7 % 1000;
  qsort(numbers, 1000, sizeof *numbers, by_value);
  SHOW(numbers[123]);
}

static void clocks(void) {
  struct tms used;
  const clock_t before = times(&used);
  struct timespec nap = {0, 300000000};
  SHOW(nanosleep(&nap, 0) + syscall(SYS_nanosleep, &nap, 0));
  SHOW(times(&used) - before >= 59);
  SHOW(used.tms_utime < 50);
  struct rusage usage;
  SHOW(getrusage(RUSAGE_SELF, &usage) + usage.ru_utime.tv_sec);
  SHOW(clock() < CLOCKS_PER_SEC / 2);
  SHOW(clock_getres(CLOCK_MONOTONIC, &nap) + nap.tv_sec);
}

static void signals(void) {
  sigset_t set, old;
  sigemptyset(&set);
  sigaddset(&set, SIGUSR1);
  sigaddset(&set, 40);
  sigprocmask(SIG_SETMASK, &set, 0);
  memset(&old, 0xFF, sizeof old);
  sigprocmask(SIG_BLOCK, 0, &old);
  SHOW(sigismember(&old, SIGUSR1) + 2 * sigismember(&old, 40) + 4 * sigismember(&old, SIGUSR2));
  SHOW(raise(SIGUSR1));
  sigpending(&old);
  SHOW(sigismember(&old, SIGUSR1));
  SHOW(signal(SIGUSR1, SIG_IGN) == SIG_DFL);
  SHOW(sigprocmask(SIG_UNBLOCK, &set, 0) + raise(SIGUSR1) + kill(getpid(), SIGCHLD));
  SHOW(signal(SIGUSR1, SIG_DFL) == SIG_IGN);
}

int main(void) {
  streams();
  maps();
  clocks();
  signals();
  struct utsname name;
  SHOW(uname(&name) + strcmp(name.sysname, "Linux"));
  SHOW(sched_yield() + (getuid() == geteuid()) + (sysconf(_SC_PHYS_PAGES) > 0));
}
