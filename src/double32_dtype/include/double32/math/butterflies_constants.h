/* The constants of butterflies.h. Made by tools/constants.py: change that, not this. */
#ifndef D32_MATH_BUTTERFLIES_CONSTANTS_H
#define D32_MATH_BUTTERFLIES_CONSTANTS_H

#include "../core/triple.h"
#include "series.h"

/* clang-format off */

/* sin(2 pi / 3) */
D32_FN d32 d32_sin_1_of_3(void)
{
    return d32_pair(d32w_of(0x1.bb67aep-1f), d32w_of(0x1.0b0996p-26f));
}

/* cos(2 pi / 5) */
D32_FN d32 d32_cos_1_of_5(void)
{
    return d32_pair(d32w_of(0x1.3c6ef4p-2f), d32w_of(-0x1.1a02d6p-27f));
}

/* sin(2 pi / 5) */
D32_FN d32 d32_sin_1_of_5(void)
{
    return d32_pair(d32w_of(0x1.e6f0e2p-1f), d32w_of(-0x1.97756p-26f));
}

/* cos(4 pi / 5) */
D32_FN d32 d32_cos_2_of_5(void)
{
    return d32_pair(d32w_of(-0x1.9e377ap-1f), d32w_of(0x1.1a02d6p-27f));
}

/* sin(4 pi / 5) */
D32_FN d32 d32_sin_2_of_5(void)
{
    return d32_pair(d32w_of(0x1.2cf23p-1f), d32w_of(0x1.1d5698p-27f));
}

/* cos(2 pi / 7) */
D32_FN d32 d32_cos_1_of_7(void)
{
    return d32_pair(d32w_of(0x1.3f3a0ep-1f), d32w_of(0x1.45f6e8p-28f));
}

/* sin(2 pi / 7) */
D32_FN d32 d32_sin_1_of_7(void)
{
    return d32_pair(d32w_of(0x1.904c38p-1f), d32w_of(-0x1.5f4436p-26f));
}

/* cos(4 pi / 7) */
D32_FN d32 d32_cos_2_of_7(void)
{
    return d32_pair(d32w_of(-0x1.c7b90ep-3f), d32w_of(-0x1.8122c2p-30f));
}

/* sin(4 pi / 7) */
D32_FN d32 d32_sin_2_of_7(void)
{
    return d32_pair(d32w_of(0x1.f329cp-1f), d32w_of(0x1.563a5ap-27f));
}

/* cos(6 pi / 7) */
D32_FN d32 d32_cos_3_of_7(void)
{
    return d32_pair(d32w_of(-0x1.cd4bcap-1f), d32w_of(-0x1.396b8ep-26f));
}

/* sin(6 pi / 7) */
D32_FN d32 d32_sin_3_of_7(void)
{
    return d32_pair(d32w_of(0x1.bc4c04p-2f), d32w_of(0x1.ae3578p-27f));
}

/* clang-format on */

#endif
