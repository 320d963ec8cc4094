#include "dot.h"

#include "nonfinite.h"

#define BATCH 16     /* the leaves whose runs are joined together, so as to fill the vectors */
#define DOT_SCALE 88 /* with each factor over 2^88, 2^47 terms have a finite sum */

/* Too much for a small thread's stack. */
static _Thread_local struct {
    d32 x[LEAF], y[LEAF], sums[BATCH * ROW], sums_again[BATCH * ROW];
    char for_tile[TILE_SCRATCH_BYTES + CACHE_LINE];
} scratch;

/* The factors of a leaf where they lie if they can be used so, or else a copy. */
static const char *as_adjacent(struct series x, ptrdiff_t count, bool scaled_down, d32 buffer[LEAF])
{
    if (x.stride == PAIR && !scaled_down)
        return x.first;
    gather(buffer, x.first, x.stride, count, PAIR);
    for (ptrdiff_t i = 0; scaled_down && i < count; i++)
        buffer[i] = d32_times_pow2(buffer[i], d32w_pow2(-DOT_SCALE));
    return (const char *)buffer;
}

static void sum_runs(struct series x, struct series y, ptrdiff_t count, bool scaled_down,
                     d32 row[ROW])
{
    active_path->dot_runs(as_adjacent(x, count, scaled_down, scratch.x),
                          as_adjacent(y, count, scaled_down, scratch.y), count, (char *)row);
}

/* Turns a row for each leaf into a pair for each leaf. */
static void join_runs(d32 sums[BATCH * ROW], ptrdiff_t leaves)
{
    for (ptrdiff_t i = leaves * ROW; i % (2 * ROW); i++) /* whole vectors read on so far */
        sums[i] = d32_of(0);
    for (ptrdiff_t joins = leaves * ROW / 2; joins >= leaves; joins /= 2)
        (joins > 4 ? active_path : active_path->one_lane)->join_neighbours((char *)sums, joins);
    for (ptrdiff_t i = 0; i < leaves; i++)
        sums[i] = d32_finish_leaf(sums[i]);
}

/* The leaves wait in a stack that counts in binary: each is added as soon as its neighbour is
 * there. */
static d32 long_dot(struct series x, struct series y, ptrdiff_t length, bool scaled_down,
                    d32 sums[BATCH * ROW])
{
    d32 waiting[64];
    int height = 0;
    for (ptrdiff_t leaf = 0, leaves = parts(length, LEAF); leaf < leaves;) {
        const ptrdiff_t batch = least(BATCH, leaves - leaf);
        for (ptrdiff_t i = 0, start = leaf * LEAF; i < batch; i++, start += LEAF)
            sum_runs(from(x, start), from(y, start), least(LEAF, length - start), scaled_down,
                     sums + i * ROW);
        join_runs(sums, batch);
        for (ptrdiff_t i = 0; i < batch; i++, leaf++) {
            for (ptrdiff_t before = leaf; before & 1; before >>= 1)
                sums[i] = d32_add_dd(waiting[--height], sums[i]);
            waiting[height++] = sums[i];
        }
    }
    d32 sum = height ? waiting[--height] : d32_of(0);
    while (height)
        sum = d32_add_dd(waiting[--height], sum);
    return sum;
}

d32 dot_without_overflow(struct series x, struct series y, ptrdiff_t length)
{
    return d32_ldexp(long_dot(x, y, length, true, scratch.sums_again), 2 * DOT_SCALE);
}

static struct series x_of(const struct dots *dots, ptrdiff_t i)
{
    return (struct series){dots->x.first + i * dots->x_step, dots->x.stride};
}

static struct series y_of(const struct dots *dots, ptrdiff_t i)
{
    return (struct series){dots->y.first + i * dots->y_step, dots->y.stride};
}

/* Each of these sums some of the dots from `start` on, and returns how many. */
typedef ptrdiff_t method(const struct dots *dots, ptrdiff_t start, d32 sums[BATCH * ROW]);

static ptrdiff_t short_dots(const struct dots *dots, ptrdiff_t start, d32 sums[BATCH * ROW])
{
    char *xs = (char *)scratch.x, *ys = (char *)scratch.y;
    const ptrdiff_t lanes = active_path->lanes,
                    vectors = least(TILE_VECTORS, LEAF / (dots->length * lanes));
    const ptrdiff_t batch = least(vectors * lanes, dots->count - start),
                    width = parts(batch, lanes) * lanes;
    pack(xs, (struct matrix){(char *)x_of(dots, start).first, dots->x.stride, dots->x_step},
         dots->length, batch, width);
    pack(ys, (struct matrix){(char *)y_of(dots, start).first, dots->y.stride, dots->y_step},
         dots->length, batch, width);
    const struct factors x = {xs, 0, width * PAIR, lanes * PAIR},
                         y = {ys, 0, width * PAIR, lanes * PAIR};
    active_path->tile_of_dots(&x, &y, dots->length, width / lanes, (char *)sums,
                              at_cache_line(scratch.for_tile));
    return batch;
}

static ptrdiff_t dots_of_one_leaf(const struct dots *dots, ptrdiff_t start, d32 sums[BATCH * ROW])
{
    const ptrdiff_t batch = least(BATCH, dots->count - start);
    for (ptrdiff_t i = 0; i < batch; i++)
        sum_runs(x_of(dots, start + i), y_of(dots, start + i), dots->length, false, sums + i * ROW);
    join_runs(sums, batch);
    return batch;
}

static void recompute(struct series x, struct series y, ptrdiff_t length, char *out)
{
    recompute_nonfinite((struct product){
        {(char *)x.first, 0, x.stride}, {(char *)y.first, y.stride, 0}, {out, 0, 0}, 1, length, 1});
}

void dot_product(struct series x, struct series y, ptrdiff_t length, char *out)
{
    const bool is_adjacent = x.stride == PAIR && y.stride == PAIR;
    if (length == 0 || length > LEAF)
        store_pairs(out, long_dot(x, y, length, false, scratch.sums));
    else if (length <= (is_adjacent ? FEW_TERMS / 2 : FEW_TERMS))
        active_path->one_lane->short_dot(x, y, length, out);
    else if (is_adjacent)
        active_path->dot_leaf(x.first, y.first, length, out);
    else
        active_path->dot_leaf(as_adjacent(x, length, false, scratch.x),
                              as_adjacent(y, length, false, scratch.y), length, out);
    if (d32_isnonfinite(load_pairs(out)))
        recompute(x, y, length, out);
}

void dot_products(const struct dots *dots)
{
    ptrdiff_t i = 0;
    method *sum_some = dots->length > FEW_TERMS ? dots_of_one_leaf : short_dots;
    while (dots->length > 0 && dots->length <= LEAF && dots->count - i >= 4) {
        d32 *sums = scratch.sums;
        for (d32 *sum = sums, *end = sums + sum_some(dots, i, sums); sum < end; sum++, i++) {
            char *out = dots->out + i * dots->out_step;
            store_pairs(out, *sum);
            if (d32_isnonfinite(*sum))
                recompute(x_of(dots, i), y_of(dots, i), dots->length, out);
        }
    }
    for (; i < dots->count; i++)
        dot_product(x_of(dots, i), y_of(dots, i), dots->length, dots->out + i * dots->out_step);
}
