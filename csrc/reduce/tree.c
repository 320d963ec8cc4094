#include "tree.h"

#include <stdalign.h>

#include "../base/strided.h"

void run_pairs(enum operation op, struct series x, struct series y, d32 *out, ptrdiff_t count)
{
    char *data[] = {(char *)x.first, (char *)y.first, (char *)out};
    const ptrdiff_t strides[] = {x.stride, y.stride, sizeof *out};
    if (count <= 16)
        active_path->one_lane->blocks[op](data, strides, count);
    else
        run_quietly(op, data, strides, count);
}

ptrdiff_t halve(enum operation op, d32 *values, ptrdiff_t count, ptrdiff_t kept, ptrdiff_t width)
{
    while (count > kept) {
        ptrdiff_t half = (ptrdiff_t)1 << (bit_length((uint64_t)count - 1) - 1);
        run_pairs(op, adjacent(values), adjacent(values + half * width), values,
                  (count - half) * width);
        count = half;
    }
    return count;
}

/* Fills a leaf up with what changes nothing: zeros in a sum, and a repeat in a maximum. */
static const char *padded(const struct plan *plan, d32 leaf[LEAF], ptrdiff_t count)
{
    if (plan->combine == OP_add_dd || plan->combine == OP_add_dd_fast)
        memset(leaf + count, 0, (size_t)(LEAF - count) * sizeof(d32));
    else
        gather(leaf + count, (char *)leaf, 0, LEAF - count, sizeof(d32));
    return (const char *)leaf;
}

/* The terms where they lie if they are adjacent, or else a copy. */
static const char *as_adjacent(struct series x, ptrdiff_t count, d32 stage[LEAF])
{
    if (x.stride == sizeof(d32))
        return x.first;
    gather(stage, x.first, x.stride, count, sizeof(d32));
    return (const char *)stage;
}

static void fold_products(struct series x, struct series y, ptrdiff_t count, d32 row[ROW])
{
    alignas(64) d32 x_stage[LEAF], y_stage[LEAF];
    const char *xs = as_adjacent(x, count, x_stage), *ys = as_adjacent(y, count, y_stage);
    if (count == LEAF) {
        active_path->dot_fold(xs, ys, (char *)row);
        return;
    }
    alignas(64) d32 last[2][ROW];
    const ptrdiff_t left = count % ROW, done = count - left;
    for (int lane = 0; lane < ROW; lane++)
        last[0][lane] = last[1][lane] = d32_of(0);
    gather(last[0], xs + 8 * done, sizeof(d32), left, sizeof(d32));
    gather(last[1], ys + 8 * done, sizeof(d32), left, sizeof(d32));
    active_path->dot_rows(xs, ys, done / ROW, (const char *)last, (char *)row);
}

ptrdiff_t fold(const struct plan *plan, ptrdiff_t start, ptrdiff_t count, d32 row[ROW])
{
    const struct series x = from(plan->x, start), y = from(plan->y, start);
    fold_loop *fold_leaf = active_path->folds[plan->combine];
    alignas(64) d32 terms[LEAF];
    ptrdiff_t filled = count;
    if (count > LEAF) {
        ptrdiff_t span = LEAF;
        while (span * FOLD_ROWS < count)
            span *= FOLD_ROWS;
        filled = 0;
        for (ptrdiff_t done = 0; done < count; done += span)
            filled += fold(plan, start + done, least(span, count - done), terms + filled);
    } else if (y.first && plan->multiply == OP_mul_dd) {
        fold_products(x, y, count, row);
        return least(count, ROW);
    } else if (y.first) {
        run_pairs(plan->multiply, x, y, terms, count);
    } else if (count == LEAF && fold_leaf) {
        fold_leaf(as_adjacent(x, count, terms), NULL, (char *)row);
        return ROW;
    } else {
        gather(terms, x.first, x.stride, count, sizeof(d32));
    }
    if (filled > 2 * ROW && fold_leaf) {
        fold_leaf(padded(plan, terms, filled), NULL, (char *)row);
        return ROW;
    }
    filled = halve(plan->combine, terms, filled, ROW, 1);
    memcpy(row, terms, (size_t)filled * sizeof(d32));
    return filled;
}

d32 total(const struct plan *plan, ptrdiff_t count)
{
    d32 row[ROW];
    halve(plan->combine, row, fold(plan, 0, count, row), 1, 1);
    return row[0];
}
