/* Records the memory of this process, and puts it back. */
#pragma once
#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>

#include "reuse_kernel.h"

enum {
    PAGE_BYTES = 4096,
    /* A page fault costs about as much as copying this many pages, so a shorter stretch is copied even if it is blank. */
    LEAST_DROPPED_PAGES = 36,
    /* A C++ program that is linked dynamically has some 40 mappings, and copies 200 KB. */
    MOST_RANGES = 256,
    MOST_COPIED_BYTES = 8 << 20,
    MOST_MAP_BYTES = 64 << 10,
    PAGE_ENTRIES_AT_ONCE = 4096,
};

/* Above it lies only the kernel's own page, or what a program must ask for by its address. */
static const unsigned long END_OF_USER_SPACE = (1UL << 47) - PAGE_BYTES;

struct Range {
    unsigned long start, end;
};

/* In rising order. Neighbours are joined. */
struct Ranges {
    int count;
    struct Range list[MOST_RANGES];
};

struct Memory {
    struct Ranges mapped;
    /* The writable pages: those that get their bytes from `copies`, and those that the kernel makes anew. */
    struct Ranges copied, dropped;
    unsigned long heap_end;
    int has_new_mappings;
    char map[MOST_MAP_BYTES];
    unsigned long page_entries[PAGE_ENTRIES_AT_ONCE];
    _Alignas(PAGE_BYTES) char copies[MOST_COPIED_BYTES];
};

/* One line of /proc/self/maps. */
struct Mapping {
    struct Range range;
    int is_writable, is_private, is_anonymous, is_stack;
};

static int add_range(struct Ranges *ranges, unsigned long start, unsigned long end) {
    if (start == end) return 1;
    if (ranges->count > 0 && ranges->list[ranges->count - 1].end == start) {
        ranges->list[ranges->count - 1].end = end;
        return 1;
    }
    if (ranges->count == MOST_RANGES) return 0;
    ranges->list[ranges->count++] = (struct Range){start, end};
    return 1;
}

static int overlaps(const struct Ranges *ranges, unsigned long start, unsigned long length) {
    for (int index = 0; index < ranges->count; index++) {
        if (start < ranges->list[index].end && ranges->list[index].start < start + length) return 1;
    }
    return 0;
}

static unsigned long next_hexadecimal(const char **at) {
    unsigned long value = 0;
    for (; **at >= '0'; ++*at) value = value * 16 + (**at >= 'a' ? **at - 'a' + 10 : **at - '0');
    ++*at;
    return value;
}

static void skip_past(const char **at, char last) {
    while (*(*at)++ != last) {}
}

/* Reads "start-end rwxp offset device inode name". */
static struct Mapping next_mapping(const char **at, const void *on_stack) {
    struct Mapping mapping;
    mapping.range.start = next_hexadecimal(at);
    mapping.range.end = next_hexadecimal(at);
    mapping.is_writable = (*at)[1] == 'w';
    mapping.is_private = (*at)[3] == 'p';
    for (int field = 0; field < 3; field++) skip_past(at, ' ');
    mapping.is_anonymous = **at == '0';
    mapping.is_stack = mapping.range.start <= (unsigned long)on_stack && (unsigned long)on_stack < mapping.range.end;
    skip_past(at, '\n');
    return mapping;
}

static int read_map(struct Memory *memory) {
    const long file = CALL(open, "/proc/self/maps", O_RDONLY);
    long length = 0, got;
    while ((got = CALL(read, file, memory->map + length, MOST_MAP_BYTES - length)) > 0) length += got;
    CALL(close, file);
    return got == 0 && length > 0 && length < MOST_MAP_BYTES;
}

static int is_zero(unsigned long page) {
    const long *words = (const long *)page;
    for (unsigned index = 0; index < PAGE_BYTES / sizeof *words; index++) {
        if (words[index]) return 0;
    }
    return 1;
}

/* Whether the kernel could not make the page anew, by its entry in /proc/self/pagemap. */
static int is_written(unsigned long page, unsigned long entry, const struct Mapping *mapping) {
    const int is_present = entry >> 63, is_swapped = entry >> 62 & 1, is_the_file_s = entry >> 61 & 1;
    if (!is_swapped && (!is_present || is_the_file_s)) return 0;
    return !(mapping->is_anonymous && is_zero(page));
}

static int add_blank(struct Memory *memory, unsigned long start, unsigned long end) {
    return add_range(end - start < LEAST_DROPPED_PAGES * PAGE_BYTES ? &memory->copied : &memory->dropped, start, end);
}

