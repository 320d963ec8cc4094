/* AArch64. */
#ifndef D32_TARGET_NEON_H
#define D32_TARGET_NEON_H

#include <arm_neon.h>

#define D32_REGISTER_BYTES 16
#include "registers.h"
#include "lane_masks.h"

#define d32r_fma(a, b, c) vfmaq_f32(c, a, b)
#define d32r_fnma(a, b, c) vfmsq_f32(c, a, b)
#define d32r_sqrt vsqrtq_f32
#define d32r_abs vabsq_f32
#define d32r_min_abs(a, b) vminq_f32(vabsq_f32(a), vabsq_f32(b))

#define d32r_any(p, q) (vmaxvq_u32((uint32x4_t)((p) | (q))) != 0)
#define d32r_select(condition, a, b) vbslq_f32((uint32x4_t)(condition), a, b)

#include "vector.h"

#endif
