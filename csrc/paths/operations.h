/* The table of elementwise operations. The loops of every path and the ufuncs are made from it; the
 * package, the tracer, the benchmarks and the tests read it through _operations.py. */
#ifndef PATHS_OPERATIONS_H
#define PATHS_OPERATIONS_H

enum property {
    /* Where the ufunc is. */
    INNER = 0,           /* nowhere: only C calls the operation */
    IN_NUMPY = 1 << 0,   /* it is NumPy's, and gains a loop */
    IN_PACKAGE = 1 << 1, /* double32_dtype.NAME */
    IN_FAST = 1 << 2,    /* double32_dtype.fast.NAME, less its prefix */
    IN_KERNELS = 1 << 3, /* double32_dtype.kernels.NAME, which has no guards */

    ELEMENTARY = 1 << 4, /* is held to 1 ulp48, on the ranges of tests/support/function_table.py */
    STARTS_AT_ZERO = 1 << 5, /* the identity of a reduction, for a ufunc of our own */
    STARTS_AT_ONE = 1 << 6,
    CARRIES = 1 << 7,           /* a reduction keeps a third word from one chunk to the next */
    NO_PROMOTERS = 1 << 8,      /* the ufunc has its own, or gets them from another row */
    QUIET_IF_MODERATE = 1 << 9, /* raises no flag on the operands of base/moderate.h */
};

/* X(name, inputs, outputs, C function, properties, docstring of a ufunc of our own)
 *
 * An operand is a letter: P a pair, W a float32, D a float64, I an int32, L an int64, B a bool. */
