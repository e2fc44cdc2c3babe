/* Starts a warm runner in a native program, before the program's own initialisers.
 *
 * It is linked into the program, and does nothing unless BANRYE_WARM names two descriptors. It has no variables of
 * its own, so the program's lie as they would without it. */
#define _GNU_SOURCE
#include "fork.h"

#if defined(__x86_64__) && !defined(__ILP32__) && __has_include(<linux/seccomp.h>)
#include "reuse.h"
#else
static void serve_by_reuse(const struct Channel *channel) {
    const struct Reply reply = {0, 0, 0, UNFIT};
    syscall(SYS_write, channel->replies, &reply, sizeof reply);
    syscall(SYS_exit_group, 0L);
}
#endif

/* More stack than the C library uses before `main`, and more than `serve` does. */
enum { START_UP_BYTES = 32 << 10, SERVING_BYTES = 4 << 10 };

/* Returns once for each case. */
__attribute__((noinline)) static void serve(const char *descriptors, int argc, char **argv, char **env) {
    unsigned empty_request;
    struct Channel channel = {0, 0, argc, argv, (char *)&empty_request, sizeof empty_request};
    channel.requests = next_number(&descriptors);
    channel.replies = next_number(&descriptors);
    if (argc > 1) {
        channel.room = argv[1];
        channel.room_bytes = MOST_REQUEST_BYTES;
    }
    if (setting(env, "BANRYE_REUSE=")) {
        serve_by_reuse(&channel);
    } else {
        serve_by_fork(&channel);
    }
}

/* An uninitialised variable must hold what it would in a new process. So the runner keeps off the stack's top, and
 * zeroes what it has used further down. A function that did the zeroing would leave its own return address. */
__attribute__((noinline)) static void serve_further_down(const char *descriptors, int argc, char **argv, char **env) {
    /* Arrays of a length that the compiler cannot see are made where they are declared, one in the place of the other. */
    volatile unsigned long gap_words = START_UP_BYTES / sizeof(long);
    const unsigned long used_words = SERVING_BYTES / sizeof(long);
    {
        long gap[gap_words];
        serve(descriptors, argc, argv, env);
        __asm__ volatile("" : : "r"(gap) : "memory");
    }
    volatile long used_and_gap[used_words + gap_words];
    /* The first array was a little longer than asked, for its alignment. */
    const unsigned long padding_words = 8;
    for (unsigned long index = 0; index < used_words + padding_words; index++) used_and_gap[index] = 0;
    (void)used_and_gap[0];
}

static void banrye_serve(int argc, char **argv, char **env) {
    const char *descriptors = setting(env, "BANRYE_WARM=");
    if (descriptors) serve_further_down(descriptors, argc, argv, env);
}

__attribute__((section(".preinit_array"), used)) static void (*const banrye_hook)(int, char **, char **) = banrye_serve;
