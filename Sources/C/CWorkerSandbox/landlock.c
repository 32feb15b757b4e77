#define _GNU_SOURCE
#include "CWorkerSandbox.h"

#include <fcntl.h>
#include <linux/landlock.h>
#include <stddef.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

// The rights of ABI version 1. Listing is left unhandled, and so allowed: file names are no secret.
static const __u64 base_rights = ((LANDLOCK_ACCESS_FS_MAKE_SYM << 1) - 1) & ~LANDLOCK_ACCESS_FS_READ_DIR;

static long get_abi_version(void) {
    return syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
}

// LANDLOCK_ACCESS_FS_TRUNCATE, which Debian 12's headers lack, or 0 if the kernel lacks it.
static __u64 get_truncate_right(void) { return get_abi_version() >= 3 ? 1 << 14 : 0; }

int tactus_landlock_create_ruleset(void) {
    struct landlock_ruleset_attr attributes = {.handled_access_fs = base_rights | get_truncate_right()};
    return (int)syscall(SYS_landlock_create_ruleset, &attributes, sizeof attributes, 0);
}

void tactus_landlock_allow(int ruleset, const char *path, bool is_writable) {
    // O_PATH neither opens a device nor triggers an automount. A rule on a symbolic link itself has no effect.
    struct landlock_path_beneath_attr rule = {
        .allowed_access = LANDLOCK_ACCESS_FS_READ_FILE,
        .parent_fd = open(path, O_PATH | O_NOFOLLOW | O_CLOEXEC),
    };
    if (rule.parent_fd < 0) return;
    struct stat status;
    if (is_writable && fstat(rule.parent_fd, &status) == 0) {
        rule.allowed_access |= LANDLOCK_ACCESS_FS_WRITE_FILE | get_truncate_right();
        if (S_ISDIR(status.st_mode)) rule.allowed_access |= LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_REMOVE_FILE;
    }
    syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
    close(rule.parent_fd);
}

int tactus_landlock_enforce(int ruleset) { return (int)syscall(SYS_landlock_restrict_self, ruleset, 0); }
