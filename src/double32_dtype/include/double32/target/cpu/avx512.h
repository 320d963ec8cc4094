/* x86-64 with AVX-512 F, DQ, BW and VL. */
#ifndef D32_TARGET_CPU_AVX512_H
#define D32_TARGET_CPU_AVX512_H

#include <immintrin.h>

#define D32_REGISTER_BYTES 64
#include "registers.h"

typedef __mmask16 d32_bools;

#define d32r_fma _mm512_fmadd_ps
#define d32r_fnma _mm512_fnmadd_ps
#define d32r_sqrt _mm512_sqrt_ps
#define d32r_rint(a) _mm512_roundscale_ps(a, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC)
#define d32r_abs _mm512_abs_ps
#define d32r_min_abs(a, b) _mm512_range_ps(a, b, 10)

#define D32_WITH_SIGN(a, sign, truth_table)                           \
    (__m512) _mm512_ternarylogic_epi32((__m512i)(a), (__m512i)(sign), \
                                       _mm512_set1_epi32(INT32_MIN), truth_table)
#define d32r_flipsign(a, sign) D32_WITH_SIGN(a, sign, 0x78)
#define d32r_orsign(a, sign) D32_WITH_SIGN(a, sign, 0xf8)

#define d32r_eq(a, b) _mm512_cmp_ps_mask(a, b, _CMP_EQ_OQ)
#define d32r_ne(a, b) _mm512_cmp_ps_mask(a, b, _CMP_NEQ_UQ)
#define d32r_lt(a, b) _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ)
#define d32r_le(a, b) _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ)
#define d32r_isnonfinite(a) _mm512_fpclass_ps_mask(a, 0x99)
#define d32r_int_eq(a, b) _mm512_cmpeq_epi32_mask((__m512i)(a), (__m512i)(b))
#define d32r_int_lt(a, b) _mm512_cmplt_epi32_mask((__m512i)(a), (__m512i)(b))

#define d32r_or _kor_mask16
#define d32r_any(p, q) !_kortestz_mask16_u8(p, q)
#define d32r_select(condition, a, b) _mm512_mask_blend_ps(condition, b, a)

D32_FN d32_floats d32r_lookup(const float *table, d32_ints j)
{
    return _mm512_permutex2var_ps(_mm512_load_ps(table), (__m512i)j, _mm512_load_ps(table + 16));
}

#include "vector.h"

#endif
