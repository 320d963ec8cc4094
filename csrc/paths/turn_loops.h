/* Loops in which an element may wait for the one before: `accumulate`, `at`, and `reduce` from
 * left to right. They have one lane. */
#ifndef PATHS_TURN_LOOPS_H
#define PATHS_TURN_LOOPS_H

#include "block_loops.h"

#if D32_LANES == 1
/* The last step of a sum nearly never changes it. As a test, it does not hold up the next sum. */
D32_FN d32 loose_sum(d32 x, d32 y)
{
    return d32_merge_loosely(d32_two_sum(x.hi, y.hi), d32_two_sum(x.lo, y.lo));
}

D32_FN d32 loose_difference(d32 x, d32 y)
{
    return d32_merge_loosely(d32_two_diff(x.hi, y.hi), d32_two_diff(x.lo, y.lo));
}

/* X(a row, a quicker kernel that has the same bits wherever its result is ordinary) */
/* clang-format off */
#define IN_TURN(X) \
    X(add, loose_sum) X(subtract, loose_difference) X(multiply, d32_mul_dd_commuting) \
    X(divide, d32_div) X(maximum, d32_maximum) X(minimum, d32_minimum) X(fmax, d32_fmax) \
    X(fmin, d32_fmin)
/* clang-format on */

/* Normalized, finite, and neither zero nor tiny. */
D32_FN bool is_ordinary(d32 x)
{
    const uint32_t bits = d32w_bits(x.hi), exponent = bits >> 23 & 0xff;
    return bits == (uint32_t)d32w_bits(d32w_add(x.hi, x.lo)) && exponent >= 127 - 98 &&
           exponent < 0xff;
}

/* The row's own block, which is kept out of the loops. */
D32_COLD d32 with_guards(block_loop *block, d32 x, d32 y)
{
    block((char *[]){(char *)&x, (char *)&y, (char *)&x}, (ptrdiff_t[3]){0}, 1);
    return x;
}

#define DEFINE_IN_TURN(name, kernel)                                                          \
    D32_FN d32 name##_step(d32 x, d32 y)                                                      \
    {                                                                                         \
        d32 result = kernel(x, y);                                                            \
        return D32_UNLIKELY(!is_ordinary(result)) ? with_guards(name##_block, x, y) : result; \
    }                                                                                         \
    static void name##_running(char *const *data, const ptrdiff_t *steps, ptrdiff_t count)    \
    {                                                                                         \
        const struct series y = {data[1], steps[1]}, out = {data[2], steps[2]};               \
        d32 x = load_pairs(data[0]);                                                          \
        for (ptrdiff_t i = 0; i < count; i++) {                                               \
            x = name##_step(x, load_pairs(from(y, i).first));                                 \
            store_pairs((char *)from(out, i).first, x);                                       \
        }                                                                                     \
    }                                                                                         \
    static void name##_indexed(char *const *data, const ptrdiff_t *steps, ptrdiff_t count)    \
    {                                                                                         \
        const struct series xs = {data[0], steps[0]}, places = {data[1], steps[1]},           \
                            y = {data[2], steps[2]};                                          \
        for (ptrdiff_t i = 0, length = steps[3]; i < count; i++) {                            \
            const ptrdiff_t place = *(const ptrdiff_t *)from(places, i).first;                \
            char *x = (char *)from(xs, place < 0 ? place + length : place).first;             \
            store_pairs(x, name##_step(load_pairs(x), load_pairs(from(y, i).first)));         \
        }                                                                                     \
    }
IN_TURN(DEFINE_IN_TURN)

#define TURN_ENTRY(name, kernel) [OP_##name] = {name##_running, name##_indexed},
#define TURN_LOOPS {IN_TURN(TURN_ENTRY)}
#else
#define TURN_LOOPS {{0}}
#endif

#endif
