/* The table of elementwise operations: name, shape, kernel.
 *
 * A shape spells the inputs, then the outputs: P a pair, W a float32, D a float64, I an int32,
 * L an int64, B a bool. Every row is compiled for every instruction set. */
#ifndef PATHS_OPERATIONS_H
#define PATHS_OPERATIONS_H

/* clang-format off */

/* Loops for NumPy's ufunc of the same name. */
#define NUMPY_OPERATIONS(X) \
    X(add,           PP_P, d32_add) \
    X(subtract,      PP_P, d32_sub) \
    X(multiply,      PP_P, d32_mul) \
    X(divide,        PP_P, d32_div) \
    X(reciprocal,    P_P,  d32_inv) \
    X(square,        P_P,  d32_square) \
    X(sqrt,          P_P,  d32_sqrt) \
    X(negative,      P_P,  d32_neg) \
    X(positive,      P_P,  d32_positive) \
    X(absolute,      P_P,  d32_abs) \
    X(equal,         PP_B, d32_eq) \
    X(not_equal,     PP_B, d32_ne) \
    X(less,          PP_B, d32_lt) \
    X(less_equal,    PP_B, d32_le) \
    X(greater,       PP_B, d32_gt) \
    X(greater_equal, PP_B, d32_ge) \
    X(isnan,         P_B,  d32_isnan) \
    X(isinf,         P_B,  d32_isinf) \
    X(isfinite,      P_B,  d32_isfinite) \
    X(signbit,       P_B,  d32_signbit) \
    X(floor,         P_P,  d32_floor) \
    X(ceil,          P_P,  d32_ceil) \
    X(trunc,         P_P,  d32_trunc) \
    X(rint,          P_P,  d32_rint) \
    X(modf,          P_PP, d32_modf) \
    X(frexp,         P_PI, d32_frexp) \
    X(ldexp,         PL_P, d32_ldexp) \
    X(sign,          P_P,  d32_sign) \
    X(copysign,      PP_P, d32_copysign) \
    X(heaviside,     PP_P, d32_heaviside) \
    X(nextafter,     PP_P, d32_nextafter) \
    X(spacing,       P_P,  d32_spacing) \
    X(logical_not,   P_B,  d32_iszero) \
    X(logical_and,   PP_B, d32_logical_and) \
    X(logical_or,    PP_B, d32_logical_or) \
    X(logical_xor,   PP_B, d32_logical_xor) \
    X(maximum,       PP_P, d32_maximum) \
    X(minimum,       PP_P, d32_minimum) \
    X(fmax,          PP_P, d32_fmax) \
    X(fmin,          PP_P, d32_fmin) \
    X(clip,         PPP_P, d32_clip) \
    X(exp,           P_P,  d32_exp) \
    X(exp2,          P_P,  d32_exp2) \
    X(expm1,         P_P,  d32_expm1) \
    X(log,           P_P,  d32_log) \
    X(log2,          P_P,  d32_log2) \
    X(log10,         P_P,  d32_log10) \
    X(log1p,         P_P,  d32_log1p) \
    X(sin,           P_P,  d32_sin) \
    X(cos,           P_P,  d32_cos) \
    X(tan,           P_P,  d32_tan) \
    X(arcsin,        P_P,  d32_asin) \
    X(arccos,        P_P,  d32_acos) \
    X(arctan,        P_P,  d32_atan) \
    X(sinh,          P_P,  d32_sinh) \
    X(cosh,          P_P,  d32_cosh) \
    X(tanh,          P_P,  d32_tanh) \
    X(arcsinh,       P_P,  d32_asinh) \
    X(arccosh,       P_P,  d32_acosh) \
    X(arctanh,       P_P,  d32_atanh) \
    X(cbrt,          P_P,  d32_cbrt) \
    X(deg2rad,       P_P,  d32_deg2rad) \
    X(rad2deg,       P_P,  d32_rad2deg) \
    X(arctan2,       PP_P, d32_atan2) \
    X(hypot,         PP_P, d32_hypot) \
    X(power,         PP_P, d32_pow) \
    X(logaddexp,     PP_P, d32_logaddexp) \
    X(logaddexp2,    PP_P, d32_logaddexp2)

/* NumPy's ufuncs that share the loop of another. */
#define NUMPY_ALIASES(X) \
    X(fabs,        absolute) \
    X(conjugate,   positive) \
    X(radians,     deg2rad) \
    X(degrees,     rad2deg) \
    X(float_power, power)

