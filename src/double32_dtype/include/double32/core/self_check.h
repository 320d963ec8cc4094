/* Finds out at run time whether the arithmetic is what the kernels need. */
#ifndef D32_CORE_SELF_CHECK_H
#define D32_CORE_SELF_CHECK_H

#include "error_free.h"
#include "word.h"

#define D32_FAULT_DELETED_ERROR_TERM 1
#define D32_FAULT_UNFUSED_FMA 2
#define D32_FAULT_FLUSHED_SUBNORMALS 4
#define D32_FAULT_ROUNDING_MODE 8
#define D32_FAULT_APPROXIMATE_DIVISION 16
#define D32_FAULT_CONTRACTION 32

D32_FN d32i d32_fault_if(d32m found, int fault)
{
    return d32i_select(found, d32i_of(fault), d32i_of(0));
}

/* The word in [1, 2) with the low 23 bits of `noise` for a fraction. */
D32_FN d32w d32_probe_word(d32i noise)
{
    return d32w_from_bits(d32i_or(d32i_and(noise, d32i_of(0x7fffff)), d32w_bits(d32w_one())));
}

/* a * 2^23, for a in [1, 2). */
D32_FN d32i d32_probe_digits(d32w a) { return d32i_sub(d32w_bits(a), d32i_of(0x3f000000)); }

/* Whether a / b or sqrt(a) is not the nearest float32, for 1 <= b <= a < 2. The residuals are
 * small integers, so arithmetic modulo 2^32 finds them exactly. */
D32_FN d32m d32_probe_division(d32w a, d32w b)
{
    d32i dividend = d32i_shl(d32_probe_digits(a), 23);
    d32i divisor = d32_probe_digits(b);
    d32i root = d32_probe_digits(d32w_sqrt(a));
    d32i left = d32i_sub(dividend, d32i_mul(d32_probe_digits(d32w_div(a, b)), divisor));
    d32i over = d32i_sub(dividend, d32i_mul(root, root));
    return d32m_or(d32i_lt(divisor, d32i_shl(d32i_max(left, d32i_neg(left)), 1)),
                   d32i_lt(root, d32i_max(over, d32i_neg(over))));
}

/* Whether the error term of a * b is not exact, for a and b in [1, 2). */
D32_FN d32m d32_probe_product(d32w a, d32w b)
{
    d32 product = d32_two_prod(a, b);
    d32i digits = d32_probe_digits(d32_probe_word(d32w_bits(product.hi)));
    d32i rounded =
        d32i_shl(d32i_select(d32w_below(product.hi, 2.0f), digits, d32i_shl(digits, 1)), 23);
    d32i error = d32i_sub(d32i_mul(d32_probe_digits(a), d32_probe_digits(b)), rounded);
    return d32w_ne(d32w_mul(product.lo, d32w_of(0x1p46f)), d32w_from_int(error));
}

/* Whether a product reaches a later sum without being rounded. Most compilers fuse only a product
 * that has one use, which the first probe finds. Some also fuse one that has several, as the high
 * word of two_prod has, and then count its error twice. */
D32_FN d32m d32_probe_contraction(d32w one)
{
    d32w a = d32w_mul(one, d32w_of(0x1.0008p0f));
    d32w excess = d32w_sub(d32w_mul(a, a), one); /* 2^-12, or 2^-26 more if fused */
    d32w b = d32w_mul(one, d32w_of(0x1.0004p0f));
    d32 square = d32_two_prod(b, b);
    return d32m_or(d32w_ne(excess, d32w_of(0x1p-12f)),
                   d32w_ne(d32_fast_two_sum(square.hi, square.lo).lo, square.lo));
}

/* Zero if all is well, and otherwise the D32_FAULT bits. Pass a 1.0f that the compiler cannot
 * see, such as a kernel argument, so that it is the machine that answers. */
D32_COLD d32i d32_self_check(d32w one)
{
    d32w quarter_ulp = d32w_mul(one, d32w_of(0x1p-25f));
    d32w next = d32w_mul(one, d32w_of(0x1.000002p0f));
    d32m nearest = d32m_and(d32w_eq(d32w_add(one, quarter_ulp), one),
                            d32w_eq(d32w_sub(next, quarter_ulp), next));
    d32m deleted = d32w_iszero(d32_two_sum(one, quarter_ulp).lo);

    /* The second probe catches an fma that rounds to float64 on the way. */
    d32w near_tie = d32w_fma(next, d32w_of(0x1.fffffcp-25f), next);
    d32m unfused = d32m_or(d32w_iszero(d32_two_prod(next, next).lo),
                           d32m_and(nearest, d32w_ne(near_tie, next)));

    /* The subnormal goes through a product, a sum and a comparison, since some may flush while
     * others do not. NVIDIA's OpenCL, when it is told to flush, spares the products. */
    d32w subnormal = d32w_mul(quarter_ulp, d32w_of(0x1p-110f));
    d32w lifted = d32w_mul(d32w_add(subnormal, subnormal), d32w_div(one, quarter_ulp));
    d32m flushed = d32m_or(d32w_eq(subnormal, d32w_zero()), d32w_iszero(lifted));

    d32i faults = d32i_or(d32i_or(d32_fault_if(deleted, D32_FAULT_DELETED_ERROR_TERM),
                                  d32_fault_if(unfused, D32_FAULT_UNFUSED_FMA)),
                          d32i_or(d32_fault_if(flushed, D32_FAULT_FLUSHED_SUBNORMALS),
                                  d32_fault_if(d32m_not(nearest), D32_FAULT_ROUNDING_MODE)));

    /* Reassociation or another rounding mode would also upset these probes. */
    d32m contracted = d32m_and(d32m_and_not(nearest, deleted), d32_probe_contraction(one));
    faults = d32i_or(faults, d32_fault_if(contracted, D32_FAULT_CONTRACTION));

    d32i noise = d32w_bits(next);
    for (int probe = 0; probe < 64; probe++) {
        d32w a = d32_probe_word(noise);
        noise = d32i_mul(noise, d32i_of(1664525));
        d32w b = d32_probe_word(noise);
        d32m wrong = d32m_and(nearest, d32_probe_division(d32w_max(a, b), d32w_min(a, b)));
        faults = d32i_or(faults, d32_fault_if(wrong, D32_FAULT_APPROXIMATE_DIVISION));
        faults = d32i_or(faults, d32_fault_if(d32_probe_product(a, b), D32_FAULT_UNFUSED_FMA));
    }
    return faults;
}

#endif
