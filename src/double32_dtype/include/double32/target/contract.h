/* All that a target supplies. The kernels use nothing else: no operator, pointer or double.
 *
 * Types, each of one lane or of a vector of lanes:
 *     d32w  a float32 word        d32i  an int32        d32m  a condition
 *
 * Macros:
 *     D32_LANES                the number of lanes
 *     D32_FN, D32_COLD         start a function that is best inlined, and one that is best not
 *     D32_UNLIKELY(condition)  the condition, which guards a cold path
 *     D32_TABLE(name, values)  defines a table of 32 floats
 *     D32_LOOKUP(name, j)      its d32w at the d32i j, modulo 32
 *     D32_HAS_FMA              optional: false if d32w_fma is d32w_software_fma
 *     D32_HAS_RINT             optional: defined if the target has its own d32w_rint
 *     D32_HAS_SCALE2           optional: the same for d32w_scale2
 *     D32_COLD_PATHS_RAISE_DOUBT
 *                              optional: defined if the device layer leaves cold paths to the host
 *
 * Every function works lane by lane, but for d32m_any. A target of one lane gets all but the
 * first three groups from one_lane.h, for which it also supplies the unsigned type d32u and the
 * conversion D32_AS(type, value). */
#ifndef D32_TARGET_CONTRACT_H
#define D32_TARGET_CONTRACT_H

#include "target.h"

/* The exact result, rounded once to nearest with ties to even, subnormals included. No compiler
 * may fuse, reorder or simplify these. A NaN result may be any NaN. */
D32_FN d32w d32w_add(d32w a, d32w b);
D32_FN d32w d32w_sub(d32w a, d32w b);
D32_FN d32w d32w_mul(d32w a, d32w b);
D32_FN d32w d32w_div(d32w a, d32w b);
D32_FN d32w d32w_sqrt(d32w a);
D32_FN d32w d32w_fma(d32w a, d32w b, d32w c); /* a * b + c */

/* As IEEE 754 compares: -0 equals +0, and only d32w_ne holds for a NaN. */
D32_FN d32m d32w_eq(d32w a, d32w b);
D32_FN d32m d32w_ne(d32w a, d32w b);
D32_FN d32m d32w_lt(d32w a, d32w b);
D32_FN d32m d32w_le(d32w a, d32w b);

/* These move bits, and change no other than the sign, even in a NaN or a subnormal. */
D32_FN d32i d32w_bits(d32w a);
D32_FN d32w d32w_from_bits(d32i bits);
D32_FN d32w d32w_neg(d32w a);
D32_FN d32w d32w_abs(d32w a);

/* So do these: a with its sign bit flipped, or set, where `sign` has its own set; and a or b. */
D32_FN d32w d32w_flipsign(d32w a, d32w sign);
D32_FN d32w d32w_orsign(d32w a, d32w sign);
D32_FN d32w d32w_select(d32m condition, d32w a, d32w b);

/* A constant in every lane, and an integer of up to 24 significant bits as a word. */
D32_FN d32w d32w_of(float value);
D32_FN d32i d32i_of(int value);
D32_FN d32w d32w_from_int(d32i n);

/* The bits of d32w_add and d32w_sub. In kernels that are mostly sums, a target may move these to
 * another pipe. */
D32_FN d32w d32w_add_aside(d32w a, d32w b);
D32_FN d32w d32w_sub_aside(d32w a, d32w b);

D32_FN d32w d32w_fnma(d32w a, d32w b, d32w c); /* c - a * b, rounded as d32w_fma is */
D32_FN d32w d32w_min_abs(d32w a, d32w b);      /* min(|a|, |b|); with a NaN, either of them */
D32_FN d32m d32w_below(d32w a, float limit);   /* |a| < limit, for a positive limit */
D32_FN d32m d32w_iszero(d32w a);
D32_FN d32m d32w_isnonzero(d32w a);
D32_FN d32m d32w_isnan(d32w a);
D32_FN d32m d32w_isnonfinite(d32w a);

/* Two's complement, wrapping around. A count is from 0 to 31, and d32i_shr copies the sign. */
D32_FN d32i d32i_add(d32i a, d32i b);
D32_FN d32i d32i_sub(d32i a, d32i b);
D32_FN d32i d32i_mul(d32i a, d32i b);
D32_FN d32i d32i_shl(d32i a, int count);
D32_FN d32i d32i_shr(d32i a, int count);
D32_FN d32i d32i_and(d32i a, d32i b);
D32_FN d32i d32i_or(d32i a, d32i b);
D32_FN d32i d32i_select(d32m condition, d32i a, d32i b);
D32_FN d32m d32i_eq(d32i a, d32i b);
D32_FN d32m d32i_lt(d32i a, d32i b);

D32_FN d32m d32m_and(d32m a, d32m b);
D32_FN d32m d32m_or(d32m a, d32m b);
D32_FN d32m d32m_not(d32m a);
D32_FN bool d32m_any(d32m a); /* whether it holds in some lane */

#endif
