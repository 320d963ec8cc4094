/* The constants of trig.h. Made by tools/constants.py: change that, not this. */
#ifndef D32_MATH_TRIG_CONSTANTS_H
#define D32_MATH_TRIG_CONSTANTS_H

#include "../core/triple.h"
#include "series.h"

/* clang-format off */

/* pi */
D32_FN d32_triple d32_pi(void)
{
    return d32t_constant(0x1.921fb6p1f, -0x1.777a5cp-24f, -0x1.ee59dap-49f);
}

/* pi / 180 */
D32_FN d32_triple d32_radians_per_degree(void)
{
    return d32t_constant(0x1.1df46ap-6f, 0x1.294e9cp-33f, 0x1.15c1d8p-58f);
}

/* 180 / pi */
D32_FN d32_triple d32_degrees_per_radian(void)
{
    return d32t_constant(0x1.ca5dc2p5f, -0x1.670f82p-21f, -0x1.1e7ab4p-49f);
}

/* 1 / (2 pi) in base 4096, with digits of either sign. */
#define D32_TURN_DIGITS \
    0.0f, 0x1.46p9f, -0x1.9fp8f, -0x1.238p9f, \
    0x1.c88p9f, 0x1.54p6f, -0x1.604p10f, 0x1.3ap7f, \
    0x1.7dp10f, 0x1.f54p10f, -0x1.648p9f, 0x1.c0cp10f, \
    0x1.b64p10f, -0x1.6a8p10f, 0x1.93cp10f, 0x1.0ep8f, \
    0x1.04p10f, 0x1.fe4p10f, 0x1.164p10f, -0x1.51p8f, \
    0x1.ebcp10f, -0x1.d4p7f, -0x1.e48p10f, -0x1.b7p9f, \
    -0x1.1c4p10f, -0x1.bdcp10f, 0x1.ba8p9f, -0x1.2p10f, \
    0x1.92p8f, 0x1.2fp10f, -0x1.5f8p10f, 0x1.d18p10f
D32_TABLE(d32_turn_digits, D32_TURN_DIGITS);

#define D32_SIN_TABLE_0 \
    0.0f, 0x1.917a6cp-4f, 0x1.8f8b84p-3f, 0x1.294062p-2f, \
    0x1.87de2ap-2f, 0x1.e2b5d4p-2f, 0x1.1c73b4p-1f, 0x1.44cf32p-1f, \
    0x1.6a09e6p-1f, 0x1.8bc806p-1f, 0x1.a9b662p-1f, 0x1.c38b3p-1f, \
    0x1.d906bcp-1f, 0x1.e9f416p-1f, 0x1.f6297cp-1f, 0x1.fd88dap-1f, \
    0x1p0f, 0x1.fd88dap-1f, 0x1.f6297cp-1f, 0x1.e9f416p-1f, \
    0x1.d906bcp-1f, 0x1.c38b3p-1f, 0x1.a9b662p-1f, 0x1.8bc806p-1f, \
    0x1.6a09e6p-1f, 0x1.44cf32p-1f, 0x1.1c73b4p-1f, 0x1.e2b5d4p-2f, \
    0x1.87de2ap-2f, 0x1.294062p-2f, 0x1.8f8b84p-3f, 0x1.917a6cp-4f
D32_TABLE(d32_sin_table_0, D32_SIN_TABLE_0);
#define D32_SIN_TABLE_1 \
    0.0f, -0x1.eb25eap-31f, -0x1.cb2cfap-30f, 0x1.dab3ep-27f, \
    0x1.abaa58p-28f, -0x1.fe4272p-28f, -0x1.9465cep-27f, 0x1.424776p-27f, \
    0x1.9fcef4p-27f, 0x1.62a2e8p-26f, 0x1.21d434p-26f, -0x1.cfe84ap-26f, \
    0x1.e651a8p-26f, -0x1.273a44p-26f, 0x1.feeb96p-26f, 0x1.e89292p-28f, \
    0.0f, 0x1.e89292p-28f, 0x1.feeb96p-26f, -0x1.273a44p-26f, \
    0x1.e651a8p-26f, -0x1.cfe84ap-26f, 0x1.21d434p-26f, 0x1.62a2e8p-26f, \
    0x1.9fcef4p-27f, 0x1.424776p-27f, -0x1.9465cep-27f, -0x1.fe4272p-28f, \
    0x1.abaa58p-28f, 0x1.dab3ep-27f, -0x1.cb2cfap-30f, -0x1.eb25eap-31f
