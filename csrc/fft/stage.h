/* One stage of the FFT on the host. docs/complex.md defines the stages. */
#ifndef FFT_STAGE_H
#define FFT_STAGE_H

#include <stdbool.h>
#include <stddef.h>

/* Complex pairs on three axes, of which the middle one is transformed. Strides count bytes. */
struct signals {
    char *parts[2];
    ptrdiff_t shape[3], strides[3];
};

struct stage {
    int kind; /* a radix, UNTANGLE or TANGLE */
    /* The signal is real and its length is odd, so each partial spectrum has only its first half.
     * In the first stage, whose period is 1, the imaginary parts count as zeros. */
    bool is_halved;
    struct signals source, target;
    char *twiddles; /* `period` adjacent pairs for each part, and in it each point but the first */
    ptrdiff_t period;
    const float *scale; /* the two words, for the last stage; or NULL */
};

/* How many terms the butterflies of one period leave. Requires: the kind is a radix. */
static inline ptrdiff_t results_in_a_period(const struct stage *stage)
{
    return stage->kind * stage->period - (stage->is_halved ? stage->kind / 2 : 0);
}

/* Returns false if there is no memory. An overflow is signalled as base/exceptions.h says.
 * Requires: the shapes agree, and the target does not overlap the source. */
bool run_stage(const struct stage *stage);

#endif
