/* Sorts a program's system calls: those that pass, those that the runner makes for it, and those that it cannot undo. */
#pragma once
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <time.h>

#include "reuse_memory.h"

/* These leave nothing in the process but descriptors and the end of the heap, which are put back after every case. */
static const unsigned short PASSING[] = {
    SYS_read, SYS_readv, SYS_pread64, SYS_write, SYS_writev, SYS_pwrite64, SYS_lseek, SYS_poll, SYS_ioctl,
    SYS_open, SYS_openat, SYS_close, SYS_dup, SYS_dup2, SYS_dup3, SYS_fcntl,
    SYS_stat, SYS_fstat, SYS_lstat, SYS_newfstatat, SYS_statx, SYS_access, SYS_readlink, SYS_getcwd,
    SYS_brk, SYS_futex, SYS_getrandom, SYS_gettid, SYS_sched_getaffinity, SYS_sysinfo, SYS_uname,
    SYS_gettimeofday, SYS_time, SYS_rt_sigreturn,
};

enum {
    PASSING_COUNT = sizeof PASSING / sizeof *PASSING,
    /* The other instructions of `install_filter`. */
    FILTER_LENGTH = PASSING_COUNT + 9,
    SIGNAL_COUNT = 64,
    /* A reading takes several times as long here, so a loop that watches the clock would get less done. */
    MOST_CLOCK_READINGS = 200,
    /* SECCOMP_FILTER_FLAG_SPEC_ALLOW. Without it, some kernels slow a filtered process down. */
    KEEPS_ITS_SPEED = 4,
};

/* What the runner pretends for the case in hand. */
struct Pretence {
    /* The program's actions are only remembered. If one is needed, the runner is unfit. */
    struct Action actions[SIGNAL_COUNT];
    unsigned long has_action;
    /* The CPU time that earlier cases took. */
    long long spent_micros;
    int clock_readings;
    /* It has made a call that `abort` makes, and that the runner takes for no other purpose. */
    int must_abort;
};

static struct sock_filter load_word(unsigned offset) {
    return (struct sock_filter)BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offset);
}

/* The instruction for the place `from`, which goes on at one of two places. */
static struct sock_filter branch(int from, unsigned value, int if_equal, int otherwise) {
    return (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, if_equal - from - 1, otherwise - from - 1);
}

/* From now on, each other call of the program's raises SIGSYS and is not made. */
static int install_filter(struct sock_filter filter[FILTER_LENGTH]) {
    const int trap = FILTER_LENGTH - 2, allow = FILTER_LENGTH - 1;
    const unsigned long own_place = (unsigned long)banrye_called;
    const unsigned place = offsetof(struct seccomp_data, instruction_pointer);
    int at = 0;
    filter[at++] = load_word(offsetof(struct seccomp_data, arch));
    filter[at] = branch(at, AUDIT_ARCH_X86_64, at + 1, trap), at++;
    filter[at++] = load_word(offsetof(struct seccomp_data, nr));
    for (int index = 0; index < PASSING_COUNT; index++) filter[at] = branch(at, PASSING[index], allow, at + 1), at++;
    filter[at++] = load_word(place);
    filter[at] = branch(at, own_place, at + 1, trap), at++;
    filter[at++] = load_word(place + sizeof(unsigned));
    filter[at] = branch(at, own_place >> 32, allow, trap);
    filter[trap] = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP);
    filter[allow] = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
    const struct sock_fprog program = {FILTER_LENGTH, filter};
    return CALL(prctl, PR_SET_NO_NEW_PRIVS, 1) == 0 && CALL(seccomp, SECCOMP_SET_MODE_FILTER, KEEPS_ITS_SPEED, &program) == 0;
}

/* A call that the filter has stopped. */
struct Call {
    long number, arguments[6], result;
};

static int pass_on(struct Call *call) {
    const long *given = call->arguments;
    call->result = banrye_call(given[0], given[1], given[2], given[3], given[4], given[5], call->number);
    return 1;
}

static struct Action *action_for(struct Pretence *pretence, int signal) {
    struct Action *held = &pretence->actions[signal - 1];
    const unsigned long bit = 1UL << (signal - 1);
    if (!(pretence->has_action & bit)) {
        CALL(rt_sigaction, signal, 0, held, sizeof held->mask);
        /* A new process inherits no handler, so any is the runner's. */
        if (held->handler != SIG_IGN) *held = (struct Action){SIG_DFL, 0, 0, 0};
    }
    pretence->has_action |= bit;
    return held;
}

static int pretend_action(struct Pretence *pretence, struct Call *call) {
    const long signal = call->arguments[0];
    const struct Action *wanted = (const struct Action *)call->arguments[1];
    struct Action *before = (struct Action *)call->arguments[2];
    if (signal < 1 || signal > SIGNAL_COUNT || signal == SIGSYS || signal == SIGKILL || signal == SIGSTOP) return 0;
    struct Action *held = action_for(pretence, signal);
    const struct Action old = *held;
    if (wanted) *held = *wanted;
    if (before) *before = old;
    call->result = 0;
    return 1;
}

/* The clocks of CPU time start anew with each case. */
static int pretend_clock(struct Pretence *pretence, struct Call *call) {
    const int clock = call->arguments[0];
    struct timespec *time = (struct timespec *)call->arguments[1];
    /* A negative one is the CPU time of a process or thread by its number. */
    if (clock < 0) return 0;
    if (++pretence->clock_readings > MOST_CLOCK_READINGS) return 0;
    pass_on(call);
    if (call->result == 0 && (clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID)) {
        const long long second = 1000000000;
        const long long nanos = time->tv_sec * second + time->tv_nsec - pretence->spent_micros * 1000;
        *time = (struct timespec){nanos / second, nanos % second};
    }
    return 1;
}

/* Gives the call its result. Says whether that could be done in a way that can be undone. */
static int stand_in(struct Memory *memory, struct Pretence *pretence, struct Call *call) {
    const long *given = call->arguments;
    const int plain_mapping = MAP_PRIVATE | MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE | MAP_POPULATE | MAP_STACK;
    switch (call->number) {
        case SYS_mmap:
            memory->has_new_mappings = 1;
            return !(given[3] & ~plain_mapping) && pass_on(call);
        case SYS_mremap:
            return !(given[3] & ~MREMAP_MAYMOVE) && !overlaps(&memory->mapped, given[0], given[1]) && pass_on(call);
        case SYS_munmap:
            return !overlaps(&memory->mapped, given[0], given[1]) && pass_on(call);
        case SYS_madvise:
            /* Only hints on how a mapped input is read, which can be ignored. */
            call->result = 0;
            return given[2] == MADV_SEQUENTIAL || given[2] == MADV_WILLNEED;
        case SYS_rt_sigaction:
            return pretend_action(pretence, call);
        case SYS_clock_gettime:
            return pretend_clock(pretence, call);
        /* A program may seed its random numbers with its process's number, which here never changes.
         * A new mask of signals lasts only until the handler returns. */
        case SYS_getpid:
        case SYS_rt_sigprocmask:
            pretence->must_abort = 1;
            return pass_on(call);
        /* These two only ask, if they are given no new value. */
        case SYS_sigaltstack:
            return !given[0] && pass_on(call);
        case SYS_prlimit64:
            return !given[2] && pass_on(call);
        default:
            return 0;
    }
}
