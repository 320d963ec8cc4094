/* Eight lanes: x86-64 with AVX2 and FMA. */
#ifndef D32_TARGET_AVX2_H
#define D32_TARGET_AVX2_H

#include <immintrin.h>

#define D32_LANES 8
#include "vector.h"
#include "lane_masks.h"

D32_FN d32w d32w_fma(d32w a, d32w b, d32w c) { return _mm256_fmadd_ps(a, b, c); }
D32_FN d32w d32w_sqrt(d32w a) { return _mm256_sqrt_ps(a); }

D32_FN bool d32m_any(d32m a) { return _mm256_movemask_ps((__m256)a) != 0; }

D32_FN d32w d32w_select(d32m condition, d32w a, d32w b)
{
    return _mm256_blendv_ps(b, a, (__m256)condition);
}

#endif
