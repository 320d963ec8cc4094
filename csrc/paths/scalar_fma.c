/* One lane with the fma instruction, for what the x86 vector paths do element by element. */
#include "../base/compiler.h"
#include "path.h"

#ifdef __x86_64__
#include <immintrin.h>
#include <string.h>

BEGIN_TARGET("avx2,fma")
#define D32_FMA_INSTRUCTION

#include "../base/number.h"
#include "all_loops.h"

const struct path scalar_fma_path = PATH("scalar with fma", scalar_fma_path);

END_TARGET
#endif
