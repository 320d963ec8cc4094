#include "exceptions.h"
#include "loops.h"

#ifdef __x86_64__
#include "x86_target.h"
BEGIN_TARGET("avx2,fma")

#include <double32/target/avx2.h>
#include <double32.h>

/* Shuffles stay within 128 bits, so memory is read and written in pieces of that size. */
D32_FN d32 load_pairs(const char *from)
{
    const float *words = (const float *)from;
    __m256 first = _mm256_loadu2_m128(words + 8, words);
    __m256 second = _mm256_loadu2_m128(words + 12, words + 4);
    return d32_pair(_mm256_shuffle_ps(first, second, 0x88), _mm256_shuffle_ps(first, second, 0xdd));
}

D32_FN void store_pairs(char *to, d32 x)
{
    float *words = (float *)to;
    _mm256_storeu2_m128(words + 8, words, _mm256_unpacklo_ps(x.hi, x.lo));
    _mm256_storeu2_m128(words + 12, words + 4, _mm256_unpackhi_ps(x.hi, x.lo));
}

D32_FN void store_bools(char *to, d32m truth)
{
    __m128i shorts = _mm_packs_epi32(_mm256_castsi256_si128((__m256i)truth),
                                     _mm256_extracti128_si256((__m256i)truth, 1));
    _mm_storel_epi64((__m128i_u *)to, _mm_abs_epi8(_mm_packs_epi16(shorts, shorts)));
}

#include "shapes.h"

extern const struct path scalar_fma_path;
const struct path avx2_path = PATH("avx2", scalar_fma_path);

END_TARGET
#endif