/* Ufuncs of our own, each with its docstring. */
#define OWN_OPERATIONS(X) \
    X(from_words,    WW_P,  d32_from_words,   "The canonical pair for the sum of two float32 words.") \
    X(to_words,      P_WW,  d32_positive,        "The float32 words hi and lo, as they are stored.") \
    X(iscanonical,   P_B,   d32_iscanonical,  "Whether hi is the float32 nearest to hi + lo.") \
    X(canonicalize,  P_P,   d32_canonicalize, "The canonical pair for any two stored words.") \
    X(to_odd_hi,     P_W,   d32_to_odd_hi,    "The value rounded to odd, as float32: safe to round again to 22 bits or fewer.") \
    X(fma,           PPP_P, d32_fma,          "x1 * x2 + x3, within 2u^2 (1 + 80u) of the larger term.") \
    X(exp10,         P_P,   d32_exp10,        "10 to the power x.") \
    X(rsqrt,         P_P,   d32_rsqrt,        "1 / sqrt(x), rounded once.") \
    X(sincos,        P_PP,  d32_sincos,       "sin(x) and cos(x), with the same bits and less work.") \
    X(fast_add,      PP_P,  d32_add_fast,     "x1 + x2, with an error relative to |x1| + |x2| only.") \
    X(fast_subtract, PP_P,  d32_sub_fast,     "x1 - x2, with an error relative to |x1| + |x2| only.") \
    X(fast_multiply, PP_P,  d32_mul_fast,     "x1 * x2, within 5u^2.") \
    KERNEL_OPERATIONS(X)

#define KERNEL_OPERATIONS(X) \
    X(two_sum,         WW_WW,  d32_two_sum,         "The float32 sum and its exact error.") \
    X(fast_two_sum,    WW_WW,  d32_fast_two_sum,    "The float32 sum and its exact error, for |x1| >= |x2|.") \
    X(two_diff,        WW_WW,  d32_two_diff,        "The float32 difference and its exact error.") \
    X(two_prod,        WW_WW,  d32_two_prod,        "The float32 product and its exact error, by fma.") \
    X(split,           WW_WW,  d32_split,           "x1 as two short words, by the split constant x2 = 2^s + 1.") \
    X(two_prod_dekker, WWW_WW, d32_two_prod_dekker, "The float32 product and its error, by the split constant x3: exact for 4097 and 8193.") \
    X(add_dd,          PP_P,   d32_add_dd,          "Unguarded x1 + x2, within 3u^2 / (1 - 4u).") \
    X(sub_dd,          PP_P,   d32_sub_dd,          "Unguarded x1 - x2, within 3u^2 / (1 - 4u).") \
    X(add_dd_fast,     PP_P,   d32_add_dd_fast,     "Unguarded x1 + x2, with an error relative to |x1| + |x2| only.") \
    X(sub_dd_fast,     PP_P,   d32_sub_dd_fast,     "Unguarded x1 - x2, with an error relative to |x1| + |x2| only.") \
    X(mul_dd,          PP_P,   d32_mul_dd,          "Unguarded x1 * x2, within 4u^2. Not commutative.") \
    X(mul_dd_fast,     PP_P,   d32_mul_dd_fast,     "Unguarded x1 * x2 without the product of the low words, within 5u^2.") \
    X(div_dd,          PP_P,   d32_div_dd,          "Unguarded x1 / x2, corrected once.") \
    X(inv_dd,          P_P,    d32_inv_dd,          "Unguarded 1 / x, corrected once.") \
    X(div_dd_refined,  PP_P,   d32_div_dd_refined,  "Unguarded x1 / x2, corrected twice.") \
    X(div_dd_nearest,  PP_P,   d32_div_dd_nearest,  "Unguarded x1 / x2 from an exact residual, within 0.26 ulp48.") \
    X(sqrt_dd,         P_P,    d32_sqrt_dd,         "Unguarded square root, corrected once.") \
    X(sqrt_dd_nearest, P_P,    d32_sqrt_dd_nearest, "Unguarded square root from an exact residual, within 0.26 ulp48.") \
    X(fma_dd,          PPP_P,  d32_fma_dd,          "Unguarded x1 * x2 + x3.") \
    X(scale2,          PL_P,   d32_scale2,          "Both words of x1 times 2^x2: exact while they stay in range.")

/* Called from C alone. */
#define INNER_OPERATIONS(X) \
    X(from_float32, W_P, d32_from_float) \
    X(to_float32,   P_W, d32_to_float) \
    X(from_float64, D_P, d32_positive) \
    X(to_float64,   P_D, d32_positive) \
    X(accumulate,   PPP_P, d32_accumulate) \
    X(ldexp_int32,  PI_P, d32_ldexp) \
    X(self_check,   W_I, d32_self_check)

/* The rows that reduce as a tree of their own kernel. */
#define FOLDS(X) \
    X(add_dd_fast, d32_add_dd_fast) \
    X(maximum,     d32_maximum) \
    X(minimum,     d32_minimum) \
    X(fmax,        d32_fmax) \
    X(fmin,        d32_fmin)

/* clang-format on */

#define OPERATIONS(X) NUMPY_OPERATIONS(X) OWN_OPERATIONS(X) INNER_OPERATIONS(X)

#endif
