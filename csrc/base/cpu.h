/* What this x86-64 processor and its system can run. */
#ifndef BASE_CPU_H
#define BASE_CPU_H

#include <stdbool.h>

#define AVX2_FEATURES "avx2,fma"
#define AVX512_FEATURES "avx512f,avx512dq,avx512bw,avx512vl,avx2,fma"

/* Whether it has all of those. */
bool has_avx2(void);
bool has_avx512(void);

bool is_intel(void);

#endif
