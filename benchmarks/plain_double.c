#define _GNU_SOURCE
#include <math.h>

#include "plain_double.h"

/* clang-format off */
#define PLAIN(X) \
    X(add, a + b) X(subtract, a - b) X(multiply, a * b) X(divide, a / b) X(reciprocal, 1 / a) \
    X(square, a * a) X(sqrt, sqrt(a)) X(negative, -a) X(absolute, fabs(a)) X(fma, fma(a, b, a)) \
    X(exp, exp(a)) X(exp2, exp2(a)) X(exp10, exp10(a)) X(expm1, expm1(a)) X(log, log(a)) \
    X(log2, log2(a)) X(log10, log10(a)) X(log1p, log1p(a)) X(sin, sin(a)) X(cos, cos(a)) \
    X(tan, tan(a)) X(arcsin, asin(a)) X(arccos, acos(a)) X(arctan, atan(a)) X(sinh, sinh(a)) \
    X(cosh, cosh(a)) X(tanh, tanh(a)) X(arcsinh, asinh(a)) X(arccosh, acosh(a)) \
    X(arctanh, atanh(a)) X(cbrt, cbrt(a)) X(rsqrt, 1 / sqrt(a)) X(arctan2, atan2(a, b)) \
    X(hypot, hypot(a, b)) X(power, pow(a, b)) X(deg2rad, a * (M_PI / 180)) \
    X(rad2deg, a * (180 / M_PI)) X(logaddexp, fmax(a, b) + log1p(exp(-fabs(a - b)))) \
    X(logaddexp2, fmax(a, b) + log1p(exp2(-fabs(a - b))) * M_LOG2E) \
    X(erf, erf(a)) X(erfc, erfc(a)) X(ndtr, erfc(-a * M_SQRT1_2) / 2) X(gammaln, lgamma(a))
/* clang-format on */

#define DEFINE_LOOP(name, expression)                                            \
    static void plain_##name(const double *restrict x, const double *restrict y, \
                             double *restrict out, int count)                    \
    {                                                                            \
        for (int i = 0; i < count; i++) {                                        \
            __attribute__((unused)) double a = x[i], b = y[i];                   \
            out[i] = expression;                                                 \
        }                                                                        \
    }
PLAIN(DEFINE_LOOP)

#define ENTRY(name, expression) [OP_##name] = plain_##name,
plain_loop *const plain_loops[OPERATION_COUNT] = {PLAIN(ENTRY)};
