/* Four lanes: AArch64. */
#ifndef D32_TARGET_NEON_H
#define D32_TARGET_NEON_H

#include <arm_neon.h>

#define D32_LANES 4
#include "vector.h"
#include "lane_masks.h"

D32_FN d32w d32w_fma(d32w a, d32w b, d32w c) { return vfmaq_f32(c, a, b); }
D32_FN d32w d32w_sqrt(d32w a) { return vsqrtq_f32(a); }

D32_FN bool d32m_any(d32m a) { return vmaxvq_u32((uint32x4_t)a) != 0; }

D32_FN d32w d32w_select(d32m condition, d32w a, d32w b)
{
    return vbslq_f32((uint32x4_t)condition, a, b);
}

#endif
