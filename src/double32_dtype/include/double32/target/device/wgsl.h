/* One lane in WGSL, as C that tools/c_to_wgsl.py translates. It makes a builtin of each call that
 * has no definition, and an override of each extern. */
#ifndef D32_TARGET_DEVICE_WGSL_H
#define D32_TARGET_DEVICE_WGSL_H

#define D32_FN
#define D32_COLD
#define D32_STATE static
#define D32_TABLE(name, values) const float name[32] = {values}
#define D32_UNLIKELY d32_is_cold
#define D32_COLD_PATHS_RAISE_DOUBT
#define D32_SIGNAL(exception, lanes)
#define D32_LANES 1
#define D32_LOOKUP(table, j) table(j)
#define D32_AS(type, value) ((type)(value))
#define D32_HAS_FMA d32_has_fma()

#define D32_CAST_TO_BITS bitcast_u32
#define D32_CAST_TO_WORD bitcast_f32
#define D32_LEADING_ZEROS(bits) ((int)countLeadingZeros(bits))
#define D32_GUESS_QUOTIENT(a, b) ((a) / (b))
#define D32_GUESS_ROOT sqrt

#define bool _Bool
#define d32w float
#define d32i int
#define d32u unsigned
#define d32m bool

extern bool D32_FMA_IS_FUSED, D32_DIVISION_IS_EXACT;
#define D32_TRUSTS_FMA D32_FMA_IS_FUSED
#define D32_TRUSTS_DIVISION D32_DIVISION_IS_EXACT

#endif
