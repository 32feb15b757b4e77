#define _GNU_SOURCE
#include "CWorkerSandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/sockios.h>
#include <sched.h>
#include <seccomp.h>
#include <stddef.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

static const char *const denied_calls[] = {
    // New programs and processes.
    "execve", "execveat", "fork", "vfork",
    // Other processes.
    "ptrace", "process_vm_readv", "process_vm_writev", "process_madvise", "pidfd_open", "pidfd_getfd",
    "pidfd_send_signal", "tkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo",
    // Servers. io_uring creates sockets without calling `socket`.
    "listen", "io_uring_setup",
    // Changes to files that Landlock does not control, or not on every kernel.
    "chmod", "fchmod", "fchmodat", "fchmodat2", "chown", "fchown", "lchown", "fchownat", "truncate", "setxattr",
    "lsetxattr", "fsetxattr",
    // Kernel interfaces that no decoder needs.
    "unshare", "setns", "mount", "bpf", "perf_event_open", "userfaultfd", "keyctl", "add_key", "request_key",
};

#define DENY(call, ...) \
    result = result ?: seccomp_rule_add(filter, SCMP_ACT_ERRNO(EACCES), SCMP_SYS(call), __VA_ARGS__)
// The kernel ignores the upper half of an `int` argument, so a test for equality must ignore it too.
#define INT_EQUALS(index, value) SCMP_CMP(index, SCMP_CMP_MASKED_EQ, 0xffffffff, value)

int tactus_load_seccomp_filter(bool allows_network) {
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    if (filter == NULL) return ENOMEM;

    // A filter cannot read the flags of `clone3`. ENOSYS makes the C library fall back to `clone`.
    int result = seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(clone3), 0);
    DENY(clone, 1, SCMP_A0(SCMP_CMP_MASKED_EQ, CLONE_THREAD, 0));
    for (size_t index = 0; result == 0 && index < sizeof denied_calls / sizeof *denied_calls; index++) {
        int number = seccomp_syscall_resolve_name(denied_calls[index]);
        // A negative number is a call that this architecture, or this release of libseccomp, does not have.
        if (number >= 0) result = seccomp_rule_add(filter, SCMP_ACT_ERRNO(EACCES), number, 0);
    }

    DENY(kill, 1, SCMP_A0(SCMP_CMP_NE, getpid()));
    DENY(tgkill, 1, SCMP_A0(SCMP_CMP_NE, getpid()));
    DENY(prlimit64, 1, SCMP_A0(SCMP_CMP_NE, 0));
    // The owner of a descriptor is sent SIGIO.
    DENY(fcntl, 1, INT_EQUALS(1, F_SETOWN));
    DENY(fcntl, 1, INT_EQUALS(1, F_SETOWN_EX));
    DENY(ioctl, 1, INT_EQUALS(1, FIOSETOWN));
    DENY(ioctl, 1, INT_EQUALS(1, SIOCSPGRP));
    // Standard error may be a terminal, into which this would type.
    DENY(ioctl, 1, INT_EQUALS(1, TIOCSTI));

    if (allows_network) {
        DENY(socket, 1, SCMP_A0(SCMP_CMP_GT, AF_INET6));
        for (int family = 0; family < AF_INET6; family++) {
            if (family != AF_INET) DENY(socket, 1, SCMP_A0(SCMP_CMP_EQ, family));
        }
        // libcurl's resolver needs a stream pair. A datagram pair could be connected to a path, and has this bit set.
        DENY(socketpair, 1, SCMP_A1(SCMP_CMP_MASKED_EQ, SOCK_DGRAM, SOCK_DGRAM));
    } else {
        DENY(socket, 0);
        DENY(socketpair, 0);
    }

    result = result ?: seccomp_load(filter);
    seccomp_release(filter);
    return -result;
}
