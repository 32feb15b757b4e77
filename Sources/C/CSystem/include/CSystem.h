// Linux interfaces that Swift's Glibc module leaves out, or that are variadic.
#pragma once

#include <malloc.h>
#include <spawn.h>
#include <stdbool.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <sys/random.h>
#include <sys/signalfd.h>
#include <sys/statvfs.h>

/// O_TMPFILE, which differs between processors.
extern const int tactus_o_tmpfile;

int tactus_accept(int listener);
int tactus_pipe(int ends[2]);
int tactus_ioctl(int descriptor, unsigned long request, void *argument);
int tactus_ioctl_value(int descriptor, unsigned long request, long argument);
/// Like `write` and `read` on a Unix socket, with a descriptor alongside. -1 stands for none.
long tactus_send_with(int socket, const void *bytes, size_t count, int descriptor);
long tactus_receive_with(int socket, void *bytes, size_t count, int *descriptor);
int tactus_spawn_close_from(posix_spawn_file_actions_t *actions, int first);
int tactus_forbid_new_privileges(void);
int tactus_disable_dumping(void);
int tactus_die_with_parent(void);
/// Whether an NTP client has told the kernel that the time is right.
bool tactus_clock_is_synchronised(void);
/// Whether this was compiled with the address or the thread sanitizer.
bool tactus_is_sanitized(void);
void tactus_name_thread(const char *name);
char **tactus_environment(void);
bool tactus_is_main_thread(void);

/// libdispatch's interface for a foreign event loop: an eventfd that is readable while the main queue has jobs, and the
/// function that runs them.
int _dispatch_get_main_queue_handle_4CF(void);
void _dispatch_main_queue_callback_4CF(void *unused);
/// Makes the Swift runtime enqueue every job of its global executor on the main executor.
void tactus_redirect_global_executor(void);
