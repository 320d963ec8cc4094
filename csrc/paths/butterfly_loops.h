/* The loops of the FFT. Each lane has one butterfly. */
#ifndef PATHS_BUTTERFLY_LOOPS_H
#define PATHS_BUTTERFLY_LOOPS_H

#include <double32/math/butterflies.h>

#include "../base/compiler.h"
#include "define_block.h"

D32_FN d32c load_complex(char *const parts[2], ptrdiff_t at)
{
    return d32c_of(load_pairs(parts[0] + at), load_pairs(parts[1] + at));
}

D32_FN void store_complex(char *const parts[2], ptrdiff_t at, d32c z)
{
    store_pairs(parts[0] + at, z.real);
    store_pairs(parts[1] + at, z.imag);
}

D32_FN d32_spectrum butterfly(int radix, const d32c *x)
{
    switch (radix) {
    case 2:
        return d32_butterfly2(x[0], x[1]);
    case 3:
        return d32_butterfly3(x[0], x[1], x[2]);
    case 4:
        return d32_butterfly4(x[0], x[1], x[2], x[3]);
    case 5:
        return d32_butterfly5(x[0], x[1], x[2], x[3], x[4]);
    default:
        return d32_butterfly7(x[0], x[1], x[2], x[3], x[4], x[5], x[6]);
    }
}

static void run_butterflies(int kind, const struct butterflies *rows, ptrdiff_t vectors)
{
    for (ptrdiff_t at = 0; at < vectors * VECTOR_BYTES; at += VECTOR_BYTES) {
        d32c x[MOST_POINTS];
        x[0] = load_complex(rows->points[0], at);
        if (kind == UNTANGLE || kind == TANGLE) {
            d32c mirror = load_complex(rows->points[1], at);
            d32c twiddle = load_complex(rows->twiddles[0], at);
            store_complex(rows->results[0], at,
                          kind == TANGLE ? d32_tangle(x[0], mirror, twiddle)
                                         : d32_untangle(x[0], mirror, twiddle));
            continue;
        }
        for (int m = 1; m < kind; m++)
            x[m] = d32c_mul(load_complex(rows->points[m], at),
                            load_complex(rows->twiddles[m - 1], at));
        d32_spectrum y = butterfly(kind, x);
        const d32c results[] = {y.y0, y.y1, y.y2, y.y3, y.y4, y.y5, y.y6};
        UNROLL(7)
        for (int m = 0; m < MOST_POINTS; m++)
            if (m < kind)
                store_complex(rows->results[m], at, results[m]);
    }
}

static void finish_terms(char *pairs, ptrdiff_t vectors, const float *scale)
{
    const d32 factor = d32_pair(d32w_of(scale[0]), d32w_of(scale[1]));
    for (; vectors > 0; vectors--, pairs += VECTOR_BYTES)
        store_pairs(pairs, d32_finish_term(load_pairs(pairs), factor));
}

#endif
