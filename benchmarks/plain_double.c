#define _GNU_SOURCE
#include <math.h>

#include "plain_double.h"

/* clang-format off */
#define PLAIN(X) \
    X(add, a + b) X(subtract, a - b) X(multiply, a * b) X(divide, a / b) X(reciprocal, 1 / a) \
    X(square, a * a) X(sqrt, sqrt(a)) X(negative, -a) X(absolute, fabs(a)) X(fma, fma(a, b, a))
/* clang-format on */

#define DEFINE_LOOP(name, expression) \
    static void plain_##name(const double *restrict x, const double *restrict y, double *restrict out, int count) \
    { \
        for (int i = 0; i < count; i++) { \
            __attribute__((unused)) double a = x[i], b = y[i]; \
            out[i] = expression; \
        } \
    }
PLAIN(DEFINE_LOOP)

#define ENTRY(name, expression) [OP_##name] = plain_##name,
plain_loop *const plain_loops[OPERATION_COUNT] = {PLAIN(ENTRY)};