/* `blank_from` is the mapping's start, or for the stack the lowest place to which it can grow. */
static int sort_pages(struct Memory *memory, const struct Mapping *mapping, unsigned long blank_from, long page_map) {
    const unsigned long pages = (mapping->range.end - mapping->range.start) / PAGE_BYTES;
    for (unsigned long index = 0; index < pages; index++) {
        const unsigned long page = mapping->range.start + index * PAGE_BYTES;
        if (index % PAGE_ENTRIES_AT_ONCE == 0) {
            const long entries = pages - index < PAGE_ENTRIES_AT_ONCE ? pages - index : PAGE_ENTRIES_AT_ONCE;
            const long bytes = entries * sizeof(long), offset = page / PAGE_BYTES * sizeof(long);
            if (CALL(pread64, page_map, memory->page_entries, bytes, offset) != bytes) return 0;
        }
        if (!is_written(page, memory->page_entries[index % PAGE_ENTRIES_AT_ONCE], mapping)) continue;
        if (!add_blank(memory, blank_from, page) || !add_range(&memory->copied, page, page + PAGE_BYTES)) return 0;
        blank_from = page + PAGE_BYTES;
    }
    return add_blank(memory, blank_from, mapping->range.end);
}

static int sort_mappings(struct Memory *memory, const void *on_stack, long page_map) {
    unsigned long last_end = 0;
    for (const char *at = memory->map; *at;) {
        const struct Mapping mapping = next_mapping(&at, on_stack);
        const struct Range range = mapping.range;
        if (range.start >= END_OF_USER_SPACE) break;
        if (!add_range(&memory->mapped, range.start, range.end)) return 0;
        const int is_the_runner_s = range.start <= (unsigned long)memory && (unsigned long)memory < range.end;
        if (mapping.is_writable && !is_the_runner_s) {
            if (!mapping.is_private) return 0;
            if (!sort_pages(memory, &mapping, mapping.is_stack ? last_end : range.start, page_map)) return 0;
        }
        last_end = range.end;
    }
    return 1;
}

/* `on_stack` is any address on the program's stack, which must not be in use. Says whether it could. */
static int record_memory(struct Memory *memory, const void *on_stack) {
    const long page_map = CALL(open, "/proc/self/pagemap", O_RDONLY);
    const int is_sorted = read_map(memory) && sort_mappings(memory, on_stack, page_map);
    CALL(close, page_map);
    /* A sandbox may give a page map that says nothing. */
    if (!is_sorted || !overlaps(&memory->copied, (unsigned long)on_stack, 1)) return 0;
    unsigned long used = 0;
    for (int index = 0; index < memory->copied.count; index++) {
        const struct Range range = memory->copied.list[index];
        if (used + range.end - range.start > MOST_COPIED_BYTES) return 0;
        copy_bytes(memory->copies + used, (void *)range.start, range.end - range.start);
        used += range.end - range.start;
    }
    memory->heap_end = CALL(brk, 0);
    return 1;
}

/* Unmaps all that lies between the recorded mappings. */
static int remove_new_mappings(struct Memory *memory) {
    unsigned long start = 0;
    for (int index = 0; index <= memory->mapped.count; index++) {
        const int is_last = index == memory->mapped.count;
        const unsigned long end = is_last ? END_OF_USER_SPACE : memory->mapped.list[index].start;
        if (start < end && CALL(munmap, start, end - start) != 0) return 0;
        if (!is_last) start = memory->mapped.list[index].end;
    }
    memory->has_new_mappings = 0;
    return 1;
}

static int restore_memory(struct Memory *memory) {
    if ((unsigned long)CALL(brk, memory->heap_end) != memory->heap_end) return 0;
    if (memory->has_new_mappings && !remove_new_mappings(memory)) return 0;
    for (int index = 0; index < memory->dropped.count; index++) {
        const struct Range range = memory->dropped.list[index];
        const long result = CALL(madvise, range.start, range.end - range.start, MADV_DONTNEED);
        /* The room below the stack is mostly unmapped. The kernel says so, after it has dropped the rest. */
        if (result != 0 && result != -ENOMEM) return 0;
    }
    const char *copy = memory->copies;
    for (int index = 0; index < memory->copied.count; index++) {
        const struct Range range = memory->copied.list[index];
        copy_bytes((void *)range.start, copy, range.end - range.start);
        copy += range.end - range.start;
    }
    return 1;
}
