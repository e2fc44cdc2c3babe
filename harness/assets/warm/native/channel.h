/* What both native runners know of the harness: its variables, its requests and its replies. */
#pragma once
#include <sys/resource.h>

/* The C library's. Contest programs have globals and functions named `read` or `write`, so few others are safe. */
extern long syscall(long number, ...);

enum { MOST_REQUEST_BYTES = 4096 };

enum Kind { RAN = 0, UNFIT = 1 };

struct Reply {
    long long status, cpu_micros, peak_kb, kind;
};

struct Channel {
    long requests, replies;
    int argc;
    char **argv;
    /* Where a request is put. If it has arguments, this is the runner's own first one, which is long enough. */
    char *room;
    long room_bytes;
};

/* The value of a variable, given its name and an equals sign. */
static const char *setting(char **env, const char *start) {
    for (; *env; env++) {
        const char *wanted = start, *at = *env;
        while (*wanted && *wanted == *at) wanted++, at++;
        if (!*wanted) return at;
    }
    return 0;
}

static long next_number(const char **at) {
    long value = 0;
    for (; **at >= '0'; ++*at) value = value * 10 + (**at - '0');
    ++*at;
    return value;
}

/* Makes the words of the request that is in the room the program's arguments. */
static void point_at_arguments(const struct Channel *channel) {
    /* Volatile, so that the loop does not become a call of `strlen`. */
    volatile char *at = channel->room + sizeof(unsigned);
    for (int index = 1; index < channel->argc; index++) {
        channel->argv[index] = (char *)at;
        while (*at++) {}
    }
}

static long long cpu_micros(const struct rusage *usage) {
    const long long seconds = usage->ru_utime.tv_sec + usage->ru_stime.tv_sec;
    return seconds * 1000000 + usage->ru_utime.tv_usec + usage->ru_stime.tv_usec;
}
