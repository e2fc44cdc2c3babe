/* The runner that forks once for each case. It takes any program. */
#pragma once
#include <sys/syscall.h>
#include <sys/wait.h>

#include "channel.h"

extern int __fork(void);

/* Returns only in a child. */
static void serve_by_fork(const struct Channel *channel) {
    struct Reply reply = {0, 0, 0, RAN};
    /* A program that starts itself again finds the descriptors closed, and just runs. */
    if (syscall(SYS_write, channel->replies, &reply, sizeof reply) < 0) return;
    while (syscall(SYS_read, channel->requests, channel->room, channel->room_bytes) > 0) {
        point_at_arguments(channel);
        const long child = __fork();
        if (child == 0) {
            syscall(SYS_close, channel->requests);
            syscall(SYS_close, channel->replies);
            return;
        }
        int status = 0;
        struct rusage usage;
        if (child < 0 || syscall(SYS_wait4, child, &status, 0L, &usage) < 0) break;
        const int has_orphans = syscall(SYS_wait4, -1L, 0L, (long)WNOHANG, 0L) >= 0;
        reply = (struct Reply){status, cpu_micros(&usage), usage.ru_maxrss, has_orphans ? UNFIT : RAN};
        syscall(SYS_write, channel->replies, &reply, sizeof reply);
    }
    syscall(SYS_exit_group, 0L);
}
