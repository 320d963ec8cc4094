/* Between degrees and radians. */
#ifndef D32_MATH_DEGREES_H
#define D32_MATH_DEGREES_H

#include "../core/convert.h"
#include "../core/error_free.h"
#include "../core/pair.h"
#include "../core/scale.h"
#include "../core/triple.h"
#include "../core/word.h"
#include "results.h"
#include "trig_constants.h"

D32_COLD d32 d32_times_constant_rare(d32m rare, d32 x, d32_triple factor, d32 product)
{
    d32 scaled = d32_renormalize(d32t_snap(d32t_mul(d32t_of(d32_significand(x)), factor)));
    d32m retry = d32m_and(rare, d32_isfinite(x));
    d32 result = d32_select(retry, d32_rescale(retry, scaled, d32w_exponent(x.hi)), product);
    return d32_select(d32_isnonfinite(x), d32_from_float(x.hi), result);
}

/* Requires: 2^-7 < factor < 2^7. */
D32_FN d32 d32_times_constant(d32 x, d32_triple factor)
{
    d32 product = d32_keep_sign(d32_renormalize(d32t_snap(d32t_mul(d32t_of(x), factor))), x.hi);
    d32m tiny = d32m_and(d32w_below(x.hi, 0x1p-80f), d32w_isnonzero(x.hi));
    d32m rare = d32m_or(tiny, d32m_not(d32w_below(x.hi, 0x1p120f)));
    if (D32_UNLIKELY(d32m_any(rare)))
        return d32_times_constant_rare(rare, x, factor, product);
    return product;
}

/* Worst: 0.375 ulp48 at (0x1.3ad31ap6, 0x1.28c47cp-54). */
D32_FN d32 d32_deg2rad(d32 x) { return d32_times_constant(x, d32_radians_per_degree()); }

/* Worst: 0.375 ulp48 at (-0x1.fffff2p-22, -0x1.19d69cp-47). */
D32_FN d32 d32_rad2deg(d32 x) { return d32_times_constant(x, d32_degrees_per_radian()); }

#endif
