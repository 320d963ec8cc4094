#include "../base/exceptions.h"
#include "../base/compiler.h"
#include "../base/cpu.h"
#include "path.h"

#ifdef __x86_64__
#include <immintrin.h>
#include <string.h>

BEGIN_TARGET(AVX2_FEATURES)

#include "avx2_lanes.h"
#include "all_loops.h"

extern const struct path scalar_fma_path;
extern const struct special_case avx2_underflow_cases[];
const struct path avx2_path = PATH("avx2", scalar_fma_path, avx2_underflow_cases);

END_TARGET
#endif
