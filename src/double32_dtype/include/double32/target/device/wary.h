/* The primitives for a device that may flush subnormals, divide approximately and not fuse fma.
 *
 * Each gives IEEE 754's result or raises the doubt. While none is raised, every word is a multiple
 * of 2^-126. So is any sum of such words, which is why sums need no test. */
#ifndef D32_TARGET_DEVICE_WARY_H
#define D32_TARGET_DEVICE_WARY_H

#include "division.h"

D32_FN void d32_doubt_if(bool condition) { d32_doubt = d32_doubt || condition; }
D32_FN d32w d32w_hidden(d32w a) { return D32_WORD(D32_BITS(a)); }

/* Under 2^-103, the last bits of a word lie below 2^-126. */
D32_FN bool d32u_is_small(d32u bits) { return d32u_size(bits) < 0x0c000000u; }

D32_FN d32w d32w_admit(d32w a)
{
    d32u bits = D32_BITS(a);
    d32_doubt_if((d32u_is_small(bits) && !d32u_iszero(bits)) || d32u_isnonfinite(bits));
    return a;
}

/* Whether a * b may be under 2^-limit without being zero. The bits of a word are about 2^23 times
 * its logarithm plus 127, and never more; taking 1 off makes those of a zero the largest. */
D32_FN bool d32w_product_is_under(d32w a, d32w b, d32u limit)
{
    return d32u_size(D32_BITS(a) - 1u) + d32u_size(D32_BITS(b) - 1u) < (254u - limit) << 23;
}

D32_FN d32w d32w_add(d32w a, d32w b) { return d32w_hidden(a) + d32w_hidden(b); }
D32_FN d32w d32w_sub(d32w a, d32w b) { return d32w_hidden(a) - d32w_hidden(b); }

/* A product that overflows is in doubt because the software fma would not notice. */
D32_FN d32w d32w_mul(d32w a, d32w b)
{
    d32w product = d32w_hidden(a) * d32w_hidden(b);
    d32_doubt_if(d32w_product_is_under(a, b, 103u));
    if (!D32_TRUSTS_FMA)
        d32_doubt_if(d32u_isnonfinite(D32_BITS(product)));
    return product;
}

D32_FN bool d32_has_fma(void) { return D32_TRUSTS_FMA; }

/* Dekker's product needs all 48 of its bits in range, so a tiny one is summed at a larger scale. */
D32_FN d32w d32w_unfused_fma(d32w a, d32w b, d32w c)
{
    bool lifted = d32w_product_is_under(a, b, 60u) && d32u_field(D32_BITS(c)) < 127 + 60;
    d32w up = lifted ? 0x1p48f : 1.0f;
    return d32w_mul(d32w_software_fma(d32w_mul(a, up), b, d32w_mul(c, up)),
                    lifted ? 0x1p-48f : 1.0f);
}

/* From 2^-79 up, all 48 bits of a product lie at or above 2^-126. */
D32_FN d32w d32w_fma(d32w a, d32w b, d32w c)
{
    if (!D32_TRUSTS_FMA)
        return d32w_unfused_fma(a, b, c);
    d32w sum = fma(d32w_hidden(a), d32w_hidden(b), d32w_hidden(c));
    d32_doubt_if(d32w_product_is_under(a, b, 79u) && d32u_is_small(D32_BITS(sum)));
    return sum;
}

/* Zero divided by a normal word is the only guess that is taken on trust. */
D32_FN d32w d32w_div(d32w a, d32w b)
{
    d32u x = D32_BITS(a);
    d32u y = D32_BITS(b);
    d32u guess = D32_BITS(D32_GUESS_QUOTIENT(D32_WORD(x), D32_WORD(y)));
    bool normal = d32u_divide_normally(x, y);
    d32u quotient = normal && !D32_TRUSTS_DIVISION ? d32u_corrected_quotient(x, y) : guess;
    d32_doubt_if(normal ? d32u_is_small(quotient) : !(d32u_iszero(x) && d32u_isnormal(y)));
    return D32_WORD(quotient);
}

/* A subnormal was in doubt when it was admitted or made. */
D32_FN d32w d32w_sqrt(d32w a)
{
    d32u x = D32_BITS(a);
    d32u root =
        D32_TRUSTS_DIVISION ? D32_BITS(D32_GUESS_ROOT(D32_WORD(x))) : d32u_corrected_root(x);
    d32u special = d32u_field(x) == 0 ? d32u_sign(x) : x == 0x7f800000u ? x : 0x7fc00000u;
    return D32_WORD(d32u_isnormal(x) && d32u_sign(x) == 0u ? root : special);
}

/* Where a compiler assumes that there is no NaN, a comparison with one can go either way. */
D32_FN d32w d32w_compared(d32w a)
{
    d32_doubt_if(d32u_isnan(D32_BITS(a)));
    return d32w_hidden(a);
}

D32_FN d32m d32w_eq(d32w a, d32w b) { return d32w_compared(a) == d32w_compared(b); }
D32_FN d32m d32w_ne(d32w a, d32w b) { return d32w_compared(a) != d32w_compared(b); }
D32_FN d32m d32w_lt(d32w a, d32w b) { return d32w_compared(a) < d32w_compared(b); }
D32_FN d32m d32w_le(d32w a, d32w b) { return d32w_compared(a) <= d32w_compared(b); }

/* A caller that can redo what is in doubt may leave the cold paths out, which compiles faster. */
D32_FN bool d32_is_cold(bool condition)
{
    if (D32_TAKES_COLD_PATHS)
        return condition;
    d32_doubt_if(condition);
    return false;
}

#include "moves.h"

#endif
