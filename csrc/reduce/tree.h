/* Pairwise reduction over ROW logical lanes: term i goes to lane i mod ROW, each lane is combined
 * as a tree, and then the lanes are. Call these between begin_quiet and end_quiet. */
#ifndef REDUCE_TREE_H
#define REDUCE_TREE_H

#include <stdalign.h>

#include "../base/number.h"
#include "../elementwise/driver.h"

/* Room for the rows that each tier of a tree gathers: too much for a small thread's stack. */
struct tiers {
    alignas(64) d32 few[2][LEAF];
    d32 (*leaves)[LEAF];
};

/* For up to `count` terms. False if there is no memory. */
bool reserve_tiers(struct tiers *tiers, ptrdiff_t count);
void release_tiers(struct tiers *tiers);

/* The terms are x, or with `scaled_down` x * 2^-SUM_SCALE. */
#define SUM_SCALE 64
struct plan {
    enum operation combine;
    struct series x;
    bool scaled_down;
    struct tiers *tiers;
};

void run_pairs(enum operation op, struct series x, struct series y, d32 *out, ptrdiff_t count);

/* Folds the upper values onto the lower ones until `kept` are left, and returns how many are. */
ptrdiff_t halve(enum operation op, d32 *values, ptrdiff_t count, ptrdiff_t kept);

/* Requires: count > 0, and for OP_add_dd, count > ROW. */
d32 total(const struct plan *plan, ptrdiff_t count);

#endif
