#include "../base/exceptions.h"
#include "../base/compiler.h"
#include "../base/cpu.h"
#include "path.h"

#ifdef __x86_64__
#include <immintrin.h>
#include <string.h>

BEGIN_TARGET(AVX512_FEATURES)

#include "avx512_lanes.h"
#include "all_loops.h"

extern const struct path scalar_fma_path;
extern const struct special_case avx512_underflow_cases[];
const struct path avx512_path = PATH("avx512", scalar_fma_path, avx512_underflow_cases);

END_TARGET
#endif
