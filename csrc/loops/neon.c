#include "exceptions.h"
#include "loops.h"

#ifdef __aarch64__
#include <string.h>

#include <double32/target/neon.h>
#include <double32.h>

D32_FN d32 load_pairs(const char *from)
{
    float32x4x2_t words = vld2q_f32((const float *)from);
    return d32_pair(words.val[0], words.val[1]);
}

D32_FN void store_pairs(char *to, d32 x) { vst2q_f32((float *)to, (float32x4x2_t){{x.hi, x.lo}}); }

D32_FN void store_bools(char *to, d32m truth)
{
    int16x4_t shorts = vmovn_s32(-truth);
    int8x8_t bytes = vmovn_s16(vcombine_s16(shorts, shorts));
    memcpy(to, &bytes, D32_LANES);
}

#include "shapes.h"

extern const struct path scalar_path;
const struct path neon_path = PATH("neon", scalar_path);
#endif
