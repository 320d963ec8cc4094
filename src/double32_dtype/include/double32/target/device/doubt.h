/* Raising the doubt, and the tests for words that a device might flush. */
#ifndef D32_TARGET_DEVICE_DOUBT_H
#define D32_TARGET_DEVICE_DOUBT_H

#include "encoding.h"

D32_FN void d32_doubt_if(bool condition) { d32_doubt = d32_doubt || condition; }

/* Under 2^-103, the last bits of a word lie below 2^-126. */
D32_FN bool d32u_is_small(d32u bits) { return d32u_size(bits) < 0x0c000000u; }

/* The same in one instruction, for a result of the device's own arithmetic. */
D32_FN bool d32w_is_small(d32w a) { return abs(a) < 0x1p-103f; }

/* The bits of a word's size, less 1. That makes those of a zero the largest of all. Doubling drops
 * the sign in the same instruction as the subtraction. A size needs no barrier, and without one the
 * compiler can work out that of a constant. */
D32_FN d32u d32w_doubled_size(d32w a) { return D32_CAST_TO_BITS(a) * 2u - 2u; }
D32_FN d32i d32w_size_unless_zero(d32w a) { return D32_AS(d32i, d32w_doubled_size(a) >> 1); }

/* Whether words of these sizes may have a product under 2^-limit that is not zero. The bits of a
 * word are about 2^23 times its logarithm plus 127, and never more. Products that have the same b
 * share the subtraction. */
D32_FN bool d32i_multiply_to_under(d32i a, d32i b, d32i limit)
{
    return a < ((254 - limit) << 23) - b;
}

#endif
