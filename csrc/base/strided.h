/* Strided memory. A buffer is a small copy of some of it, with its elements adjacent. */
#ifndef BASE_STRIDED_H
#define BASE_STRIDED_H

#include <stddef.h>
#include <stdint.h>

#define PAIR ((ptrdiff_t)8) /* the bytes of a pair */

static inline ptrdiff_t least(ptrdiff_t a, ptrdiff_t b) { return a < b ? a : b; }

static inline ptrdiff_t parts(ptrdiff_t count, ptrdiff_t size) { return (count + size - 1) / size; }

/* Equally spaced pairs. */
struct series {
    const char *first;
    ptrdiff_t stride;
};

static inline struct series adjacent(const void *pairs) { return (struct series){pairs, PAIR}; }

static inline struct series from(struct series x, ptrdiff_t start)
{
    return (struct series){x.first + start * x.stride, x.stride};
}

/* To a buffer and back, for elements of 1, 4 or 8 bytes. */
void gather(void *buffer, const char *from, ptrdiff_t stride, ptrdiff_t count, ptrdiff_t size);
void scatter(char *to, ptrdiff_t stride, const void *buffer, ptrdiff_t count, ptrdiff_t size);

/* The first aligned address in memory that has CACHE_LINE bytes to spare. */
#define CACHE_LINE 64
static inline void *at_cache_line(char *memory) { return memory + -(uintptr_t)memory % CACHE_LINE; }

#endif
