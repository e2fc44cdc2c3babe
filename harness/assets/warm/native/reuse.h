/* The runner that keeps one process, for Linux on x86-64.
 *
 * A filter turns the program's exit into a signal. Its handler, which also takes a crash, replies, puts back the memory
 * and the descriptors, and returns to where the program began. A call that could not be undone makes the runner unfit. */
#pragma once
#include <ucontext.h>

#include "channel.h"
#include "reuse_calls.h"

enum {
    /* A signal's frame takes up to 12 KB. */
    HANDLER_STACK_BYTES = 64 << 10,
    /* The runner's descriptors start here: just under the usual limit, so the program's have their usual numbers. */
    FIRST_OWN_DESCRIPTOR = 1000,
    STREAM_COUNT = 3,
    /* A peak that has grown by less than this cannot matter to a verdict, and is not worth a call. */
    PEAK_NOISE_KB = 1024,
    /* No system call has this number. */
    BEGIN = 0x7fff,
    HAS_RESTORER = 0x04000000,
};

/* Far from the heap and from where the kernel puts mappings, so the program's lie as they do in a new process. */
static const unsigned long RUNNER_ADDRESS = 1UL << 44;

struct Runner {
    /* It comes first, so that the handler finds the rest by it. */
    char handler_stack[HANDLER_STACK_BYTES];
    struct Channel channel;
    long streams[STREAM_COUNT];
    long clear_refs;
    long least_peak_kb;
    int has_begun;
    gregset_t beginning;
    struct sock_filter filter[FILTER_LENGTH];
    struct Pretence pretence;
    struct Memory memory;
};

static void end_runner(void) {
    CALL(exit_group, 0);
}

static void give_up(const struct Channel *channel) {
    const struct Reply reply = {0, 0, 0, UNFIT};
    CALL(write, channel->replies, &reply, sizeof reply);
    end_runner();
}

static int copy_high(long *descriptor) {
    const long copy = CALL(fcntl, *descriptor, F_DUPFD, FIRST_OWN_DESCRIPTOR);
    if (copy >= 0) *descriptor = copy;
    return copy >= 0;
}

static int record_descriptors(struct Runner *runner) {
    for (int stream = 0; stream < STREAM_COUNT; stream++) {
        runner->streams[stream] = stream;
        if (!copy_high(&runner->streams[stream])) return 0;
    }
    runner->clear_refs = CALL(open, "/proc/self/clear_refs", O_WRONLY);
    return copy_high(&runner->clear_refs) && copy_high(&runner->channel.requests) && copy_high(&runner->channel.replies);
}

static int restore_descriptors(const struct Runner *runner) {
    for (int stream = 0; stream < STREAM_COUNT; stream++) {
        if (CALL(dup2, runner->streams[stream], stream) != stream) return 0;
    }
    /* The descriptor for replies was copied last, so it is the runner's highest. */
    return CALL(close_range, STREAM_COUNT, FIRST_OWN_DESCRIPTOR - 1) == 0 &&
           CALL(close_range, runner->channel.replies + 1, ~0U) == 0;
}

/* Makes the kernel count the peak anew, from what is in use now. */
static int forget_peak(const struct Runner *runner) {
    return CALL(write, runner->clear_refs, "5", 1) == 1;
}

static void begin(struct Runner *runner, const ucontext_t *context) {
    runner->has_begun = 1;
    copy_bytes(runner->beginning, context->uc_mcontext.gregs, sizeof runner->beginning);
    const int is_ready = record_descriptors(runner) && restore_descriptors(runner) &&
                         record_memory(&runner->memory, (void *)runner->beginning[REG_RSP]) && forget_peak(runner);
    if (!is_ready) give_up(&runner->channel);
    struct rusage usage;
    CALL(getrusage, RUSAGE_SELF, &usage);
    runner->least_peak_kb = usage.ru_maxrss;
    const struct Reply ready = {0, 0, 0, RAN};
    CALL(write, runner->channel.replies, &ready, sizeof ready);
}

/* `status` is as `wait` gives it. */
static void end_case(struct Runner *runner, long status) {
    if (runner->pretence.must_abort && status != SIGABRT) give_up(&runner->channel);
    struct rusage usage;
    CALL(getrusage, RUSAGE_SELF, &usage);
    const long long micros = cpu_micros(&usage) - runner->pretence.spent_micros;
    const struct Reply reply = {status, micros, usage.ru_maxrss, RAN};
    if (CALL(write, runner->channel.replies, &reply, sizeof reply) < 0) end_runner();
    if (!restore_descriptors(runner) || !restore_memory(&runner->memory)) end_runner();
    if (usage.ru_maxrss > runner->least_peak_kb + PEAK_NOISE_KB) forget_peak(runner);
}

