/* All that this folder and those above it ask of a compiler beyond C11. gcc and clang have it. */
#ifndef BASE_COMPILER_H
#define BASE_COMPILER_H

#include <stdint.h>

#define UNUSED __attribute__((unused))
#define PRAGMA(text) _Pragma(#text)
#define UNROLL(count) PRAGMA(GCC unroll count)

/* For a typedef: it may lie at any address and on top of any type; or it is a vector. */
#define ANYWHERE __attribute__((may_alias, aligned(1)))
#define VECTOR_OF_BYTES(count) __attribute__((vector_size(count)))
#define CONVERT_LANES __builtin_convertvector

/* No load or store moves across this. */
#define KEEP_ORDER() __asm__ volatile("" ::: "memory")

/* Asks for memory in the second-level cache. Any address is safe. */
#define PREFETCH(address) __builtin_prefetch(address, 0, 2)

/* Both x86 vectors are in registers here, so each is loaded once, and in order. */
#define HOLD_IN_REGISTERS(a, b) __asm__ volatile("" : "+v"(a), "+v"(b))

/* Compiles part of a file for an instruction set that the rest of the build does not assume. */
#ifdef __clang__
#define BEGIN_TARGET(features) \
    PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define END_TARGET PRAGMA(clang attribute pop)
#else
#define BEGIN_TARGET(features) PRAGMA(GCC push_options) PRAGMA(GCC target(features))
#define END_TARGET PRAGMA(GCC pop_options)
#endif

static inline int bit_length(uint64_t n) { return n ? 64 - __builtin_clzll(n) : 0; }
static inline int trailing_zeros(uint64_t nonzero) { return __builtin_ctzll(nonzero); }
static inline int count_ones(uint64_t n) { return __builtin_popcountll(n); }
static inline uint32_t swap_bytes(uint32_t n) { return __builtin_bswap32(n); }

#endif
