/* The AVX2 target, and what lanes.h asks of it. */
#ifndef PATHS_AVX2_LANES_H
#define PATHS_AVX2_LANES_H

#include <double32/target/cpu/avx2.h>

D32_FN void split_pairs(const char *from, d32_floats *hi, d32_floats *lo)
{
    __m256 first = _mm256_loadu_ps((const float *)from);
    __m256 second = _mm256_loadu_ps((const float *)from + 8);
    *hi = _mm256_shuffle_ps(first, second, 0x88);
    *lo = _mm256_shuffle_ps(first, second, 0xdd);
}

D32_FN void join_pairs(char *to, d32_floats hi, d32_floats lo)
{
    _mm256_storeu_ps((float *)to, _mm256_unpacklo_ps(hi, lo));
    _mm256_storeu_ps((float *)to + 8, _mm256_unpackhi_ps(hi, lo));
}

/* The lanes hold elements 0, 1, 4, 5, 2, 3, 6, 7. */
D32_FN d32_floats to_lane_order(d32_floats words)
{
    return (__m256)_mm256_permute4x64_pd((__m256d)words, 0xd8);
}
D32_FN d32_floats to_memory_order(d32_floats words) { return to_lane_order(words); }

D32_FN d32_floats exchange_in_register(d32_floats words, int distance)
{
    return distance == 1   ? _mm256_permute_ps(words, 0xb1)
           : distance == 2 ? _mm256_permute2f128_ps(words, words, 1)
                           : _mm256_permute_ps(words, 0x4e);
}

D32_FN void copy_first_pairs(char *to, const char *from, ptrdiff_t count)
{
    for (int i = 0; i < 4; i++) {
        __m256i wanted = _mm256_setr_epi64x(0, 1, 2, 3) < count - 4 * i;
        _mm256_storeu_pd((double *)to + 4 * i,
                         _mm256_maskload_pd((const double *)(from + 32 * i), wanted));
    }
}

D32_FN void narrow_bools(char *to, d32_bools truth)
{
    __m256i lanes = (__m256i)to_memory_order((d32_floats)truth);
    __m128i shorts =
        _mm_packs_epi32(_mm256_castsi256_si128(lanes), _mm256_extracti128_si256(lanes, 1));
    _mm_storel_epi64((__m128i_u *)to, _mm_abs_epi8(_mm_packs_epi16(shorts, shorts)));
}

#include "lanes.h"

#endif