/* Waits for a request, and makes the handler return to the program's beginning. */
static void start_case(struct Runner *runner, ucontext_t *context) {
    const struct Channel *channel = &runner->channel;
    if (CALL(read, channel->requests, channel->room, channel->room_bytes) <= 0) end_runner();
    point_at_arguments(channel);
    struct rusage usage;
    CALL(getrusage, RUSAGE_SELF, &usage);
    runner->pretence.spent_micros = cpu_micros(&usage);
    runner->pretence.has_action = 0;
    runner->pretence.clock_readings = 0;
    runner->pretence.must_abort = 0;
    copy_bytes(context->uc_mcontext.gregs, runner->beginning, sizeof runner->beginning);
    /* Without one to load, the kernel gives the floating-point unit a new process's state. */
    context->uc_mcontext.fpregs = 0;
}

static void end_by_signal(struct Runner *runner, int signal, ucontext_t *context) {
    if (action_for(&runner->pretence, signal)->handler != SIG_DFL) give_up(&runner->channel);
    end_case(runner, signal);
    start_case(runner, context);
}

/* A crash must be told as such: one that a new process does not repeat shows that the program is flaky. */
static void on_crash(int signal, siginfo_t *info, void *untyped_context) {
    (void)info;
    ucontext_t *context = untyped_context;
    end_by_signal(context->uc_stack.ss_sp, signal, context);
}

static int is_abort(const struct Call *call) {
    return call->number == SYS_tgkill && call->arguments[0] == CALL(getpid, 0) && call->arguments[2] == SIGABRT;
}

static void on_call(int signal, siginfo_t *info, void *untyped_context) {
    (void)signal;
    ucontext_t *context = untyped_context;
    struct Runner *runner = context->uc_stack.ss_sp;
    greg_t *registers = context->uc_mcontext.gregs;
    struct Call call = {
        info->si_syscall,
        {registers[REG_RDI], registers[REG_RSI], registers[REG_RDX], registers[REG_R10], registers[REG_R8], registers[REG_R9]},
        0,
    };
    if (info->si_arch != AUDIT_ARCH_X86_64) {
        give_up(&runner->channel);
    } else if (!runner->has_begun) {
        begin(runner, context);
        start_case(runner, context);
    } else if (call.number == SYS_exit_group || call.number == SYS_exit) {
        end_case(runner, (call.arguments[0] & 0xff) << 8);
        start_case(runner, context);
    } else if (is_abort(&call)) {
        end_by_signal(runner, SIGABRT, context);
    } else if (stand_in(&runner->memory, &runner->pretence, &call)) {
        registers[REG_RAX] = call.result;
    } else {
        give_up(&runner->channel);
    }
}

/* All signals are blocked in the handler, so a crash of the runner itself ends the process. */
static int catch_signal(int signal, void (*handler)(int, siginfo_t *, void *)) {
    const struct Action action = {handler, SA_SIGINFO | SA_ONSTACK | HAS_RESTORER, banrye_return_from_signal, ~0UL};
    return CALL(rt_sigaction, signal, &action, 0, sizeof action.mask) == 0;
}

/* Returns once for each case. */
static void serve_by_reuse(const struct Channel *channel) {
    const int kind = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    struct Runner *runner = (void *)CALL(mmap, RUNNER_ADDRESS, sizeof *runner, PROT_READ | PROT_WRITE, kind, -1);
    if ((unsigned long)runner != RUNNER_ADDRESS) give_up(channel);
    /* A huge page would count as the program's memory. */
    CALL(madvise, runner, sizeof *runner, MADV_NOHUGEPAGE);
    copy_bytes(&runner->channel, channel, sizeof *channel);
    const stack_t stack = {runner->handler_stack, 0, sizeof runner->handler_stack};
    const int is_caught = CALL(sigaltstack, &stack) == 0 && catch_signal(SIGSYS, on_call) &&
                          catch_signal(SIGSEGV, on_crash) && catch_signal(SIGBUS, on_crash) &&
                          catch_signal(SIGFPE, on_crash) && catch_signal(SIGILL, on_crash) &&
                          install_filter(runner->filter);
    if (!is_caught) give_up(channel);
    syscall(BEGIN);
}
