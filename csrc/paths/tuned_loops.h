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

/* On Intel's CPUs, a step that meets a subnormal takes as long as a hundred others. So these do not
 * run the kernel on lanes that its guard is sure to retry. */
D32_FN d32m is_tiny_product(d32 x, d32 y)
{
    return d32m_and(d32w_below(d32w_mul(x.hi, y.hi), 0x1p-99f),
                    d32w_isnonzero(d32w_min_abs(x.hi, y.hi)));
}

D32_FN d32m is_tiny_quotient(d32 x, d32 y) { return d32_is_tiny_division(x, d32w_div(x.hi, y.hi)); }

D32_FN d32 tiny_product(d32 x, d32 y)
{
    d32 factor = d32_select(is_tiny_product(x, y), d32_of(0.0f), x);
    return d32_guard_product(x, y, d32_mul_dd_commuting(factor, y));
}

D32_FN d32 tiny_quotient(d32 x, d32 y) { return d32_div_rare(is_tiny_quotient(x, y), x, y); }

DEFINE_BLOCK(tiny_product, PP, P, tiny_product, )
DEFINE_BLOCK(tiny_quotient, PP, P, tiny_quotient, )

/* Testing every vector would slow ordinary data, so the first of a span chooses for the rest. */
#define SPAN_VECTORS 128
D32_FN void choose_by_span(d32m (*is_unusual)(d32, d32), block_loop *unusual, block_loop *usual,
                           char *const *data, const ptrdiff_t *steps, ptrdiff_t vectors)
{
    for (ptrdiff_t done = 0; done < vectors; done += SPAN_VECTORS) {
        char *at[] = {data[0] + done * steps[0], data[1] + done * steps[1],
                      data[2] + done * steps[2]};
        block_loop *block = d32m_any(is_unusual(LOAD_PP(at))) ? unusual : usual;
        block(at, steps, least(SPAN_VECTORS, vectors - done));
    }
}

static void tuned_multiply(char *const *data, const ptrdiff_t *steps, ptrdiff_t vectors)
{
    choose_by_span(is_tiny_product, tiny_product_block, multiply_block, data, steps, vectors);
}

static void tuned_divide(char *const *data, const ptrdiff_t *steps, ptrdiff_t vectors)
{
    choose_by_span(is_tiny_quotient, tiny_quotient_block, divide_ahead_block, data, steps, vectors);
}

static void square_second(char *const *data, const ptrdiff_t *steps, ptrdiff_t vectors)
{
    square_block(data + 1, steps + 1, vectors);
}

static void tuned_square(char *const *data, const ptrdiff_t *steps, ptrdiff_t vectors)
{
    choose_by_span(is_tiny_product, tiny_product_block, square_second,
                   (char *[]){data[0], data[0], data[1]},
                   (ptrdiff_t[]){steps[0], steps[0], steps[1]}, vectors);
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

static void tuned_power(char *const *data, const ptrdiff_t *steps, ptrdiff_t vectors)
{
    choose_by_span(is_root, likely_root_block, power_block, data, steps, vectors);
}

#define TUNED_BLOCKS                 \
    {[OP_multiply] = tuned_multiply, \
     [OP_square] = tuned_square,     \
     [OP_divide] = tuned_divide,     \
     [OP_power] = tuned_power}
#else
#define TUNED_BLOCKS {0}
#endif

#endif
