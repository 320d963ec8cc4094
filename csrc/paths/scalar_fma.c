/* One lane with the fma instruction, for what the x86 vector paths do element by element. */
#include "../base/compiler.h"
#include "../base/cpu.h"
#include "path.h"

#ifdef __x86_64__
#include <immintrin.h>
#include <string.h>

BEGIN_TARGET(AVX2_FEATURES)
#define D32_FMA_INSTRUCTION

#include "../base/number.h"
#include "all_loops.h"

const struct path scalar_fma_path = PATH("scalar with fma", scalar_fma_path, NULL);

END_TARGET
#endif
