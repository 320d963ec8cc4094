#include "tree.h"

#include <stdlib.h>

#include "../base/strided.h"

bool reserve_tiers(struct tiers *tiers, ptrdiff_t count)
{
    size_t needed = 1;
    for (ptrdiff_t leaves = (count - 1) / LEAF; leaves > 0; leaves /= FOLD_ROWS)
        needed++;
    const size_t bytes = needed * sizeof *tiers->leaves;
    tiers->leaves = bytes <= sizeof tiers->few ? tiers->few : malloc(bytes);
    return tiers->leaves;
}

void release_tiers(struct tiers *tiers)
{
    if (tiers->leaves != tiers->few)
        free(tiers->leaves);
}

void run_pairs(enum operation op, struct series x, struct series y, d32 *out, ptrdiff_t count)
{
    char *data[] = {(char *)x.first, (char *)y.first, (char *)out};
    const ptrdiff_t strides[] = {x.stride, y.stride, sizeof *out};
    if (count <= 16)
        active_path->one_lane->blocks[op](data, strides, count);
    else
        run_quietly(op, data, strides, count);
}

ptrdiff_t halve(enum operation op, d32 *values, ptrdiff_t count, ptrdiff_t kept)
{
    while (count > kept) {
        ptrdiff_t half = (ptrdiff_t)1 << (bit_length((uint64_t)count - 1) - 1);
        run_pairs(op, adjacent(values), adjacent(values + half), values, count - half);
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

static ptrdiff_t fold(const struct plan *plan, int tier, struct series x, ptrdiff_t count,
                      d32 row[ROW]);

/* Puts at most a leaf of values in the tier's room, which reduce as the `count` terms do. Returns
 * how many. */
static ptrdiff_t fill_tier(const struct plan *plan, int tier, struct series x, ptrdiff_t count)
{
    static const int64_t down = -SUM_SCALE;
    d32 *terms = plan->tiers->leaves[tier];
    if (count <= LEAF) {
        if (plan->scaled_down)
            run_pairs(OP_scale2, x, (struct series){(const char *)&down, 0}, terms, count);
        else
            gather(terms, x.first, x.stride, count, PAIR);
        return count;
    }
    ptrdiff_t span = LEAF, filled = 0;
    while (span * FOLD_ROWS < count)
        span *= FOLD_ROWS;
    for (ptrdiff_t done = 0; done < count; done += span)
        filled += fold(plan, tier + 1, from(x, done), least(span, count - done), terms + filled);
    return filled;
}

/* Reduces `count` terms to a row, and returns how many of its lanes hold any. */
static ptrdiff_t fold(const struct plan *plan, int tier, struct series x, ptrdiff_t count,
                      d32 row[ROW])
{
    fold_loop *fold_leaf = active_path->folds[plan->combine];
    if (count == LEAF && fold_leaf && x.stride == PAIR && !plan->scaled_down) {
        fold_leaf(x.first, (char *)row);
        return ROW;
    }
    d32 *terms = plan->tiers->leaves[tier];
    ptrdiff_t filled = fill_tier(plan, tier, x, count);
    if (filled > 2 * ROW && fold_leaf) {
        fold_leaf(padded(plan, terms, filled), (char *)row);
        return ROW;
    }
    filled = halve(plan->combine, terms, filled, ROW);
    memcpy(row, terms, (size_t)filled * sizeof(d32));
    return filled;
}

d32 total(const struct plan *plan, ptrdiff_t count)
{
    d32 row[ROW];
    leaf_loop *whole_leaf = active_path->whole_leaves[plan->combine];
    if (whole_leaf && count <= LEAF && plan->x.stride == PAIR)
        whole_leaf(plan->x.first, count, (char *)row);
    else if (whole_leaf)
        whole_leaf((char *)plan->tiers->leaves[0], fill_tier(plan, 0, plan->x, count), (char *)row);
    else
        halve(plan->combine, row, fold(plan, 0, plan->x, count, row), 1);
    return row[0];
}
