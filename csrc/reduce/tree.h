/* Pairwise reduction over ROW logical lanes: term i goes to lane i mod ROW, each lane is combined
 * as a tree, and then the lanes are. Call these between begin_quiet and end_quiet. */
#ifndef REDUCE_TREE_H
#define REDUCE_TREE_H

#include "../base/number.h"
#include "../elementwise/driver.h"

#define LEAF (ROW * FOLD_ROWS)

/* The terms are x, or x times y. */
struct plan {
    enum operation combine, multiply;
    struct series x, y;
};

void run_pairs(enum operation op, struct series x, struct series y, d32 *out, ptrdiff_t count);

/* Folds the upper values onto the lower ones until `kept` are left. Each is `width` pairs wide. */
ptrdiff_t halve(enum operation op, d32 *values, ptrdiff_t count, ptrdiff_t kept, ptrdiff_t width);

/* Reduces `count` terms to a row, and returns how many of its lanes hold any. */
ptrdiff_t fold(const struct plan *plan, ptrdiff_t start, ptrdiff_t count, d32 row[ROW]);

/* Requires: count > 0. */
d32 total(const struct plan *plan, ptrdiff_t count);

#endif