D32_TABLE(d32_sin_table_1, D32_SIN_TABLE_1);
#define D32_SIN_TABLE_2 \
    0.0f, -0x1.e2718ep-60f, -0x1.49b466p-55f, 0x1.6a2d72p-52f, \
    0x1.68d312p-53f, 0x1.8f06c4p-53f, 0x1.b25dd2p-55f, -0x1.e7f896p-53f, \
    -0x1.b7ba68p-52f, 0x1.69d0f6p-54f, 0x1.819f64p-52f, 0x1.a47d3ap-54f, \
    0x1.8a2bf4p-51f, -0x1.689f4ep-51f, 0x1.562172p-56f, 0x1.9e0828p-53f, \
    0.0f, 0x1.9e0828p-53f, 0x1.562172p-56f, -0x1.689f4ep-51f, \
    0x1.8a2bf4p-51f, 0x1.a47d3ap-54f, 0x1.819f64p-52f, 0x1.69d0f6p-54f, \
    -0x1.b7ba68p-52f, -0x1.e7f896p-53f, 0x1.b25dd2p-55f, 0x1.8f06c4p-53f, \
    0x1.68d312p-53f, 0x1.6a2d72p-52f, -0x1.49b466p-55f, -0x1.e2718ep-60f
D32_TABLE(d32_sin_table_2, D32_SIN_TABLE_2);

/* sin(j pi / 32), for j modulo 32. */
D32_FN d32_triple d32_sin_table(d32i j)
{
    return d32_terms(D32_LOOKUP(d32_sin_table_0, j),
                     D32_LOOKUP(d32_sin_table_1, j),
                     D32_LOOKUP(d32_sin_table_2, j));
}

#define D32_COS_TABLE_0 \
    0x1p0f, 0x1.fd88dap-1f, 0x1.f6297cp-1f, 0x1.e9f416p-1f, \
    0x1.d906bcp-1f, 0x1.c38b3p-1f, 0x1.a9b662p-1f, 0x1.8bc806p-1f, \
    0x1.6a09e6p-1f, 0x1.44cf32p-1f, 0x1.1c73b4p-1f, 0x1.e2b5d4p-2f, \
    0x1.87de2ap-2f, 0x1.294062p-2f, 0x1.8f8b84p-3f, 0x1.917a6cp-4f, \
    0.0f, -0x1.917a6cp-4f, -0x1.8f8b84p-3f, -0x1.294062p-2f, \
    -0x1.87de2ap-2f, -0x1.e2b5d4p-2f, -0x1.1c73b4p-1f, -0x1.44cf32p-1f, \
    -0x1.6a09e6p-1f, -0x1.8bc806p-1f, -0x1.a9b662p-1f, -0x1.c38b3p-1f, \
    -0x1.d906bcp-1f, -0x1.e9f416p-1f, -0x1.f6297cp-1f, -0x1.fd88dap-1f
D32_TABLE(d32_cos_table_0, D32_COS_TABLE_0);
#define D32_COS_TABLE_1 \
    0.0f, 0x1.e89292p-28f, 0x1.feeb96p-26f, -0x1.273a44p-26f, \
    0x1.e651a8p-26f, -0x1.cfe84ap-26f, 0x1.21d434p-26f, 0x1.62a2e8p-26f, \
    0x1.9fcef4p-27f, 0x1.424776p-27f, -0x1.9465cep-27f, -0x1.fe4272p-28f, \
    0x1.abaa58p-28f, 0x1.dab3ep-27f, -0x1.cb2cfap-30f, -0x1.eb25eap-31f, \
    0.0f, 0x1.eb25eap-31f, 0x1.cb2cfap-30f, -0x1.dab3ep-27f, \
    -0x1.abaa58p-28f, 0x1.fe4272p-28f, 0x1.9465cep-27f, -0x1.424776p-27f, \
    -0x1.9fcef4p-27f, -0x1.62a2e8p-26f, -0x1.21d434p-26f, 0x1.cfe84ap-26f, \
    -0x1.e651a8p-26f, 0x1.273a44p-26f, -0x1.feeb96p-26f, -0x1.e89292p-28f
