/* Division with a remainder, on the exact values. Each result is the pair nearest to the true one,
 * which can have hundreds of bits. Call these between begin_quiet and end_quiet. */
#ifndef BIGINT_REMAINDER_H
#define BIGINT_REMAINDER_H

#include "../base/number.h"

/* The remainder has the sign of y if the quotient is floored, and of x if it is truncated. */
d32 divide_exactly(d32 x, d32 y, bool floored, bool want_quotient);

#endif
