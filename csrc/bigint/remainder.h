/* Division with a remainder, on the exact values. Each result is the pair nearest to the true one,
 * which can have hundreds of bits. Call these between begin_quiet and end_quiet. */
#ifndef BIGINT_REMAINDER_H
#define BIGINT_REMAINDER_H

#include "../base/number.h"

d32 pair_fmod(d32 x, d32 y);      /* has the sign of x */
d32 pair_remainder(d32 x, d32 y); /* has the sign of y */
d32 pair_floor_divide(d32 x, d32 y);

#endif
