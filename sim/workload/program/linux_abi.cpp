#include "sim/workload/program/linux_abi.hpp"

#include <array>

namespace bytelane {
namespace {

constexpr std::uint32_t kNo = ~0U;

struct NumberedCall {
  std::string_view name;
  std::uint32_t on_ppc;
  std::uint32_t on_rv32;
};

// The numbers are those of Linux's asm/unistd.h. RISC-V also has the generic calls with 32-bit
// times, and newlib's number for open, because programs for simulators use them.
// clang-format off
constexpr std::array<NumberedCall, 437> kNumberedCalls{{
  {"_newselect", 142, kNo}, {"_sysctl", 149, kNo}, {"accept", 330, 202}, {"accept4", 344, 242},
  {"access", 33, kNo}, {"acct", 51, 89}, {"add_key", 269, 217}, {"adjtimex", 124, 171},
  {"afs_syscall", 137, kNo}, {"alarm", 27, kNo}, {"bdflush", 134, kNo}, {"bind", 327, 200},
  {"bpf", 361, 280}, {"break", 17, kNo}, {"brk", 45, 214}, {"capget", 183, 90}, {"capset", 184, 91},
  {"chdir", 12, 49}, {"chmod", 15, kNo}, {"chown", 181, kNo}, {"chroot", 61, 51},
  {"clock_adjtime", 347, 266}, {"clock_adjtime64", 405, 405}, {"clock_getres", 247, 114},
  {"clock_getres_time64", 406, 406}, {"clock_gettime", 246, 113}, {"clock_gettime64", 403, 403},
  {"clock_nanosleep", 248, 115}, {"clock_nanosleep_time64", 407, 407}, {"clock_settime", 245, 112},
  {"clock_settime64", 404, 404}, {"clone", 120, 220}, {"clone3", 435, 435}, {"close", 6, 57},
  {"close_range", 436, 436}, {"connect", 328, 203}, {"copy_file_range", 379, 285},
  {"creat", 8, kNo}, {"create_module", 127, kNo}, {"delete_module", 129, 106}, {"dup", 41, 23},
  {"dup2", 63, kNo}, {"dup3", 316, 24}, {"epoll_create", 236, kNo}, {"epoll_create1", 315, 20},
  {"epoll_ctl", 237, 21}, {"epoll_pwait", 303, 22}, {"epoll_pwait2", 441, 441},
  {"epoll_wait", 238, kNo}, {"eventfd", 307, kNo}, {"eventfd2", 314, 19}, {"execve", 11, 221},
  {"execveat", 362, 281}, {"exit", 1, 93}, {"exit_group", 234, 94}, {"faccessat", 298, 48},
  {"faccessat2", 439, 439}, {"fadvise64", 233, kNo}, {"fadvise64_64", 254, 223},
  {"fallocate", 309, 47}, {"fanotify_init", 323, 262}, {"fanotify_mark", 324, 263},
  {"fchdir", 133, 50}, {"fchmod", 94, 52}, {"fchmodat", 297, 53}, {"fchown", 95, 55},
  {"fchownat", 289, 54}, {"fcntl", 55, kNo}, {"fcntl64", 204, 25}, {"fdatasync", 148, 83},
  {"fgetxattr", 214, 10}, {"finit_module", 353, 273}, {"flistxattr", 217, 13}, {"flock", 143, 32},
  {"fork", 2, kNo}, {"fremovexattr", 220, 16}, {"fsconfig", 431, 431}, {"fsetxattr", 211, 7},
  {"fsmount", 432, 432}, {"fsopen", 430, 430}, {"fspick", 433, 433}, {"fstat", 108, kNo},
  {"fstat64", 197, 80}, {"fstatat64", 291, 79}, {"fstatfs", 100, kNo}, {"fstatfs64", 253, 44},
  {"fsync", 118, 82}, {"ftime", 35, kNo}, {"ftruncate", 93, kNo}, {"ftruncate64", 194, 46},
  {"futex", 221, 98}, {"futex_time64", 422, 422}, {"futex_waitv", 449, 449},
  {"futimesat", 290, kNo}, {"get_kernel_syms", 130, kNo}, {"get_mempolicy", 260, 236},
  {"get_robust_list", 299, 100}, {"getcpu", 302, 168}, {"getcwd", 182, 17}, {"getdents", 141, kNo},
  {"getdents64", 202, 61}, {"getegid", 50, 177}, {"geteuid", 49, 175}, {"getgid", 47, 176},
  {"getgroups", 80, 158}, {"getitimer", 105, 102}, {"getpeername", 332, 205}, {"getpgid", 132, 155},
  {"getpgrp", 65, kNo}, {"getpid", 20, 172}, {"getpmsg", 187, kNo}, {"getppid", 64, 173},
  {"getpriority", 96, 141}, {"getrandom", 359, 278}, {"getresgid", 170, 150},
  {"getresuid", 165, 148}, {"getrlimit", 76, 163}, {"getrusage", 77, 165}, {"getsid", 147, 156},
  {"getsockname", 331, 204}, {"getsockopt", 340, 209}, {"gettid", 207, 178},
  {"gettimeofday", 78, 169}, {"getuid", 24, 174}, {"getxattr", 212, 8}, {"gtty", 32, kNo},
  {"idle", 112, kNo}, {"init_module", 128, 105}, {"inotify_add_watch", 276, 27},
  {"inotify_init", 275, kNo}, {"inotify_init1", 318, 26}, {"inotify_rm_watch", 277, 28},
  {"io_cancel", 231, 3}, {"io_destroy", 228, 1}, {"io_getevents", 229, 4},
  {"io_pgetevents", 388, 292}, {"io_pgetevents_time64", 416, 416}, {"io_setup", 227, 0},
  {"io_submit", 230, 2}, {"io_uring_enter", 426, 426}, {"io_uring_register", 427, 427},
  {"io_uring_setup", 425, 425}, {"ioctl", 54, 29}, {"ioperm", 101, kNo}, {"iopl", 110, kNo},
  {"ioprio_get", 274, 31}, {"ioprio_set", 273, 30}, {"ipc", 117, kNo}, {"kcmp", 354, 272},
  {"kexec_file_load", 382, 294}, {"kexec_load", 268, 104}, {"keyctl", 271, 219}, {"kill", 37, 129},
  {"landlock_add_rule", 445, 445}, {"landlock_create_ruleset", 444, 444},
  {"landlock_restrict_self", 446, 446}, {"lchown", 16, kNo}, {"lgetxattr", 213, 9},
  {"link", 9, kNo}, {"linkat", 294, 37}, {"listen", 329, 201}, {"listxattr", 215, 11},
  {"llistxattr", 216, 12}, {"llseek", 140, 62}, {"lock", 53, kNo}, {"lookup_dcookie", 235, 18},
  {"lremovexattr", 219, 15}, {"lseek", 19, kNo}, {"lsetxattr", 210, 6}, {"lstat", 107, kNo},
  {"lstat64", 196, kNo}, {"madvise", 205, 233}, {"mbind", 259, 235}, {"membarrier", 365, 283},
  {"memfd_create", 360, 279}, {"memfd_secret", kNo, 447}, {"migrate_pages", 258, 238},
  {"mincore", 206, 232}, {"mkdir", 39, kNo}, {"mkdirat", 287, 34}, {"mknod", 14, kNo},
  {"mknodat", 288, 33}, {"mlock", 150, 228}, {"mlock2", 378, 284}, {"mlockall", 152, 230},
  {"mmap", 90, kNo}, {"mmap2", 192, 222}, {"modify_ldt", 123, kNo}, {"mount", 21, 40},
  {"mount_setattr", 442, 442}, {"move_mount", 429, 429}, {"move_pages", 301, 239},
  {"mprotect", 125, 226}, {"mpx", 56, kNo}, {"mq_getsetattr", 267, 185}, {"mq_notify", 266, 184},
  {"mq_open", 262, 180}, {"mq_timedreceive", 265, 183}, {"mq_timedreceive_time64", 419, 419},
  {"mq_timedsend", 264, 182}, {"mq_timedsend_time64", 418, 418}, {"mq_unlink", 263, 181},
  {"mremap", 163, 216}, {"msgctl", 402, 187}, {"msgget", 399, 186}, {"msgrcv", 401, 188},
  {"msgsnd", 400, 189}, {"msync", 144, 227}, {"multiplexer", 201, kNo}, {"munlock", 151, 229},
  {"munlockall", 153, 231}, {"munmap", 91, 215}, {"name_to_handle_at", 345, 264},
  {"nanosleep", 162, 101}, {"nfsservctl", 168, 42}, {"nice", 34, kNo}, {"oldfstat", 28, kNo},
  {"oldlstat", 84, kNo}, {"oldolduname", 59, kNo}, {"oldstat", 18, kNo}, {"olduname", 109, kNo},
  {"open", 5, 1024}, {"open_by_handle_at", 346, 265}, {"open_tree", 428, 428}, {"openat", 286, 56},
  {"openat2", 437, 437}, {"pause", 29, kNo}, {"pciconfig_iobase", 200, kNo},
  {"pciconfig_read", 198, kNo}, {"pciconfig_write", 199, kNo}, {"perf_event_open", 319, 241},
  {"personality", 136, 92}, {"pidfd_getfd", 438, 438}, {"pidfd_open", 434, 434},
  {"pidfd_send_signal", 424, 424}, {"pipe", 42, kNo}, {"pipe2", 317, 59}, {"pivot_root", 203, 41},
  {"pkey_alloc", 384, 289}, {"pkey_free", 385, 290}, {"pkey_mprotect", 386, 288},
  {"poll", 167, kNo}, {"ppoll", 281, 73}, {"ppoll_time64", 414, 414}, {"prctl", 171, 167},
  {"pread64", 179, 67}, {"preadv", 320, 69}, {"preadv2", 380, 286}, {"prlimit64", 325, 261},
  {"process_madvise", 440, 440}, {"process_mrelease", 448, 448}, {"process_vm_readv", 351, 270},
  {"process_vm_writev", 352, 271}, {"prof", 44, kNo}, {"profil", 98, kNo}, {"pselect6", 280, 72},
  {"pselect6_time64", 413, 413}, {"ptrace", 26, 117}, {"putpmsg", 188, kNo}, {"pwrite64", 180, 68},
  {"pwritev", 321, 70}, {"pwritev2", 381, 287}, {"query_module", 166, kNo}, {"quotactl", 131, 60},
  {"quotactl_fd", 443, 443}, {"read", 3, 63}, {"readahead", 191, 213}, {"readdir", 89, kNo},
  {"readlink", 85, kNo}, {"readlinkat", 296, 78}, {"readv", 145, 65}, {"reboot", 88, 142},
  {"recv", 336, kNo}, {"recvfrom", 337, 207}, {"recvmmsg", 343, 243}, {"recvmmsg_time64", 417, 417},
  {"recvmsg", 342, 212}, {"remap_file_pages", 239, 234}, {"removexattr", 218, 14},
  {"rename", 38, kNo}, {"renameat", 293, 38}, {"renameat2", 357, 276}, {"request_key", 270, 218},
  {"restart_syscall", 0, 128}, {"riscv_flush_icache", kNo, 259}, {"riscv_hwprobe", kNo, 258},
  {"rmdir", 40, kNo}, {"rseq", 387, 293}, {"rt_sigaction", 173, 134}, {"rt_sigpending", 175, 136},
  {"rt_sigprocmask", 174, 135}, {"rt_sigqueueinfo", 177, 138}, {"rt_sigreturn", 172, 139},
  {"rt_sigsuspend", 178, 133}, {"rt_sigtimedwait", 176, 137}, {"rt_sigtimedwait_time64", 421, 421},
  {"rt_tgsigqueueinfo", 322, 240}, {"rtas", 255, kNo}, {"sched_get_priority_max", 159, 125},
  {"sched_get_priority_min", 160, 126}, {"sched_getaffinity", 223, 123},
  {"sched_getattr", 356, 275}, {"sched_getparam", 155, 121}, {"sched_getscheduler", 157, 120},
  {"sched_rr_get_interval", 161, 127}, {"sched_rr_get_interval_time64", 423, 423},
  {"sched_setaffinity", 222, 122}, {"sched_setattr", 355, 274}, {"sched_setparam", 154, 118},
  {"sched_setscheduler", 156, 119}, {"sched_yield", 158, 124}, {"seccomp", 358, 277},
  {"select", 82, kNo}, {"semctl", 394, 191}, {"semget", 393, 190}, {"semop", kNo, 193},
  {"semtimedop", kNo, 192}, {"semtimedop_time64", 420, 420}, {"send", 334, kNo},
  {"sendfile", 186, kNo}, {"sendfile64", 226, 71}, {"sendmmsg", 349, 269}, {"sendmsg", 341, 211},
  {"sendto", 335, 206}, {"set_mempolicy", 261, 237}, {"set_mempolicy_home_node", 450, 450},
  {"set_robust_list", 300, 99}, {"set_tid_address", 232, 96}, {"setdomainname", 121, 162},
  {"setfsgid", 139, 152}, {"setfsuid", 138, 151}, {"setgid", 46, 144}, {"setgroups", 81, 159},
  {"sethostname", 74, 161}, {"setitimer", 104, 103}, {"setns", 350, 268}, {"setpgid", 57, 154},
  {"setpriority", 97, 140}, {"setregid", 71, 143}, {"setresgid", 169, 149}, {"setresuid", 164, 147},
  {"setreuid", 70, 145}, {"setrlimit", 75, 164}, {"setsid", 66, 157}, {"setsockopt", 339, 208},
  {"settimeofday", 79, 170}, {"setuid", 23, 146}, {"setxattr", 209, 5}, {"sgetmask", 68, kNo},
  {"shmat", 397, 196}, {"shmctl", 396, 195}, {"shmdt", 398, 197}, {"shmget", 395, 194},
  {"shutdown", 338, 210}, {"sigaction", 67, kNo}, {"sigaltstack", 185, 132}, {"signal", 48, kNo},
  {"signalfd", 305, kNo}, {"signalfd4", 313, 74}, {"sigpending", 73, kNo},
  {"sigprocmask", 126, kNo}, {"sigreturn", 119, kNo}, {"sigsuspend", 72, kNo}, {"socket", 326, 198},
  {"socketcall", 102, kNo}, {"socketpair", 333, 199}, {"splice", 283, 76}, {"spu_create", 279, kNo},
  {"spu_run", 278, kNo}, {"ssetmask", 69, kNo}, {"stat", 106, kNo}, {"stat64", 195, kNo},
  {"statfs", 99, kNo}, {"statfs64", 252, 43}, {"statx", 383, 291}, {"stime", 25, kNo},
  {"stty", 31, kNo}, {"subpage_prot", 310, kNo}, {"swapcontext", 249, kNo}, {"swapoff", 115, 225},
  {"swapon", 87, 224}, {"switch_endian", 363, kNo}, {"symlink", 83, kNo}, {"symlinkat", 295, 36},
  {"sync", 36, 81}, {"sync_file_range", kNo, 84}, {"sync_file_range2", 308, kNo},
  {"syncfs", 348, 267}, {"sys_debug_setcontext", 256, kNo}, {"sysfs", 135, kNo},
  {"sysinfo", 116, 179}, {"syslog", 103, 116}, {"tee", 284, 77}, {"tgkill", 250, 131},
  {"time", 13, kNo}, {"timer_create", 240, 107}, {"timer_delete", 244, 111},
  {"timer_getoverrun", 243, 109}, {"timer_gettime", 242, 108}, {"timer_gettime64", 408, 408},
  {"timer_settime", 241, 110}, {"timer_settime64", 409, 409}, {"timerfd_create", 306, 85},
  {"timerfd_gettime", 312, 87}, {"timerfd_gettime64", 410, 410}, {"timerfd_settime", 311, 86},
  {"timerfd_settime64", 411, 411}, {"times", 43, 153}, {"tkill", 208, 130}, {"truncate", 92, kNo},
  {"truncate64", 193, 45}, {"tuxcall", 225, kNo}, {"ugetrlimit", 190, kNo}, {"ulimit", 58, kNo},
  {"umask", 60, 166}, {"umount", 22, kNo}, {"umount2", 52, 39}, {"uname", 122, 160},
  {"unlink", 10, kNo}, {"unlinkat", 292, 35}, {"unshare", 282, 97}, {"uselib", 86, kNo},
  {"userfaultfd", 364, 282}, {"ustat", 62, kNo}, {"utime", 30, kNo}, {"utimensat", 304, 88},
  {"utimensat_time64", 412, 412}, {"utimes", 251, kNo}, {"vfork", 189, kNo}, {"vhangup", 111, 58},
  {"vm86", 113, kNo}, {"vmsplice", 285, 75}, {"wait4", 114, 260}, {"waitid", 272, 95},
  {"waitpid", 7, kNo}, {"write", 4, 64}, {"writev", 146, 66},
}};
// clang-format on

LinuxAbi abi_from(std::uint32_t NumberedCall::*column, unsigned sigaction_bytes) {
  LinuxAbi abi{{}, sigaction_bytes};
  for (const NumberedCall& call : kNumberedCalls) {
    if (call.*column != kNo) abi.call_names.emplace(call.*column, call.name);
  }
  return abi;
}

}  // namespace

LinuxAbi linux_abi(Isa isa) {
  switch (isa) {
    case Isa::ppc:
      return abi_from(&NumberedCall::on_ppc, 20);
    case Isa::rv32:
      return abi_from(&NumberedCall::on_rv32, 16);
    default:
      return {};
  }
}

}  // namespace bytelane
