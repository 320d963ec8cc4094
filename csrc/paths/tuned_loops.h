/* Blocks that the vector paths use in place of a row's own. They have the same bits. */
#ifndef PATHS_TUNED_LOOPS_H
#define PATHS_TUNED_LOOPS_H

#include "block_loops.h"

#if D32_LANES > 1
/* Every step of a quotient waits for its two float32 divisions, so this starts them one vector
 * ahead. */
static void divide_ahead_block(char *const *data, const ptrdiff_t *steps, ptrdiff_t vectors)
{
    const char *xs = data[0], *ys = data[1];
    char *out = data[2];
    const ptrdiff_t x_step = steps[0], y_step = steps[1], out_step = steps[2];
    d32 x = load_pairs(xs), y = load_pairs(ys);
    d32w leading = d32w_div(x.hi, y.hi), inverse = d32w_div(d32w_one(), y.hi);
    for (; vectors > 1; vectors--, out += out_step) {
        d32 next_x = load_pairs(xs += x_step), next_y = load_pairs(ys += y_step);
        d32w next_leading = d32w_div(next_x.hi, next_y.hi);
        d32w next_inverse = d32w_div(d32w_one(), next_y.hi);
        store_pairs(out, d32_finish_div(x, y, leading, inverse));
        x = next_x, y = next_y, leading = next_leading, inverse = next_inverse;
    }
    divide_block((char *[]){(char *)xs, (char *)ys, out}, steps, 1);
}

/* The steps of a root fill a CPU's window, which then holds too few loads to keep memory busy. */
#define PREFETCH_BYTES 2048
static void prefetching_sqrt_block(char *const *data, const ptrdiff_t *steps, ptrdiff_t vectors)
{
    const char *xs = data[0];
    char *out = data[1];
    const ptrdiff_t x_step = steps[0], out_step = steps[1];
    for (; vectors > 0; vectors--, xs += x_step, out += out_step) {
        for (int line = 0; line < VECTOR_BYTES; line += CACHE_LINE) {
            PREFETCH(xs + PREFETCH_BYTES + line);
            PREFETCH(out + PREFETCH_BYTES + line);
        }
        store_pairs(out, d32_sqrt(load_pairs(xs)));
    }
}

/* NumPy turns x ** 0.5 into sqrt(x) for its own floats only. */
D32_FN d32m is_root(d32 x, d32 y)
{
    return d32m_and(d32_equals(y, 0.5f), d32w_lt(d32w_zero(), x.hi));
}

D32_FN d32 likely_root(d32 x, d32 y)
{
    return d32m_any(d32m_not(is_root(x, y))) ? d32_pow_rare(x, y) : d32_sqrt(x);
}
DEFINE_BLOCK(likely_root, PP, P, likely_root, )
DEFINE_PROBE(is_root, PP)

#define TUNED_BLOCKS {[OP_divide] = divide_ahead_block, [OP_sqrt] = prefetching_sqrt_block}
#define POWER_AS_ROOT {is_root_somewhere, likely_root_block}
#else
#define TUNED_BLOCKS {0}
#define POWER_AS_ROOT {0}
#endif

#endif
