/* Products, quotients and roots of values that decay toward zero, on the words of scaled_target.h.
 * They have the bits and the exceptions of core/guards.h, whose limits they share. */
#ifndef PATHS_UNDERFLOW_LOOPS_H
#define PATHS_UNDERFLOW_LOOPS_H

#include "define_block.h"
#include "path.h"
#include "scaled_pairs.h"

/* One vector on its way through a block. */
struct scaled_lanes {
    d32 x, y;      /* the kernel's operands; x then holds its result */
    d32i exponent; /* the result is to be multiplied by 2^exponent */
    d32m nonzero;  /* where the exact result is not zero */
    d32m in_range;
    d32w sign;
};

/* The guard retries `tiny` lanes on their significands. Here they have no first try. */
D32_FN struct scaled_lanes on_significands(d32m tiny, d32m nonzero, d32 x, d32 y, d32i exponent)
{
    return (struct scaled_lanes){
        .x = significand_where(tiny, x),
        .y = significand_where(tiny, y),
        .exponent = d32i_select(tiny, exponent, d32i_of(0)),
        .nonzero = nonzero,
        .in_range = d32m_and(is_in_range(x), is_in_range(y)),
        .sign = d32w_flipsign(x.hi, y.hi),
    };
}

/* The product of the high words tells whether that of the pairs is under 2^-98, unless it is next
 * to that. It is taken 2^108 times as large, so that it cannot underflow. */
D32_FN struct scaled_lanes prepare_product(d32 x, d32 y)
{
    d32w leading = d32w_mul(d32w_mul(x.hi, d32w_of(0x1p54f)), d32w_mul(y.hi, d32w_of(0x1p54f)));
    d32m nonzero = d32w_isnonzero(leading);
    d32m small = d32w_below(leading, 0x1.ffffp-99f * 0x1p108f * SCALE * SCALE);
    d32i exponent = d32i_add(exponent_field(x.hi), exponent_field(y.hi));
    return on_significands(d32m_and(nonzero, small), nonzero, x, y,
                           d32i_sub(exponent, d32i_of(2 * SCALE_EXPONENT)));
}

/* As d32_is_tiny_division: floats are too far apart for a quotient to round up to 2^-88. */
D32_FN struct scaled_lanes prepare_quotient(d32 x, d32 y)
{
    d32w size = d32w_mul(d32w_abs(x.hi), d32w_of(0x1p88f));
    d32m small = d32w_lt(size, d32w_max(d32w_abs(y.hi), scaled_of(1.0f)));
    d32m nonzero = d32w_isnonzero(d32w_min_abs(x.hi, y.hi));
    d32i exponent = d32i_sub(exponent_field(x.hi), exponent_field(y.hi));
    struct scaled_lanes lanes = on_significands(d32m_and(nonzero, small), nonzero, x, y, exponent);
    lanes.in_range = d32m_and(lanes.in_range, d32i_lt(lanes.exponent, d32i_of(SCALE_EXPONENT)));
    return lanes;
}

/* As d32_sqrt_rare. */
D32_FN struct scaled_lanes prepare_root(d32 x)
{
    d32m tiny = d32w_below(x.hi, 0x1p-88f * SCALE);
    d32w up = d32w_select(tiny, d32w_of(0x1p64f), d32w_one());
    return (struct scaled_lanes){
        .x = times_word(x, up),
        .exponent = d32i_select(tiny, d32i_of(-32), d32i_of(0)),
        .nonzero = d32w_isnonzero(x.hi),
        .in_range = is_in_range(x),
        .sign = x.hi,
    };
}

D32_FN struct scaled_lanes prepare(enum operation op, d32 x, d32 y)
{
    return op == OP_sqrt     ? prepare_root(x)
           : op == OP_divide ? prepare_quotient(x, y)
                             : prepare_product(x, y);
}

D32_FN d32 run_kernel(enum operation op, d32 x, d32 y)
{
    return op == OP_sqrt     ? d32_select(d32_iszero(x), d32_of(0.0f), d32_sqrt_dd_nearest(x))
           : op == OP_divide ? d32_div_dd_nearest(x, y)
           : op == OP_square ? d32_mul_dd(x, x)
                             : d32_mul_dd_commuting(x, y);
}

/* Gives the lanes that are not `done` to the row's own block. */
D32_COLD void finish_with_guards(enum operation op, d32m done, d32 result, const char *x,
                                 const char *y, char *out)
{
    char xs[VECTOR_BYTES], ys[VECTOR_BYTES];
    store_pairs(xs, d32_select(done, d32_of(1.0f), load_pairs(x)));
    store_pairs(ys, d32_select(done, d32_of(1.0f), load_pairs(y)));
    char *data[] = {xs, signatures[op].inputs == 2 ? ys : out, out};
    active_path->blocks[op](data, (ptrdiff_t[3]){0}, 1);
    store_pairs(out, d32_select(done, result, load_pairs(out)));
}

