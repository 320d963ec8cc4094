/* AArch64. */
#ifndef D32_TARGET_CPU_NEON_H
#define D32_TARGET_CPU_NEON_H

#include <arm_neon.h>

#define D32_REGISTER_BYTES 16
#include "registers.h"
#include "lane_masks.h"

#define d32r_fma(a, b, c) vfmaq_f32(c, a, b)
#define d32r_fnma(a, b, c) vfmsq_f32(c, a, b)
#define d32r_sqrt vsqrtq_f32
#define d32r_rint vrndnq_f32
#define d32r_abs vabsq_f32
#define d32r_min_abs(a, b) vminq_f32(vabsq_f32(a), vabsq_f32(b))

#define d32r_any(p, q) (vmaxvq_u32((uint32x4_t)((p) | (q))) != 0)
#define d32r_select(condition, a, b) vbslq_f32((uint32x4_t)(condition), a, b)

/* By bytes, in two halves; an index beyond a half leaves its byte alone. */
D32_FN d32_floats d32r_lookup(const float *table, d32_ints j)
{
    const uint8_t *bytes = (const uint8_t *)table;
    uint8x16_t at = (uint8x16_t)(((d32_bits)j & 31) * 0x04040404 + 0x03020100);
    return (d32_floats)vqtbx4q_u8(vqtbl4q_u8(vld1q_u8_x4(bytes), at), vld1q_u8_x4(bytes + 64),
                                  at - 64);
}

#include "vector.h"

#endif
