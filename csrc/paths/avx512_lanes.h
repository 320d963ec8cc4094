/* The AVX-512 target, and what lanes.h asks of it. */
#ifndef PATHS_AVX512_LANES_H
#define PATHS_AVX512_LANES_H

#include <double32/target/cpu/avx512.h>

D32_FN void split_pairs(const char *from, d32_floats *hi, d32_floats *lo)
{
    __m512 first = _mm512_loadu_ps(from), second = _mm512_loadu_ps(from + 64);
    HOLD_IN_REGISTERS(first, second);
    *hi = _mm512_shuffle_ps(first, second, 0x88);
    *lo = _mm512_shuffle_ps(first, second, 0xdd);
}

D32_FN void join_pairs(char *to, d32_floats hi, d32_floats lo)
{
    _mm512_storeu_ps(to, _mm512_unpacklo_ps(hi, lo));
    _mm512_storeu_ps(to + 64, _mm512_unpackhi_ps(hi, lo));
}

/* The lanes hold elements 0, 1, 8, 9, 2, 3, 10, 11 and so on. */
D32_FN d32_floats to_lane_order(d32_floats words)
{
    return (__m512)_mm512_permutexvar_pd(_mm512_setr_epi64(0, 4, 1, 5, 2, 6, 3, 7), (__m512d)words);
}

D32_FN d32_floats to_memory_order(d32_floats words)
{
    return (__m512)_mm512_permutexvar_pd(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), (__m512d)words);
}

D32_FN d32_floats exchange_in_register(d32_floats words, int distance)
{
    return distance == 1   ? _mm512_permute_ps(words, 0xb1)
           : distance == 2 ? _mm512_shuffle_f32x4(words, words, 0xb1)
           : distance == 4 ? _mm512_shuffle_f32x4(words, words, 0x4e)
                           : _mm512_permute_ps(words, 0x4e);
}

D32_FN void copy_first_pairs(char *to, const char *from, ptrdiff_t count)
{
    const uint64_t wanted = ((uint64_t)1 << count) - 1;
    for (int i = 0; i < 4; i++)
        _mm512_storeu_pd(to + 64 * i,
                         _mm512_maskz_loadu_pd((__mmask8)(wanted >> 8 * i), from + 64 * i));
}

D32_FN void narrow_bools(char *to, d32_bools truth)
{
    __m128i order = _mm_setr_epi16(0, 2, 4, 6, 1, 3, 5, 7);
    _mm_storeu_si128((__m128i_u *)to, _mm_permutexvar_epi16(order, _mm_maskz_set1_epi8(truth, 1)));
}

#include "lanes.h"

#endif