/* clang-format off */
#define OPERATIONS(X) \
    X(add,             PP,  P,  d32_add,             IN_NUMPY | CARRIES | QUIET_IF_MODERATE, NULL) \
    X(subtract,        PP,  P,  d32_sub,             IN_NUMPY | QUIET_IF_MODERATE, NULL) \
    X(multiply,        PP,  P,  d32_mul,             IN_NUMPY, NULL) \
    X(divide,          PP,  P,  d32_div,             IN_NUMPY, NULL) \
    X(reciprocal,      P,   P,  d32_inv,             IN_NUMPY, NULL) \
    X(square,          P,   P,  d32_square,          IN_NUMPY, NULL) \
    X(sqrt,            P,   P,  d32_sqrt,            IN_NUMPY, NULL) \
    X(negative,        P,   P,  d32_neg,             IN_NUMPY, NULL) \
    X(positive,        P,   P,  d32_positive,        IN_NUMPY, NULL) \
    X(absolute,        P,   P,  d32_abs,             IN_NUMPY, NULL) \
    X(equal,           PP,  B,  d32_eq,              IN_NUMPY, NULL) \
    X(not_equal,       PP,  B,  d32_ne,              IN_NUMPY, NULL) \
    X(less,            PP,  B,  d32_lt,              IN_NUMPY, NULL) \
    X(less_equal,      PP,  B,  d32_le,              IN_NUMPY, NULL) \
    X(greater,         PP,  B,  d32_gt,              IN_NUMPY, NULL) \
    X(greater_equal,   PP,  B,  d32_ge,              IN_NUMPY, NULL) \
    X(isnan,           P,   B,  d32_isnan,           IN_NUMPY, NULL) \
    X(isinf,           P,   B,  d32_isinf,           IN_NUMPY, NULL) \
    X(isfinite,        P,   B,  d32_isfinite,        IN_NUMPY, NULL) \
    X(signbit,         P,   B,  d32_signbit,         IN_NUMPY, NULL) \
    X(floor,           P,   P,  d32_floor,           IN_NUMPY, NULL) \
    X(ceil,            P,   P,  d32_ceil,            IN_NUMPY, NULL) \
    X(trunc,           P,   P,  d32_trunc,           IN_NUMPY, NULL) \
    X(rint,            P,   P,  d32_rint,            IN_NUMPY, NULL) \
    X(modf,            P,   PP, d32_modf,            IN_NUMPY, NULL) \
    X(frexp,           P,   PI, d32_frexp,           IN_NUMPY, NULL) \
    X(ldexp,           PL,  P,  d32_ldexp,           IN_NUMPY, NULL) \
    X(sign,            P,   P,  d32_sign,            IN_NUMPY, NULL) \
    X(copysign,        PP,  P,  d32_copysign,        IN_NUMPY, NULL) \
    X(heaviside,       PP,  P,  d32_heaviside,       IN_NUMPY, NULL) \
    X(nextafter,       PP,  P,  d32_nextafter,       IN_NUMPY, NULL) \
    X(spacing,         P,   P,  d32_spacing,         IN_NUMPY, NULL) \
    X(logical_not,     P,   B,  d32_iszero,          IN_NUMPY, NULL) \
    X(logical_and,     PP,  B,  d32_logical_and,     IN_NUMPY | NO_PROMOTERS, NULL) \
    X(logical_or,      PP,  B,  d32_logical_or,      IN_NUMPY | NO_PROMOTERS, NULL) \
    X(logical_xor,     PP,  B,  d32_logical_xor,     IN_NUMPY | NO_PROMOTERS, NULL) \
    X(maximum,         PP,  P,  d32_maximum,         IN_NUMPY | QUIET_IF_MODERATE, NULL) \
    X(minimum,         PP,  P,  d32_minimum,         IN_NUMPY | QUIET_IF_MODERATE, NULL) \
    X(fmax,            PP,  P,  d32_fmax,            IN_NUMPY, NULL) \
    X(fmin,            PP,  P,  d32_fmin,            IN_NUMPY, NULL) \
    X(clip,            PPP, P,  d32_clip,            IN_NUMPY, NULL) \
    X(exp,             P,   P,  d32_exp,             IN_NUMPY | ELEMENTARY, NULL) \
    X(exp2,            P,   P,  d32_exp2,            IN_NUMPY | ELEMENTARY, NULL) \
    X(expm1,           P,   P,  d32_expm1,           IN_NUMPY | ELEMENTARY, NULL) \
    X(log,             P,   P,  d32_log,             IN_NUMPY | ELEMENTARY, NULL) \
    X(log2,            P,   P,  d32_log2,            IN_NUMPY | ELEMENTARY, NULL) \
    X(log10,           P,   P,  d32_log10,           IN_NUMPY | ELEMENTARY, NULL) \
    X(log1p,           P,   P,  d32_log1p,           IN_NUMPY | ELEMENTARY, NULL) \
    X(sin,             P,   P,  d32_sin,             IN_NUMPY | ELEMENTARY, NULL) \
    X(cos,             P,   P,  d32_cos,             IN_NUMPY | ELEMENTARY, NULL) \
    X(tan,             P,   P,  d32_tan,             IN_NUMPY | ELEMENTARY, NULL) \
    X(arcsin,          P,   P,  d32_asin,            IN_NUMPY | ELEMENTARY, NULL) \
    X(arccos,          P,   P,  d32_acos,            IN_NUMPY | ELEMENTARY, NULL) \
    X(arctan,          P,   P,  d32_atan,            IN_NUMPY | ELEMENTARY, NULL) \
    X(sinh,            P,   P,  d32_sinh,            IN_NUMPY | ELEMENTARY, NULL) \
    X(cosh,            P,   P,  d32_cosh,            IN_NUMPY | ELEMENTARY, NULL) \
    X(tanh,            P,   P,  d32_tanh,            IN_NUMPY | ELEMENTARY, NULL) \
    X(arcsinh,         P,   P,  d32_asinh,           IN_NUMPY | ELEMENTARY, NULL) \
    X(arccosh,         P,   P,  d32_acosh,           IN_NUMPY | ELEMENTARY, NULL) \
    X(arctanh,         P,   P,  d32_atanh,           IN_NUMPY | ELEMENTARY, NULL) \
    X(cbrt,            P,   P,  d32_cbrt,            IN_NUMPY | ELEMENTARY, NULL) \
    X(deg2rad,         P,   P,  d32_deg2rad,         IN_NUMPY | ELEMENTARY, NULL) \
    X(rad2deg,         P,   P,  d32_rad2deg,         IN_NUMPY | ELEMENTARY, NULL) \
    X(arctan2,         PP,  P,  d32_atan2,           IN_NUMPY | ELEMENTARY, NULL) \
    X(hypot,           PP,  P,  d32_hypot,           IN_NUMPY | ELEMENTARY, NULL) \
    X(power,           PP,  P,  d32_pow,             IN_NUMPY | ELEMENTARY, NULL) \
    X(logaddexp,       PP,  P,  d32_logaddexp,       IN_NUMPY | ELEMENTARY, NULL) \
    X(logaddexp2,      PP,  P,  d32_logaddexp2,      IN_NUMPY | ELEMENTARY, NULL) \
    X(from_words,      WW,  P,  d32_from_words,      IN_PACKAGE, "The canonical pair for the sum of two float32 words.") \
    X(to_words,        P,   WW, d32_positive,        IN_PACKAGE, "The float32 words hi and lo, as they are stored.") \
    X(iscanonical,     P,   B,  d32_iscanonical,     IN_PACKAGE, "Whether hi is the float32 nearest to hi + lo.") \
    X(canonicalize,    P,   P,  d32_canonicalize,    IN_PACKAGE, "The canonical pair for any two stored words.") \
    X(to_odd_hi,       P,   W,  d32_to_odd_hi,       IN_PACKAGE, "The value rounded to odd, as float32: safe to round again to 22 bits or fewer.") \
    X(fma,             PPP, P,  d32_fma,             IN_PACKAGE, "x1 * x2 + x3, within 2u^2 (1 + 80u) of the larger term.") \
    X(exp10,           P,   P,  d32_exp10,           IN_PACKAGE | ELEMENTARY, "10 to the power x.") \
    X(rsqrt,           P,   P,  d32_rsqrt,           IN_PACKAGE | ELEMENTARY, "1 / sqrt(x), rounded once.") \
    X(erf,             P,   P,  d32_erf,             IN_PACKAGE | ELEMENTARY, "The error function.") \
    X(erfc,            P,   P,  d32_erfc,            IN_PACKAGE | ELEMENTARY, "1 - erf(x), to full precision in its tail.") \
    X(ndtr,            P,   P,  d32_ndtr,            IN_PACKAGE | ELEMENTARY, "The probability that a standard normal variable is at most x.") \
    X(gammaln,         P,   P,  d32_gammaln,         IN_PACKAGE | ELEMENTARY, "The logarithm of the gamma function's magnitude.") \
    X(sincos,          P,   PP, d32_sincos,          IN_PACKAGE, "sin(x) and cos(x), with the same bits and less work.") \
    X(fast_add,        PP,  P,  d32_add_fast,        IN_FAST | STARTS_AT_ZERO, "x1 + x2, with an error relative to |x1| + |x2| only.") \
    X(fast_subtract,   PP,  P,  d32_sub_fast,        IN_FAST, "x1 - x2, with an error relative to |x1| + |x2| only.") \
    X(fast_multiply,   PP,  P,  d32_mul_fast,        IN_FAST | STARTS_AT_ONE, "x1 * x2, within 5u^2.") \
    X(two_sum,         WW,  WW, d32_two_sum,         IN_KERNELS, "The float32 sum and its exact error.") \
    X(fast_two_sum,    WW,  WW, d32_fast_two_sum,    IN_KERNELS, "The float32 sum and its exact error, for |x1| >= |x2|.") \
    X(two_diff,        WW,  WW, d32_two_diff,        IN_KERNELS, "The float32 difference and its exact error.") \
    X(two_prod,        WW,  WW, d32_two_prod,        IN_KERNELS, "The float32 product and its exact error, by fma.") \
    X(split,           WW,  WW, d32_split,           IN_KERNELS, "x1 as two short words, by the split constant x2 = 2^s + 1.") \
    X(two_prod_dekker, WWW, WW, d32_two_prod_dekker, IN_KERNELS, "The float32 product and its error, by the split constant x3: exact for 4097 and 8193.") \
    X(add_dd,          PP,  P,  d32_add_dd,          IN_KERNELS, "Unguarded x1 + x2, within 3u^2 / (1 - 4u).") \
    X(sub_dd,          PP,  P,  d32_sub_dd,          IN_KERNELS, "Unguarded x1 - x2, within 3u^2 / (1 - 4u).") \
    X(add_dd_fast,     PP,  P,  d32_add_dd_fast,     IN_KERNELS, "Unguarded x1 + x2, with an error relative to |x1| + |x2| only.") \
    X(sub_dd_fast,     PP,  P,  d32_sub_dd_fast,     IN_KERNELS, "Unguarded x1 - x2, with an error relative to |x1| + |x2| only.") \
    X(mul_dd,          PP,  P,  d32_mul_dd,          IN_KERNELS, "Unguarded x1 * x2, within 4u^2. Not commutative.") \
    X(mul_dd_fast,     PP,  P,  d32_mul_dd_fast,     IN_KERNELS, "Unguarded x1 * x2 without the product of the low words, within 5u^2.") \
    X(div_dd,          PP,  P,  d32_div_dd,          IN_KERNELS, "Unguarded x1 / x2, corrected once.") \
    X(inv_dd,          P,   P,  d32_inv_dd,          IN_KERNELS, "Unguarded 1 / x, corrected once.") \
    X(div_dd_refined,  PP,  P,  d32_div_dd_refined,  IN_KERNELS, "Unguarded x1 / x2, corrected twice.") \
    X(div_dd_nearest,  PP,  P,  d32_div_dd_nearest,  IN_KERNELS, "Unguarded x1 / x2 from an exact residual, within 0.26 ulp48.") \
    X(sqrt_dd,         P,   P,  d32_sqrt_dd,         IN_KERNELS, "Unguarded square root, corrected once.") \
    X(sqrt_dd_nearest, P,   P,  d32_sqrt_dd_nearest, IN_KERNELS, "Unguarded square root from an exact residual, within 0.26 ulp48.") \
    X(fma_dd,          PPP, P,  d32_fma_dd,          IN_KERNELS, "Unguarded x1 * x2 + x3.") \
    X(scale2,          PL,  P,  d32_scale2,          IN_KERNELS, "Both words of x1 times 2^x2: exact while they stay in range.") \
    X(from_float32,    W,   P,  d32_widen,           INNER, NULL) \
    X(from_int32,      I,   P,  d32_from_int,        INNER, NULL) \
    X(to_int32,        P,   I,  d32_to_int,          INNER, NULL) \
    X(to_boolean,      P,   B,  d32_to_bool,         INNER, NULL) \
    X(to_float32,      P,   W,  d32_to_float,        INNER, NULL) \
    X(from_float64,    D,   P,  d32_positive,        INNER, NULL) \
    X(to_float64,      P,   D,  d32_positive,        INNER, NULL) \
    X(from_float16,    I,   P,  d32_from_half,       INNER, NULL) \
    X(to_float16,      P,   I,  d32_to_half,         INNER, NULL) \
    X(eq_float64,      PD,  B,  d32_eq,              INNER, NULL) \
    X(ne_float64,      PD,  B,  d32_ne,              INNER, NULL) \
    X(lt_float64,      PD,  B,  d32_lt,              INNER, NULL) \
    X(le_float64,      PD,  B,  d32_le,              INNER, NULL) \
    X(gt_float64,      PD,  B,  d32_gt,              INNER, NULL) \
    X(ge_float64,      PD,  B,  d32_ge,              INNER, NULL) \
    X(ldexp_int32,     PI,  P,  d32_ldexp,           INNER | NO_PROMOTERS, NULL) \
    X(self_check,      W,   I,  d32_self_check,      INNER, NULL)

/* X(a ufunc of NumPy's, a row of another name that gives it a loop) */
#define ALIASES(X) \
    X(fabs,        absolute) \
    X(conjugate,   positive) \
    X(radians,     deg2rad) \
    X(degrees,     rad2deg) \
    X(float_power, power) \
    X(ldexp,       ldexp_int32)
/* clang-format on */

#endif
