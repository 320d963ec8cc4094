/* What AVX2 and NEON spell alike. A true lane of a condition has all its bits set. */
#ifndef D32_TARGET_CPU_LANE_MASKS_H
#define D32_TARGET_CPU_LANE_MASKS_H

typedef d32_ints d32_bools;

#define d32r_eq(a, b) ((a) == (b))
#define d32r_ne(a, b) ((a) != (b))
#define d32r_lt(a, b) ((a) < (b))
#define d32r_le(a, b) ((a) <= (b))
#define d32r_isnonfinite(a) ((d32_ints)d32r_abs(a) > 0x7f7fffff)
#define d32r_int_eq d32r_eq
#define d32r_int_lt d32r_lt
#define d32r_or(a, b) ((a) | (b))

#define d32r_flipsign(a, sign) (d32_floats)((d32_ints)(a) ^ ((d32_ints)(sign) & INT32_MIN))
#define d32r_orsign(a, sign) (d32_floats)((d32_ints)(a) | ((d32_ints)(sign) & INT32_MIN))

#endif
