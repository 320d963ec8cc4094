#include "exceptions.h"
#include "loops.h"

#ifdef __x86_64__
#include "x86_target.h"
BEGIN_TARGET("avx512f,avx512dq,avx512bw,avx512vl,avx2,fma")

#include <double32/target/avx512.h>
#include <double32.h>

D32_FN d32 load_pairs(const char *from)
{
    const d32i even = {0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30};
    __m512 first = _mm512_loadu_ps(from), second = _mm512_loadu_ps(from + 64);
    __asm__("" : "+v"(first), "+v"(second)); /* or the compiler loads each of them twice */
    return d32_pair(_mm512_permutex2var_ps(first, (__m512i)even, second),
                    _mm512_permutex2var_ps(first, (__m512i)(even + 1), second));
}

D32_FN void store_pairs(char *to, d32 x)
{
    const d32i zip = {0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23};
    _mm512_storeu_ps(to, _mm512_permutex2var_ps(x.hi, (__m512i)zip, x.lo));
    _mm512_storeu_ps(to + 64, _mm512_permutex2var_ps(x.hi, (__m512i)(zip + 8), x.lo));
}

D32_FN void store_bools(char *to, d32m truth)
{
    _mm_storeu_si128((__m128i_u *)to, _mm_maskz_set1_epi8(truth, 1));
}

#include "shapes.h"

extern const struct path scalar_fma_path;
const struct path avx512_path = PATH("avx512", scalar_fma_path);

END_TARGET
#endif
