/* Sine, cosine and tangent, by the addition formulas for a tabulated angle and a small one. */
#ifndef D32_MATH_TRIG_H
#define D32_MATH_TRIG_H

#include "../core/kernels.h"
#include "../core/pair.h"
#include "../core/quotients.h"
#include "../core/triple.h"
#include "results.h"
#include "series.h"
#include "trig_constants.h"
#include "trig_reduce.h"

/* sin(steps * pi / 32 + r). Where the table has 1 and 0, this is 1 less a square. */
D32_FN d32 d32_sine(d32i steps, d32_triple r)
{
    d32 square = d32_loose_square(d32t_loose_pair(r));
    d32_triple sin_r = d32_odd_series(r, square, d32_sin_polynomial(square));
    d32 cos_r_less_1 = d32_loose_mul(square, d32_cos_polynomial(square));

    d32_triple sine = d32_sin_table(steps);
    d32 sag = d32_loose_mul(d32_pair(sine.first, sine.second), cos_r_less_1);
    d32_triple sum = d32t_add(d32t_add_small(sine, sag), d32t_mul(sin_r, d32_cos_table(steps)));
    d32w half_turn = d32w_from_bits(d32i_shl(steps, 26));
    return d32_flipsign(d32t_round(sum), half_turn);
}

D32_FN d32 d32_sin_of_angle(d32 x, d32_angle angle)
{
    return d32_undefined(d32_isnonfinite(x), x,
                         d32_keep_negative_zero(d32_sine(angle.steps, angle.r), x.hi));
}

D32_FN d32 d32_cos_of_angle(d32 x, d32_angle angle)
{
    return d32_undefined(d32_isnonfinite(x), x,
                         d32_sine(d32i_add(angle.steps, d32i_of(16)), angle.r));
}

/* Worst: 0.508 ulp48 at (0x1.856306p0, -0x1.4bfb7ap-25). */
D32_FN d32 d32_sin(d32 x) { return d32_sin_of_angle(x, d32_reduce_angle(x)); }

/* Worst: 0.508 ulp48 at (0x1.8bd73p1, 0x1.ffae6ap-26). */
D32_FN d32 d32_cos(d32 x) { return d32_cos_of_angle(x, d32_reduce_angle(x)); }

/* The bits of d32_sin and d32_cos. */
D32_FN d32_couple d32_sincos(d32 x)
{
    d32_angle angle = d32_reduce_angle(x);
    return d32_both(d32_sin_of_angle(x, angle), d32_cos_of_angle(x, angle));
}

/* Worst: 0.529 ulp48 at (0x1.dfffc2p14, -0x1.0c3698p-14). */
D32_FN d32 d32_tan(d32 x)
{
    d32_angle angle = d32_reduce_angle(x);
    d32 square = d32_loose_square(d32t_loose_pair(angle.r));
    d32_triple tan_r = d32_odd_series(angle.r, square, d32_tan_polynomial(square));
    d32_triple sine = d32_sin_table(angle.steps);
    d32_triple cosine = d32_cos_table(angle.steps);
    d32_triple rise = d32t_add(sine, d32t_mul(tan_r, cosine));
    d32_triple run = d32t_add(cosine, d32t_neg(d32t_mul(tan_r, sine)));
    d32 result = d32_keep_negative_zero(d32t_round(d32t_div(rise, run)), x.hi);
    return d32_undefined(d32_isnonfinite(x), x, result);
}

#endif
