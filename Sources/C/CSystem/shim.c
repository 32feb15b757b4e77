#define _GNU_SOURCE
#include "CSystem.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/timex.h>
#include <unistd.h>

int tactus_accept(int listener) { return accept4(listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK); }
int tactus_pipe(int ends[2]) { return pipe2(ends, O_CLOEXEC); }
int tactus_ioctl(int descriptor, unsigned long request, void *argument) { return ioctl(descriptor, request, argument); }
int tactus_ioctl_value(int descriptor, unsigned long request, long argument) { return ioctl(descriptor, request, argument); }
int tactus_spawn_close_from(posix_spawn_file_actions_t *actions, int first) {
    return posix_spawn_file_actions_addclosefrom_np(actions, first);
}
int tactus_disable_dumping(void) { return prctl(PR_SET_DUMPABLE, 0, 0, 0, 0); }
int tactus_forbid_new_privileges(void) { return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); }
int tactus_die_with_parent(void) { return prctl(PR_SET_PDEATHSIG, SIGKILL); }
bool tactus_is_sanitized(void) { return __has_feature(address_sanitizer) || __has_feature(thread_sanitizer); }
void tactus_name_thread(const char *name) { prctl(PR_SET_NAME, name); }
char **tactus_environment(void) { return environ; }
bool tactus_is_main_thread(void) { return gettid() == getpid(); }

typedef union {
    struct cmsghdr header;
    char space[CMSG_SPACE(sizeof(int))];
} Rights;

long tactus_send_with(int socket, const void *bytes, size_t count, int descriptor) {
    Rights rights = {.header = {.cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS}};
    memcpy(CMSG_DATA(&rights.header), &descriptor, sizeof descriptor);
    struct iovec data = {(void *)bytes, count};
    struct msghdr message = {
        .msg_iov = &data, .msg_iovlen = 1, .msg_control = &rights, .msg_controllen = descriptor < 0 ? 0 : sizeof rights};
    return sendmsg(socket, &message, MSG_NOSIGNAL);
}

long tactus_receive_with(int socket, void *bytes, size_t count, int *descriptor) {
    Rights rights = {0};
    struct iovec data = {bytes, count};
    struct msghdr message = {.msg_iov = &data, .msg_iovlen = 1, .msg_control = &rights, .msg_controllen = sizeof rights};
    long received = recvmsg(socket, &message, MSG_CMSG_CLOEXEC);
    *descriptor = -1;
    if (received > 0 && rights.header.cmsg_type == SCM_RIGHTS) {
        memcpy(descriptor, CMSG_DATA(&rights.header), sizeof *descriptor);
    }
    return received;
}

const int tactus_o_tmpfile = O_TMPFILE;

bool tactus_clock_is_synchronised(void) {
    // The error, as for timedatectl: a client may leave STA_UNSYNC set, to keep the kernel off the hardware clock.
    struct timex state = {0};
    return adjtimex(&state) >= 0 && state.maxerror < 16000000;
}