D32_FN void finish(enum operation op, const struct scaled_lanes *lanes, const char *x,
                   const char *y, char *out)
{
    d32m unexpectedly_tiny = d32m_and(lanes->nonzero, d32w_below(lanes->x.hi, 0x1p-98f * SCALE));
    d32m done = d32m_and_not(d32m_and(lanes->in_range, is_in_range(lanes->x)), unexpectedly_tiny);
    d32 result = op == OP_sqrt ? from_scaled(lanes->x, lanes->exponent)
                               : rescale(done, lanes->x, lanes->exponent);
    result = d32_keep_sign(result, lanes->sign);
    if (D32_UNLIKELY(d32m_any(d32m_not(done))))
        finish_with_guards(op, done, result, x, y, out);
    else
        store_pairs(out, result);
}

/* In three passes over a few vectors, because one vector's steps form too long a chain for a CPU
 * to start on the next. */
#define BATCH_VECTORS 4
D32_FN void run_scaled(enum operation op, int inputs, char *const *data, const ptrdiff_t *steps,
                       ptrdiff_t vectors)
{
    const struct series xs = {data[0], steps[0]}, ys = {data[inputs - 1], steps[inputs - 1]},
                        out = {data[inputs], steps[inputs]};
    struct scaled_lanes batch[BATCH_VECTORS];
    for (ptrdiff_t start = 0; start < vectors; start += BATCH_VECTORS) {
        const ptrdiff_t count = least(BATCH_VECTORS, vectors - start);
        UNROLL(1)
        for (ptrdiff_t i = 0; i < count; i++)
            batch[i] = prepare(op, to_scaled(load_pairs(from(xs, start + i).first)),
                               to_scaled(load_pairs(from(ys, start + i).first)));
        UNROLL(1)
        for (ptrdiff_t i = 0; i < count; i++)
            batch[i].x = run_kernel(op, batch[i].x, batch[i].y);
        UNROLL(1)
        for (ptrdiff_t i = 0; i < count; i++)
            finish(op, &batch[i], from(xs, start + i).first, from(ys, start + i).first,
                   (char *)from(out, start + i).first);
    }
}

static void square_block(char *const *data, const ptrdiff_t *steps, ptrdiff_t vectors)
{
    run_scaled(OP_square, 1, data, steps, vectors);
}

static void multiply_block(char *const *data, const ptrdiff_t *steps, ptrdiff_t vectors)
{
    if (data[0] == data[1] && steps[0] == steps[1])
        square_block(data + 1, steps + 1, vectors);
    else
        run_scaled(OP_multiply, 2, data, steps, vectors);
}

static void divide_block(char *const *data, const ptrdiff_t *steps, ptrdiff_t vectors)
{
    run_scaled(OP_divide, 2, data, steps, vectors);
}

static void sqrt_block(char *const *data, const ptrdiff_t *steps, ptrdiff_t vectors)
{
    run_scaled(OP_sqrt, 1, data, steps, vectors);
}

/* These blocks pay wherever a guard would retry, which is under `guard_exponent`. On Intel's CPUs
 * they also pay where a kernel's last terms, some 2^-54 of its result, are subnormal. */
D32_FN d32m is_small(d32i exponent, int guard_exponent)
{
    return d32i_lt(exponent, d32i_of(has_slow_subnormals ? -126 + 54 : guard_exponent));
}

D32_FN d32m is_nonzero(d32 x) { return d32i_lt(d32i_of(0), size_bits(x.hi)); }

D32_FN d32m multiply_underflows(d32 x, d32 y)
{
    d32m small = is_small(d32i_add(exponent_field(x.hi), exponent_field(y.hi)), -98);
    return d32m_and(small, d32m_and(is_nonzero(x), is_nonzero(y)));
}

D32_FN d32m square_underflows(d32 x) { return multiply_underflows(x, x); }

D32_FN d32m divide_underflows(d32 x, d32 y)
{
    d32i of_x = exponent_field(x.hi), of_y = exponent_field(y.hi);
    d32m small = is_small(d32i_min(of_x, d32i_sub(of_x, of_y)), -88);
    return d32m_and(d32m_and(small, is_nonzero(x)), d32_isfinite(y));
}

D32_FN d32m sqrt_underflows(d32 x)
{
    return d32m_and(is_small(exponent_field(x.hi), -88), is_nonzero(x));
}

DEFINE_PROBE(multiply_underflows, PP)
DEFINE_PROBE(square_underflows, P)
DEFINE_PROBE(divide_underflows, PP)
DEFINE_PROBE(sqrt_underflows, P)

#define UNDERFLOW_CASE(name) [OP_##name] = {name##_underflows_somewhere, name##_block}
#define UNDERFLOW_CASES \
    {UNDERFLOW_CASE(multiply), UNDERFLOW_CASE(square), UNDERFLOW_CASE(divide), UNDERFLOW_CASE(sqrt)}

#endif
