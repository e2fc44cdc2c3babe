/* How the one-process runner reaches the kernel. It cannot use the C library, whose state is the program's. */
#pragma once
#include <sys/syscall.h>

/* The filter lets every call of `banrye_call` through, which it knows by the address `banrye_called`. */
__attribute__((visibility("hidden"))) long banrye_call(long a, long b, long c, long d, long e, long f, long number);
__attribute__((visibility("hidden"))) void banrye_called(void);
__attribute__((visibility("hidden"))) void banrye_return_from_signal(void);

__asm__(
    ".pushsection .text\n"
    "banrye_call:\n"
    "    mov %rcx, %r10\n"
    "    mov 8(%rsp), %rax\n"
    "    syscall\n"
    "banrye_called:\n"
    "    ret\n"
    "banrye_return_from_signal:\n"
    "    mov $15, %eax\n" /* rt_sigreturn */
    "    syscall\n"
    ".popsection\n");

/* A system call by its name, with up to six arguments. A failure gives the negated error number. */
#define CALL(name, ...) CALL_WITH_SIX(SYS_##name, __VA_ARGS__, 0, 0, 0, 0, 0, 0)
#define CALL_WITH_SIX(number, a, b, c, d, e, f, ...) \
    banrye_call((long)(a), (long)(b), (long)(c), (long)(d), (long)(e), (long)(f), number)

/* Older headers lack these. */
#ifndef SYS_close_range
#define SYS_close_range 436
#endif
#ifndef SYS_statx
#define SYS_statx 332
#endif

/* The kernel's `struct sigaction`, which is not the C library's. */
struct Action {
    void *handler;
    unsigned long flags;
    void *restorer;
    unsigned long mask;
};

static void copy_bytes(void *to, const void *from, unsigned long count) {
    __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(count) : : "memory");
}
