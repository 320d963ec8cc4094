/* One lane with the fma instruction, for what the x86 vector paths do element by element. */
#include "loops.h"

#ifdef __x86_64__
#include "x86_target.h"
BEGIN_TARGET("avx2,fma")

#include "one_lane.h"
#include "path.h"

const struct path scalar_fma_path = PATH("scalar with fma", scalar_fma_path);

END_TARGET
#endif
