#include "tree.h"

#include <stdalign.h>

#include "staging.h"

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
        ptrdiff_t half = (ptrdiff_t)1 << (63 - __builtin_clzll((unsigned long long)count - 1));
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

static const char *leaf_of(const struct plan *plan, struct series x, ptrdiff_t count,
                           d32 stage[LEAF])
{
    if (!x.first || (x.stride == sizeof(d32) && count == LEAF))
        return x.first;
    gather(stage, x.first, x.stride, count, sizeof(d32));
    return padded(plan, stage, count);
}

static void fold_leaf(const struct plan *plan, ptrdiff_t start, ptrdiff_t count, d32 row[ROW])
{
    alignas(64) d32 xs[LEAF], ys[LEAF];
    plan->leaf(leaf_of(plan, from(plan->x, start), count, xs),
               leaf_of(plan, from(plan->y, start), count, ys), (char *)row);
}

static bool is_worth_a_leaf(const struct plan *plan, ptrdiff_t count)
{
    return plan->leaf && count > 2 * ROW && count <= LEAF;
}

ptrdiff_t fold(const struct plan *plan, ptrdiff_t start, ptrdiff_t count, d32 row[ROW])
{
    if (is_worth_a_leaf(plan, count)) {
        fold_leaf(plan, start, count, row);
        return ROW;
    }
    alignas(64) d32 terms[LEAF];
    ptrdiff_t filled = 0, span = LEAF;
    if (count > LEAF) {
        while (span * FOLD_ROWS < count)
            span *= FOLD_ROWS;
        for (ptrdiff_t done = 0; done < count; done += span)
            filled += fold(plan, start + done, least(span, count - done), terms + filled);
    } else if (plan->y.first) {
        run_pairs(plan->multiply, from(plan->x, start), from(plan->y, start), terms,
                  filled = count);
    } else {
        gather(terms, from(plan->x, start).first, plan->x.stride, filled = count, sizeof(d32));
    }
    if (is_worth_a_leaf(plan, filled)) {
        active_path->folds[plan->combine](padded(plan, terms, filled), NULL, (char *)row);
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