D32_TABLE(d32_cos_table_1, D32_COS_TABLE_1);
#define D32_COS_TABLE_2 \
    0.0f, 0x1.9e0828p-53f, 0x1.562172p-56f, -0x1.689f4ep-51f, \
    0x1.8a2bf4p-51f, 0x1.a47d3ap-54f, 0x1.819f64p-52f, 0x1.69d0f6p-54f, \
    -0x1.b7ba68p-52f, -0x1.e7f896p-53f, 0x1.b25dd2p-55f, 0x1.8f06c4p-53f, \
    0x1.68d312p-53f, 0x1.6a2d72p-52f, -0x1.49b466p-55f, -0x1.e2718ep-60f, \
    0.0f, 0x1.e2718ep-60f, 0x1.49b466p-55f, -0x1.6a2d72p-52f, \
    -0x1.68d312p-53f, -0x1.8f06c4p-53f, -0x1.b25dd2p-55f, 0x1.e7f896p-53f, \
    0x1.b7ba68p-52f, -0x1.69d0f6p-54f, -0x1.819f64p-52f, -0x1.a47d3ap-54f, \
    -0x1.8a2bf4p-51f, 0x1.689f4ep-51f, -0x1.562172p-56f, -0x1.9e0828p-53f
D32_TABLE(d32_cos_table_2, D32_COS_TABLE_2);

/* cos(j pi / 32), for j modulo 32. */
D32_FN d32_triple d32_cos_table(d32i j)
{
    return d32_terms(D32_LOOKUP(d32_cos_table_0, j),
                     D32_LOOKUP(d32_cos_table_1, j),
                     D32_LOOKUP(d32_cos_table_2, j));
}

/* (sin(r) - r) / r^3, for x = r^2 on [0, 0.00281], to 2^-50.0. */
D32_FN d32 d32_sin_polynomial(d32 x)
{
    d32w tail = d32w_of(0x1.71d964p-19f);
    tail = d32w_fma(tail, x.hi, d32w_of(-0x1.a01a02p-13f));
    d32 sum = d32_horner_start(tail, x, 0x1.111112p-7f, -0x1.dddde8p-32f);
    sum = d32_horner(sum, x, -0x1.555556p-3f, 0x1.555556p-28f);
    return sum;
}

/* (cos(r) - 1) / r^2, for x = r^2 on [0, 0.00281], to 2^-50.6. */
D32_FN d32 d32_cos_polynomial(d32 x)
{
    d32w tail = d32w_of(0x1.a0135ap-16f);
    tail = d32w_fma(tail, x.hi, d32w_of(-0x1.6c16c2p-10f));
    d32 sum = d32_horner_start(tail, x, 0x1.555556p-5f, -0x1.55557p-30f);
    sum = d32_horner(sum, x, -0x1p-1f, 0x1.3d2aa6p-63f);
    return sum;
}

/* (tan(r) - r) / r^3, for x = r^2 on [0, 0.00281], to 2^-46.6. */
D32_FN d32 d32_tan_polynomial(d32 x)
{
    d32w tail = d32w_of(0x1.234254p-7f);
    tail = d32w_fma(tail, x.hi, d32w_of(0x1.664f06p-6f));
    tail = d32w_fma(tail, x.hi, d32w_of(0x1.ba1ba2p-5f));
    d32 sum = d32_horner_start(tail, x, 0x1.111112p-3f, -0x1.ddde4p-28f);
    sum = d32_horner(sum, x, 0x1.555556p-2f, -0x1.555556p-27f);
    return sum;
}

/* clang-format on */

#endif
