#pragma once

#include <stdbool.h>

/// Loads a seccomp filter for the calling thread and the threads that it starts. The filter denies starting programs
/// and processes, acting on other processes, changing file modes, and every socket that could reach a local service.
/// With `allows_network`, outgoing IPv4 and IPv6 sockets are allowed. Returns 0, or else an errno.
int tactus_load_seccomp_filter(bool allows_network);

/// Returns a Landlock ruleset that allows only listing directories, or -1 if the kernel has no Landlock.
int tactus_landlock_create_ruleset(void);

/// Allows reading, and optionally writing, the file or directory tree at `path`. A missing path or a symbolic link is ignored.
void tactus_landlock_allow(int ruleset, const char *_Nonnull path, bool is_writable);

/// Restricts the calling thread, and the threads that it starts, to `ruleset`. Returns 0, or -1 with `errno` set.
int tactus_landlock_enforce(int ruleset);

/// Makes this process's `getaddrinfo` send each host name over `socket`, as a line. The reply is a line with the
/// result code and then each numeric address, separated by spaces.
void tactus_forward_host_lookups(int socket);
