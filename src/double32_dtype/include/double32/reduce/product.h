/* The steps of a sum of products. docs/order.md says in what order they are taken. */
#ifndef D32_REDUCE_PRODUCT_H
#define D32_REDUCE_PRODUCT_H

#include "../core/pair.h"

/* sum + x * y in 10 operations, as two words that are not renormalized: a two_sum whose one error
 * term takes in the product's. The low word grows with each call, and the error with it. */
D32_FN d32 d32_accumulate(d32 sum, d32 x, d32 y)
{
    d32w total = d32w_add(sum.hi, d32w_mul(x.hi, y.hi));
    d32w minus_part = d32w_sub(sum.hi, total);
    d32w sum_error = d32w_sub(sum.hi, d32w_add(total, minus_part)); /* exact */
    d32w product_error =
        d32w_fma(x.lo, y.hi, d32w_fma(x.hi, y.lo, d32w_fma(x.hi, y.hi, minus_part)));
    return d32_pair(total, d32w_add_aside(sum.lo, d32w_add(sum_error, product_error)));
}

#endif
