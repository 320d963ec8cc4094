/* fma for targets that have no fused one, from Dekker's product and a sum rounded to odd.
 * Requires: |a| and |b| are below 2^115, and a * b is zero or in [2^-102, 2^127).
 * The method is Boldo and Melquiond's. */
#ifndef D32_CORE_SOFTWARE_FMA_H
#define D32_CORE_SOFTWARE_FMA_H

#include "convert.h"
#include "error_free.h"
#include "pair.h"
#include "word.h"

D32_FN d32w d32w_software_fma(d32w a, d32w b, d32w c)
{
    d32 product = d32_two_prod_dekker(a, b, d32w_of(4097.0f));
    d32 sum = d32_two_sum(c, product.hi);
    d32w fused = d32w_add(sum.hi, d32_to_odd_hi(d32_two_sum(sum.lo, product.lo)));

    /* The plain sum has the right zeros and infinities. */
    return d32w_select(d32m_or(d32w_iszero(product.lo), d32w_isnonfinite(fused)), sum.hi, fused);
}

#endif
