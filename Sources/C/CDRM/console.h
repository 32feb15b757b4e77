// Virtual consoles. This part is C because it runs after fork(), where Swift may not.
#pragma once

#include <errno.h>
#include <linux/kd.h>
#include <linux/vt.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/// Gives the console its text and its keyboard back.
static inline void tactus_console_restore(int console, int keyboard_mode) {
    struct vt_mode switching = {.mode = VT_AUTO};
    ioctl(console, VT_SETMODE, &switching);
    ioctl(console, KDSKBMODE, keyboard_mode);
    ioctl(console, KDSETMODE, KD_TEXT);
}

/// Forks a child that restores the console once the far end of the pipe `lifeline` closes, which even SIGKILL does.
static inline pid_t tactus_console_guard(int console, int keyboard_mode, int lifeline) {
    pid_t child = fork();
    if (child != 0) return child;

    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    prctl(PR_SET_NAME, "console-guard");
    // Holding the display or a socket open would keep them from the next kiosk.
    dup2(console, 0);
    dup2(lifeline, 1);
    syscall(SYS_close_range, 2, ~0U, 0);

    char byte;
    while (read(1, &byte, 1) < 0 && errno == EINTR) {}
    tactus_console_restore(0, keyboard_mode);
    _exit(0);
}
