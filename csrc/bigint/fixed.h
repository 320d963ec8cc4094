/* Pairs as exact fixed-point numbers. The unit is a quarter of the quantum, which leaves one bit
 * to round on and one to remember an inexact tail. */
#ifndef BIGINT_FIXED_H
#define BIGINT_FIXED_H

#include "../base/number.h"
#include "natural.h"

#define FIXED_POINT 151

/* The pair nearest to (units + a fraction, if inexact) * 2^-FIXED_POINT. Uses up `units`.
 * Call it between begin_quiet and end_quiet. */
d32 pair_from_fixed(struct natural *units, bool inexact);

/* |x| in units. Requires: x is finite and canonical. */
void fixed_from_pair(struct natural *units, d32 x);

#endif
