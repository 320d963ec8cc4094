/* Sixteen lanes: x86-64 with AVX-512 F, DQ, BW and VL. */
#ifndef D32_TARGET_AVX512_H
#define D32_TARGET_AVX512_H

#include <immintrin.h>

#define D32_LANES 16
#include "vector.h"

typedef __mmask16 d32m;

D32_FN d32w d32w_fma(d32w a, d32w b, d32w c) { return _mm512_fmadd_ps(a, b, c); }
D32_FN d32w d32w_sqrt(d32w a) { return _mm512_sqrt_ps(a); }

D32_FN d32m d32w_eq(d32w a, d32w b) { return _mm512_cmp_ps_mask(a, b, _CMP_EQ_OQ); }
D32_FN d32m d32w_ne(d32w a, d32w b) { return _mm512_cmp_ps_mask(a, b, _CMP_NEQ_UQ); }
D32_FN d32m d32w_lt(d32w a, d32w b) { return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ); }
D32_FN d32m d32w_le(d32w a, d32w b) { return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ); }
D32_FN d32m d32i_eq(d32i a, d32i b) { return _mm512_cmpeq_epi32_mask((__m512i)a, (__m512i)b); }
D32_FN d32m d32i_lt(d32i a, d32i b) { return _mm512_cmplt_epi32_mask((__m512i)a, (__m512i)b); }

D32_FN d32m d32m_and(d32m a, d32m b) { return a & b; }
D32_FN d32m d32m_or(d32m a, d32m b) { return a | b; }
D32_FN d32m d32m_not(d32m a) { return (d32m)~a; }
D32_FN bool d32m_any(d32m a) { return a != 0; }

D32_FN d32w d32w_select(d32m condition, d32w a, d32w b)
{
    return _mm512_mask_blend_ps(condition, b, a);
}

#endif
