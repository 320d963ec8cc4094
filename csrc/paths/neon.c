#include "../base/exceptions.h"
#include "path.h"

#ifdef __aarch64__
#include <string.h>

#include <double32/target/cpu/neon.h>
#include <double32.h>

D32_FN void split_pairs(const char *from, d32_floats *hi, d32_floats *lo)
{
    float32x4x2_t words = vld2q_f32((const float *)from);
    *hi = words.val[0];
    *lo = words.val[1];
}

D32_FN void join_pairs(char *to, d32_floats hi, d32_floats lo)
{
    float32x4x2_t words = {{hi, lo}}; /* named, because clang's vst2q_f32 is a macro */
    vst2q_f32((float *)to, words);
}

D32_FN d32_floats to_lane_order(d32_floats words) { return words; }
D32_FN d32_floats to_memory_order(d32_floats words) { return words; }

D32_FN d32_floats exchange_in_register(d32_floats words, int distance)
{
    return distance == 1 ? vrev64q_f32(words) : vextq_f32(words, words, 2);
}

D32_FN void copy_first_pairs(char *to, const char *from, ptrdiff_t count)
{
    memset(to, 0, D32_LANES * PAIR);
    memcpy(to, from, (size_t)(count * PAIR));
}

D32_FN void narrow_bools(char *to, d32_bools truth)
{
    int16x4_t shorts = vmovn_s32(-truth);
    int8x8_t bytes = vmovn_s16(vcombine_s16(shorts, shorts));
    memcpy(to, &bytes, 4);
}

#include "lanes.h"
#include "all_loops.h"

extern const struct path scalar_path;
const struct path neon_path = PATH("neon", scalar_path, NULL);
#endif
