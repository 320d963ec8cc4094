/* x86-64 with AVX2 and FMA. */
#ifndef D32_TARGET_CPU_AVX2_H
#define D32_TARGET_CPU_AVX2_H

#include <immintrin.h>

#define D32_REGISTER_BYTES 32
#include "registers.h"
#include "lane_masks.h"

#define d32r_fma _mm256_fmadd_ps
#define d32r_fnma _mm256_fnmadd_ps
#define d32r_sqrt _mm256_sqrt_ps
#define d32r_rint(a) _mm256_round_ps(a, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC)
#define d32r_abs(a) ((d32_floats)((d32_ints)(a) & 0x7fffffff))
#define d32r_min_abs(a, b) _mm256_min_ps(d32r_abs(a), d32r_abs(b))

#define d32r_any(p, q) (_mm256_movemask_ps((__m256)((p) | (q))) != 0)
#define d32r_select(condition, a, b) _mm256_blendv_ps(b, a, (__m256)(condition))

/* Faster than the gather instruction. A blend reads only the top bit of its condition. */
D32_FN d32_floats d32r_lookup(const float *table, d32_ints j)
{
    __m256 eights[4];
    for (int i = 0; i < 4; i++)
        eights[i] = _mm256_permutevar8x32_ps(_mm256_load_ps(table + 8 * i), (__m256i)j);
    return d32r_select((d32_bits)j << 27, d32r_select((d32_bits)j << 28, eights[3], eights[2]),
                       d32r_select((d32_bits)j << 28, eights[1], eights[0]));
}

#include "vector.h"

#endif
