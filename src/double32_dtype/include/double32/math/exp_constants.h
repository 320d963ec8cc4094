/* The constants of exp.h. Made by tools/constants.py: change that, not this. */
#ifndef D32_MATH_EXP_CONSTANTS_H
#define D32_MATH_EXP_CONSTANTS_H

#include "../core/triple.h"
#include "series.h"

/* clang-format off */

/* log(2) */
D32_FN d32_triple d32_ln2(void)
{
    return d32t_constant(0x1.62e43p-1f, -0x1.05c61p-29f, -0x1.950d88p-54f);
}

/* log(10) */
D32_FN d32_triple d32_ln10(void)
{
    return d32t_constant(0x1.26bb1cp1f, -0x1.12aabap-25f, -0x1.3e915ap-50f);
}

#define D32_EXP2_TABLE_0 \
    0x1p0f, 0x1.059b0ep0f, 0x1.0b5586p0f, 0x1.11301ep0f, \
    0x1.172b84p0f, 0x1.1d4874p0f, 0x1.2387a6p0f, 0x1.29e9ep0f, \
    0x1.306fep0f, 0x1.371a74p0f, 0x1.3dea64p0f, 0x1.44e086p0f, \
    0x1.4bfdaep0f, 0x1.5342b6p0f, 0x1.5ab07ep0f, 0x1.6247ecp0f, \
    0x1.6a09e6p0f, 0x1.71f75ep0f, 0x1.7a1148p0f, 0x1.82589ap0f, \
    0x1.8ace54p0f, 0x1.93737cp0f, 0x1.9c4918p0f, 0x1.a5503cp0f, \
    0x1.ae89fap0f, 0x1.b7f77p0f, 0x1.c199bep0f, 0x1.cb720ep0f, \
    0x1.d5818ep0f, 0x1.dfc974p0f, 0x1.ea4afap0f, 0x1.f50766p0f
D32_TABLE(d32_exp2_table_0, D32_EXP2_TABLE_0);
#define D32_EXP2_TABLE_1 \
    0.0f, -0x1.9d4f52p-25f, 0x1.9f3122p-25f, -0x1.fdb496p-25f, \
    -0x1.c15742p-27f, -0x1.d2e8cap-25f, 0x1.ceac48p-25f, -0x1.5c0424p-25f, \
    0x1.4636e2p-25f, -0x1.18aac6p-25f, 0x1.824684p-25f, 0x1.8624b4p-30f, \
    -0x1.593abcp-25f, -0x1.2c561p-25f, -0x1.5bd5ecp-27f, -0x1.f8b55p-25f, \
    0x1.9fcef4p-26f, 0x1.1d8beep-25f, -0x1.829fdp-25f, -0x1.accc7cp-26f, \
    0x1.15506ep-27f, -0x1.e64744p-25f, 0x1.51f848p-27f, -0x1.b83b54p-25f, \
    -0x1.a94b14p-26f, -0x1.a09438p-25f, -0x1.3d56b2p-27f, -0x1.8837ccp-27f, \
    -0x1.822dbcp-27f, -0x1.908c94p-25f, 0x1.52486cp-27f, -0x1.246ebp-26f
D32_TABLE(d32_exp2_table_1, D32_EXP2_TABLE_1);
#define D32_EXP2_TABLE_2 \
    0.0f, 0x1.0eb9f2p-50f, -0x1.3ace8ep-53f, 0x1.49d77ep-53f, \
    -0x1.232084p-52f, -0x1.61fe92p-50f, -0x1.e64f82p-50f, 0x1.2c25d2p-52f, \
    0x1.4b7a36p-50f, -0x1.563aeap-50f, 0x1.1ada0ap-51f, 0x1.89b7ap-59f, \
    0x1.c750e6p-50f, 0x1.df0a84p-52f, 0x1.58c93p-52f, 0x1.2c7c3ep-50f, \
    -0x1.b7ba68p-51f, 0x1.ee91b8p-51f, 0x1.b5f544p-50f, 0x1.4567c4p-51f, \
    -0x1.48b076p-53f, 0x1.3d1408p-50f, 0x1.c7c46cp-56f, -0x1.ba5edep-51f, \
    -0x1.50bc66p-51f, 0x1.baa9ecp-50f, 0x1.110658p-55f, 0x1.1503ccp-52f, \
    -0x1.b44bf4p-53f, -0x1.469736p-52f, 0x1.858f74p-52f, 0x1.9d3e12p-54f
D32_TABLE(d32_exp2_table_2, D32_EXP2_TABLE_2);

/* 2^(j / 32), for j modulo 32. */
D32_FN d32_triple d32_exp2_table(d32i j)
{
    return d32_terms(D32_LOOKUP(d32_exp2_table_0, j),
                     D32_LOOKUP(d32_exp2_table_1, j),
                     D32_LOOKUP(d32_exp2_table_2, j));
}

/* (expm1(x) - x) / x^2 on [-0.0109, 0.0109], to 2^-49.7. */
D32_FN d32 d32_expm1_polynomial(d32 x)
{
    d32w tail = d32w_of(0x1.a01a44p-13f);
    tail = d32w_fma(tail, x.hi, d32w_of(0x1.6c170cp-10f));
    tail = d32w_fma(tail, x.hi, d32w_of(0x1.111112p-7f));
    d32 sum = d32_horner_start(tail, x, 0x1.555556p-5f, -0x1.55630ep-30f);
    sum = d32_horner(sum, x, 0x1.555556p-3f, -0x1.555556p-28f);
    sum = d32_horner(sum, x, 0x1p-1f, 0x1.7a2232p-60f);
    return sum;
}

/* clang-format on */

#endif
