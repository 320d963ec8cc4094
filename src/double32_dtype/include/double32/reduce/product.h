/* The steps of a sum of products. docs/order.md says in what order they are taken. */
#ifndef D32_REDUCE_PRODUCT_H
#define D32_REDUCE_PRODUCT_H

#include "../core/error_free.h"
#include "../core/pair.h"

/* A sum of a few products, as four words that are not renormalized. The two kinds of cross term
 * stay apart until its end, so that swapping x and y changes no bit. */
typedef struct {
    d32w hi, lo, left, right;
} d32_run;

/* x * y in 4 operations: what d32_continue_run makes of a run of zeros. */
D32_FN d32_run d32_start_run(d32 x, d32 y)
{
    d32 high = d32_two_prod(x.hi, y.hi); /* exact */
    d32_run run;
    run.hi = high.hi;
    run.lo = high.lo;
    run.left = d32w_mul(x.lo, y.hi);
    run.right = d32w_mul(x.hi, y.lo);
    return run;
}

/* run + x * y in 10 operations: a two_sum whose one error term takes in the product's. The low
 * word grows with each call, and the error with it; docs/accuracy.md has the bound. */
D32_FN d32_run d32_continue_run(d32_run run, d32 x, d32 y)
{
    d32w total = d32w_add(run.hi, d32w_mul(x.hi, y.hi));
    d32w minus_part = d32w_sub(run.hi, total);
    d32w sum_error = d32w_sub(run.hi, d32w_add(total, minus_part)); /* exact */
    d32w product_error = d32w_fma(x.hi, y.hi, minus_part);
    d32_run next;
    next.hi = total;
    next.lo = d32w_add_aside(run.lo, d32w_add(sum_error, product_error));
    next.left = d32w_fma(x.lo, y.hi, run.left);
    next.right = d32w_fma(x.hi, y.lo, run.right);
    return next;
}

D32_FN d32 d32_finish_run(d32_run run)
{
    return d32_pair(run.hi, d32w_add(run.lo, d32w_add(run.left, run.right)));
}

/* a + b in 8 operations, for words that are not renormalized. */
D32_FN d32 d32_join_runs(d32 a, d32 b)
{
    d32 high = d32_two_sum(a.hi, b.hi); /* exact */
    return d32_pair(high.hi, d32w_add(d32w_add(a.lo, b.lo), high.lo));
}

/* The canonical pair for the joined runs of a leaf. Each zero in it is +0, so that filling a leaf
 * up with zero terms changes no bit. */
D32_FN d32 d32_finish_leaf(d32 sum)
{
    d32 pair = d32_with_plain_zero(d32_two_sum(sum.hi, sum.lo));
    return d32_pair(d32w_select(d32_iszero(pair), d32w_zero(), pair.hi), pair.lo);
}

#endif
