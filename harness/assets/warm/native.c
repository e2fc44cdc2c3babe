/* The warm runner for native programs: forks once for each case, before the program's own initialisers.
 *
 * It is linked into the program and does nothing unless BANRYE_WARM names two descriptors. It calls only
 * `syscall` and `__fork`, because contest programs have globals and functions named `read` or `write`. */
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>

extern long syscall(long number, ...);
extern int __fork(void);

/* More stack than the C library uses before `main`, and more than `serve` does. */
enum { START_UP_BYTES = 32 << 10, SERVING_BYTES = 1 << 10 };

static const char *setting(char **env) {
    for (; *env; env++) {
        const char *name = "BANRYE_WARM=", *at = *env;
        while (*name && *name == *at) name++, at++;
        if (!*name) return at;
    }
    return 0;
}

static long number(const char **at) {
    long value = 0;
    for (; **at >= '0'; ++*at) value = value * 10 + (**at - '0');
    ++*at;
    return value;
}

/* Returns only in a child. */
__attribute__((noinline)) static void serve(const char *at) {
    const long requests = number(&at), replies = number(&at);
    /* The wait status, CPU microseconds, peak kilobytes, and whether the runner is unfit to go on. */
    long long reply[4] = {0, 0, 0, 0};
    /* A program that starts itself again finds the descriptors closed, and just runs. */
    if (syscall(SYS_write, replies, reply, sizeof reply) < 0) return;
    for (unsigned length; syscall(SYS_read, requests, &length, sizeof length) == sizeof length;) {
        const long child = __fork();
        if (child == 0) {
            syscall(SYS_close, requests);
            syscall(SYS_close, replies);
            return;
        }
        int status = 0;
        struct rusage usage;
        if (child < 0 || syscall(SYS_wait4, child, &status, 0L, &usage) < 0) break;
        reply[0] = status;
        reply[1] = (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1000000LL + usage.ru_utime.tv_usec + usage.ru_stime.tv_usec;
        reply[2] = usage.ru_maxrss;
        reply[3] = syscall(SYS_wait4, -1L, 0L, (long)WNOHANG, 0L) >= 0;
        syscall(SYS_write, replies, reply, sizeof reply);
    }
    syscall(SYS_exit_group, 0L);
}

/* Zeroes the stack that `serve` has used. */
__attribute__((noinline)) static void wipe(void) {
    volatile long used[SERVING_BYTES / sizeof(long)];
    for (unsigned index = 0; index < sizeof used / sizeof *used; index++) used[index] = 0;
}

/* An uninitialised variable must hold what it would in a new process, so the runner keeps off the stack's top. */
__attribute__((noinline)) static void serve_further_down(const char *at) {
    char gap[START_UP_BYTES];
    serve(at);
    wipe();
    __asm__ volatile("" : : "r"(gap) : "memory");
}

static void banrye_serve(int argc, char **argv, char **env) {
    (void)argc, (void)argv;
    const char *at = setting(env);
    if (at) serve_further_down(at);
}

__attribute__((section(".preinit_array"), used)) static void (*const banrye_hook)(int, char **, char **) = banrye_serve;
