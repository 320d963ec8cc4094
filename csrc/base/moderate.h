/* Reading the hardware's flags costs more than a few terms do, so short calls look at their
 * operands first. */
#ifndef BASE_MODERATE_H
#define BASE_MODERATE_H

#include <stdbool.h>
#include <string.h>

#include "compiler.h"
#include "strided.h"

#define MOST_CHECKED_PAIRS 12

/* Whether there are few pairs, and each word is zero or in [2^-51, 2^60). Their sums and sums of
 * products are then multiples of 2^-148 below 2^125, so no step of those raises a flag. */
static inline bool are_few_and_moderate(struct series x, struct series y, ptrdiff_t count)
{
    typedef int32_t four_words VECTOR_OF_BYTES(16);
    typedef int64_t two_pairs VECTOR_OF_BYTES(16);
    if (count > MOST_CHECKED_PAIRS)
        return false;
    two_pairs outside = {0};
    for (ptrdiff_t i = 0; i < count; i++) {
        int64_t left, right;
        memcpy(&left, from(x, i).first, PAIR), memcpy(&right, from(y, i).first, PAIR);
        four_words sizes = (four_words)(two_pairs){left, right} & INT32_MAX;
        four_words tiny = (sizes > 0) & (sizes < (127 - 51) << 23);
        outside |= (two_pairs)(tiny | (sizes >= (127 + 60) << 23));
    }
    return !(outside[0] | outside[1]);
}

#endif
