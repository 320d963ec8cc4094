/* IEEE 754 float32 arithmetic on bits, in integers alone: slow, and right on any device. */
#ifndef D32_TARGET_DEVICE_SOFT_FLOAT_H
#define D32_TARGET_DEVICE_SOFT_FLOAT_H

#include "encoding.h"

/* digits * 2^exponent */
typedef struct {
    d32u digits;
    d32i exponent;
} d32_unpacked;

/* The size of a finite word, with 24 digits unless it is zero. */
D32_FN d32_unpacked d32u_unpack(d32u bits)
{
    bool normal = d32u_field(bits) > 0;
    d32u digits = normal ? d32u_digits(bits) : d32u_size(bits);
    d32i shift = D32_LEADING_ZEROS(digits) - 8;
    d32_unpacked number;
    number.digits = digits << shift;
    number.exponent = (normal ? d32u_field(bits) : 1) - 150 - shift;
    return number;
}

/* n / 2^count, made odd if that is inexact: the last bit is sticky. Requires: count >= 0. */
D32_FN d32u d32u_shift_out(d32u n, d32i count)
{
    d32i shift = count < 31 ? count : 31;
    d32u kept = n >> shift;
    return kept | (kept << shift != n ? 1u : 0u);
}

/* The word nearest to digits * 2^exponent. Requires: with a sticky bit, 26 digits or more. */
D32_FN d32u d32u_pack(d32u sign, d32u digits, d32i exponent)
{
    d32i shift = D32_LEADING_ZEROS(digits | 1u);
    d32i field = exponent + 158 - shift;
    d32i normal_field = field > 1 ? field : 1;
    d32u quarters = d32u_shift_out(digits << shift, 6 + normal_field - field);
    d32u nearest = (quarters + 1u + ((quarters >> 2) & 1u)) >> 2;
    d32u size = field < 255 ? (D32_AS(d32u, normal_field - 1) << 23) + nearest : 0x7f800000u;
    return sign | (digits == 0u ? 0u : size);
}

/* a + b, where one of them is not finite. */
D32_FN d32u d32u_nonfinite_sum(d32u a, d32u b)
{
    return (a ^ b) == 0x80000000u ? 0x7fc00000u : d32u_size(a) < d32u_size(b) ? b : a;
}

/* a * b, where one of them is not finite. */
D32_FN d32u d32u_nonfinite_product(d32u a, d32u b)
{
    bool undefined = d32u_isnan(a) || d32u_isnan(b) || d32u_iszero(a) || d32u_iszero(b);
    return undefined ? 0x7fc00000u : d32u_sign(a ^ b) | 0x7f800000u;
}

D32_FN d32u d32u_soft_add(d32u a, d32u b)
{
    bool swap = d32u_size(a) < d32u_size(b);
    d32u larger = swap ? b : a;
    d32u smaller = swap ? a : b;
    d32i field = d32u_field(larger);
    d32i other_field = d32u_field(smaller);

    /* A subnormal has the scale of field 1, and no leading one. */
    d32u x = field > 0 ? d32u_digits(larger) << 5 : d32u_size(larger) << 6;
    d32u unaligned = other_field > 0 ? d32u_digits(smaller) << 5 : d32u_size(smaller) << 6;
    d32u y = d32u_shift_out(unaligned, field - other_field);
    d32u digits = d32u_sign(a ^ b) == 0u ? x + y : x - y;
    d32u sum = d32u_pack(d32u_sign(digits == 0u ? a & b : larger), digits, field - 155);
    return field == 255 ? d32u_nonfinite_sum(a, b) : sum;
}

/* high * 2^32 + low */
typedef struct {
    d32u high, low;
} d32_wide;

D32_FN d32_wide d32u_wide(d32u high, d32u low)
{
    d32_wide n;
    n.high = high;
    n.low = low;
    return n;
}

/* a * b * 2^14, for 24 digits each. */
D32_FN d32_wide d32u_wide_product(d32u a, d32u b)
{
    d32u middle = (a >> 12) * (b & 0xfffu) + (a & 0xfffu) * (b >> 12);
    d32u carried = middle + (((a & 0xfffu) * (b & 0xfffu)) >> 12);
    return d32u_wide((((a >> 12) * (b >> 12)) << 6) + (carried >> 6), (a * b) << 14);
}

/* As d32u_shift_out. */
D32_FN d32_wide d32u_wide_shift_out(d32_wide n, d32i count)
{
    d32i part = count & 31;
    d32u near = ((n.high << 1) << (31 - part)) | d32u_shift_out(n.low, part);
    d32u far = d32u_shift_out(n.high, count < 32 ? 0 : count - 32) | (n.low != 0u ? 1u : 0u);
    return d32u_wide(count < 32 ? n.high >> part : 0u, count < 32 ? near : far);
}

D32_FN d32_wide d32u_wide_negated_if(bool negate, d32_wide n)
{
    return d32u_wide(negate ? ~n.high + (n.low == 0u ? 1u : 0u) : n.high,
                     negate ? 0u - n.low : n.low);
}

