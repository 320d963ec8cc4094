/* Compiled apart, since it has the kernels on another target. */
#include "../base/exceptions.h"
#include "../base/compiler.h"
#include "../base/cpu.h"
#include "path.h"

#ifdef __x86_64__
#include <immintrin.h>
#include <string.h>

BEGIN_TARGET(AVX2_FEATURES)

#include "avx2_lanes.h"
#include "underflow_loops.h"

const struct special_case avx2_underflow_cases[OPERATION_COUNT] = UNDERFLOW_CASES;

END_TARGET
#endif
