#include "memory.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define ARENA_BYTES ((size_t)1 << 38)
#define PAGE_BYTES ((size_t)1 << 16) /* a multiple of every system's */
#define RESERVED (MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE)

enum { MOST_ALLOCATIONS = 1 << 16 };

size_t memory_left = (size_t)1 << 32; /* for the tests to read and set */

static pthread_mutex_t memory_lock = PTHREAD_MUTEX_INITIALIZER;
static char *arena;
static size_t arena_used;
static struct allocation live[MOST_ALLOCATIONS]; /* in the order of their addresses */
static size_t live_count;

__attribute__((constructor)) static void reserve_arena(void)
{
    arena = mmap(NULL, ARENA_BYTES, PROT_NONE, RESERVED, -1, 0);
    if (arena == MAP_FAILED)
        abort();
}

/* It leaves a gap after each allocation, so that an address just past one is not in the next. */
static size_t padded(size_t size) { return (size / PAGE_BYTES + 1) * PAGE_BYTES; }

static int compare(const void *address, const void *entry)
{
    const struct allocation *allocation = entry;
    if ((const char *)address < allocation->start)
        return -1;
    return (const char *)address >= allocation->start + padded(allocation->size);
}

static struct allocation *find(const char *address)
{
    return bsearch(address, live, live_count, sizeof *live, compare);
}

char *allocate_memory(size_t size)
{
    char *start = NULL;
    pthread_mutex_lock(&memory_lock);
    if (size <= memory_left && live_count < MOST_ALLOCATIONS &&
        padded(size) <= ARENA_BYTES - arena_used &&
        !mprotect(arena + arena_used, padded(size), PROT_READ | PROT_WRITE)) {
        start = memset(arena + arena_used, 0xab, size);
        live[live_count++] = (struct allocation){start, size};
        arena_used += padded(size);
        memory_left -= size;
    }
    pthread_mutex_unlock(&memory_lock);
    return start;
}

int free_memory(char *start)
{
    pthread_mutex_lock(&memory_lock);
    struct allocation *found = find(start);
    int is_live = found && found->start == start;
    if (is_live) {
        mmap(start, padded(found->size), PROT_NONE, RESERVED | MAP_FIXED, -1, 0);
        memory_left += found->size;
        memmove(found, found + 1, (size_t)(live + --live_count - found) * sizeof *live);
    }
    pthread_mutex_unlock(&memory_lock);
    return is_live;
}

struct allocation allocation_at(const char *address)
{
    if (address && (address < arena || address >= arena + ARENA_BYTES))
        return (struct allocation){NULL, 0};
    pthread_mutex_lock(&memory_lock);
    struct allocation *found = find(address);
    struct allocation allocation = found ? *found : (struct allocation){arena, 0};
    pthread_mutex_unlock(&memory_lock);
    return allocation;
}
