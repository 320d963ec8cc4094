/* The nearest quotient and root, from a device's guesses, which may be 30 ulp off. The residual of
 * a guess is a small integer, so arithmetic modulo 2^32 finds it exactly. There are no ties. */
#ifndef D32_TARGET_DEVICE_DIVISION_H
#define D32_TARGET_DEVICE_DIVISION_H

#include "encoding.h"

/* The exponent field of a / b. */
D32_FN d32i d32u_quotient_field(d32u a, d32u b)
{
    return d32u_field(a) - d32u_field(b) + (d32u_digits(a) < d32u_digits(b) ? 126 : 127);
}

D32_FN bool d32u_divide_normally(d32u a, d32u b)
{
    bool in_range = D32_AS(d32u, d32u_quotient_field(a, b) - 1) < 254u;
    return d32u_isnormal(a) && d32u_isnormal(b) && in_range;
}

/* About residual / slope, toward zero. */
D32_FN d32u d32u_steps(d32u residual, d32u slope)
{
    float steps = D32_GUESS_QUOTIENT(D32_AS(float, D32_AS(d32i, residual)), D32_AS(float, slope));
    return D32_AS(d32u, D32_AS(d32i, steps));
}

/* One up if `excess` is above the limit, and one down if it is not above minus the limit. */
D32_FN d32u d32u_last_step(d32u digits, d32u excess, d32u limit)
{
    d32i over = D32_AS(d32i, excess);
    d32i most = D32_AS(d32i, limit);
    return digits + (over > most ? 1u : 0u) - (over <= -most ? 1u : 0u);
}

/* Requires: d32u_divide_normally. */
D32_FN d32u d32u_corrected_quotient(d32u a, d32u b)
{
    d32u divisor = d32u_digits(b);
    d32u doubled = d32u_digits(a) < divisor ? 1u : 0u; /* so that the quotient is in [1, 2) */
    d32u dividend = d32u_digits(a) << (23u + doubled);
    float guess = D32_GUESS_QUOTIENT(D32_WORD(d32u_significand(a) + (doubled << 23)),
                                     D32_WORD(d32u_significand(b)));
    d32u rough = D32_BITS(guess) - 0x3f000000u;
    d32u close = rough + d32u_steps(dividend - rough * divisor, divisor);
    d32u digits = d32u_last_step(close, (dividend - close * divisor) << 1, divisor);
    return d32u_sign(a ^ b) + (D32_AS(d32u, d32u_quotient_field(a, b) - 1) << 23) + digits;
}

/* Requires: a is positive and normal. */
D32_FN d32u d32u_corrected_root(d32u a)
{
    d32u doubled = (~a >> 23) & 1u; /* so that the exponent is even */
    d32u square = d32u_digits(a) << (23u + doubled);
    float guess = D32_GUESS_ROOT(D32_WORD(d32u_significand(a) + (doubled << 23)));
    d32u rough = D32_BITS(guess) - 0x3f000000u;
    d32u close = rough + d32u_steps(square - rough * rough, rough << 1);
    d32u digits = d32u_last_step(close, square - close * close, close);
    return ((((a >> 23) + 125u) >> 1) << 23) + digits;
}

#endif