D32_FN d32u d32u_soft_mul(d32u a, d32u b)
{
    d32_unpacked x = d32u_unpack(a);
    d32_unpacked y = d32u_unpack(b);
    d32_wide exact = d32u_wide_product(x.digits, y.digits);
    d32u digits = exact.high | (exact.low != 0u ? 1u : 0u);
    d32u product = d32u_pack(d32u_sign(a ^ b), digits, x.exponent + y.exponent + 18);
    return d32u_isnonfinite(a) || d32u_isnonfinite(b) ? d32u_nonfinite_product(a, b) : product;
}

/* The product and the addend start at bit 60 or 61, and the smaller is shifted into line. */
D32_FN d32u d32u_soft_fma(d32u a, d32u b, d32u c)
{
    d32_unpacked x = d32u_unpack(a);
    d32_unpacked y = d32u_unpack(b);
    d32_unpacked z = d32u_unpack(c);
    d32u product_sign = d32u_sign(a ^ b);
    d32i lead = x.exponent + y.exponent + 24 - z.exponent;
    bool product_leads = lead > 0 && x.digits != 0u && y.digits != 0u;
    d32_wide product = d32u_wide_product(x.digits, y.digits);
    d32_wide p =
        d32u_wide(product_leads ? product.high : z.digits << 6, product_leads ? product.low : 0u);
    d32_wide trailing =
        d32u_wide(product_leads ? z.digits << 6 : product.high, product_leads ? 0u : product.low);
    d32_wide q = d32u_wide_negated_if(product_sign != d32u_sign(c),
                                      d32u_wide_shift_out(trailing, lead > 0 ? lead : -lead));

    d32u low = p.low + q.low;
    d32u high = p.high + q.high + (low < p.low ? 1u : 0u);
    d32_wide size = d32u_wide_negated_if(d32u_sign(high) != 0u, d32u_wide(high, low));
    d32u sign = (high | low) == 0u ? product_sign & c
                                   : d32u_sign((product_leads ? product_sign : c) ^ high);
    d32i excess = 32 - D32_LEADING_ZEROS(size.high);
    d32u digits = ((size.high << 1) << (31 - excess)) | d32u_shift_out(size.low, excess);
    d32u sum = d32u_pack(sign, digits, z.exponent - 38 + (product_leads ? lead : 0) + excess);

    d32u with_nonfinite_product = d32u_nonfinite_sum(d32u_nonfinite_product(a, b), c);
    return d32u_isnonfinite(a) || d32u_isnonfinite(b) ? with_nonfinite_product
           : d32u_isnonfinite(c)                      ? c
                                                      : sum;
}

/* a / b, given the quotient for operands that are finite and not zero. */
D32_FN d32u d32u_with_special_quotients(d32u a, d32u b, d32u quotient)
{
    d32u sign = d32u_sign(a ^ b);
    bool infinite = d32u_isnonfinite(a) || d32u_iszero(b);
    bool zero = d32u_iszero(a) || d32u_isnonfinite(b);
    bool undefined = d32u_isnan(a) || d32u_isnan(b) || (infinite && zero);
    return undefined ? 0x7fc00000u : infinite ? sign | 0x7f800000u : zero ? sign : quotient;
}

/* Long division, seven bits at a time. */
D32_FN d32u d32u_soft_div(d32u a, d32u b)
{
    d32_unpacked x = d32u_unpack(a);
    d32_unpacked y = d32u_unpack(b);
    d32u divisor = y.digits | 0x800000u; /* never zero */
    d32u rest = x.digits;
    d32u digits = 0u;
    for (int round = 0; round < 4; round++) {
        d32u next = (rest << 7) / divisor;
        rest = (rest << 7) - next * divisor;
        digits = (digits << 7) + next;
    }
    d32u sign = d32u_sign(a ^ b);
    d32u quotient = d32u_pack(sign, digits | (rest != 0u ? 1u : 0u), x.exponent - y.exponent - 28);
    return d32u_with_special_quotients(a, b, quotient);
}

/* One bit of the root from each two of the operand. */
D32_FN d32u d32u_soft_sqrt(d32u a)
{
    d32_unpacked x = d32u_unpack(a);
    d32u unread = x.digits << (6 + (x.exponent & 1));
    d32u rest = 0u;
    d32u digits = 0u;
    for (int round = 0; round < 28; round++) {
        d32u grown = (rest << 2) | (unread >> 30);
        d32u trial = (digits << 2) | 1u;
        rest = grown >= trial ? grown - trial : grown;
        digits = (digits << 1) | (grown >= trial ? 1u : 0u);
        unread = unread << 2;
    }
    d32u root = d32u_pack(0u, digits | (rest != 0u ? 1u : 0u), (x.exponent >> 1) - 15);
    return d32u_iszero(a) || a == 0x7f800000u ? a : a > 0x7f800000u ? 0x7fc00000u : root;
}

/* An integer that orders as the word does, with both zeros at 0. */
D32_FN d32i d32u_rank(d32u bits)
{
    d32i size = D32_AS(d32i, d32u_size(bits));
    return d32u_sign(bits) == 0u ? size : -size;
}

#endif
