#include "CSeccomp.h"

#include <errno.h>
#include <seccomp.h>
#include <stddef.h>

static const char *const allowed[] = {
    // Descriptors.
    "accept", "accept4", "close", "eventfd2", "fcntl", "fstat", "getpeername", "getsockname", "getsockopt", "pipe2",
    "poll", "ppoll", "read", "readv", "recvfrom", "recvmsg", "sendmsg", "sendto", "setsockopt", "shutdown", "write",
    "writev",
    // Memory and threads.
    "brk", "clone", "exit", "exit_group", "futex", "getpid", "gettid", "madvise", "mmap", "mprotect", "mremap",
    "munmap", "rseq", "sched_getaffinity", "sched_yield", "set_robust_list",
    // Signals, time and chance.
    "clock_gettime", "clock_nanosleep", "getrandom", "gettimeofday", "pause", "restart_syscall", "rt_sigaction",
    "rt_sigprocmask", "rt_sigreturn", "sigaltstack",
};

int tactus_confine_to_descriptors(void) {
    // ENOSYS, because the C library then falls back from clone3 to clone.
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ERRNO(ENOSYS));
    if (filter == NULL) return ENOMEM;
    int result = 0;
    for (size_t index = 0; result == 0 && index < sizeof allowed / sizeof *allowed; index++) {
        int number = seccomp_syscall_resolve_name(allowed[index]);
        // One that this architecture lacks has a negative number.
        if (number >= 0) result = seccomp_rule_add(filter, SCMP_ACT_ALLOW, number, 0);
    }
    if (result == 0) result = seccomp_load(filter);
    seccomp_release(filter);
    return -result;
}
