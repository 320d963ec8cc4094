/* The constants of inverse_trig.h. Made by tools/constants.py: change that, not this. */
#ifndef D32_MATH_INVERSE_TRIG_CONSTANTS_H
#define D32_MATH_INVERSE_TRIG_CONSTANTS_H

#include "../core/triple.h"
#include "series.h"

/* clang-format off */

#define D32_ATAN_TABLE_0 \
    0.0f, 0x1.ffd55cp-6f, 0x1.ff55bcp-5f, 0x1.7ee182p-4f, \
    0x1.fd5baap-4f, 0x1.3d6eeep-3f, 0x1.7b97b4p-3f, 0x1.b90d76p-3f, \
    0x1.f5b76p-3f, 0x1.18bf5ap-2f, 0x1.362774p-2f, 0x1.530adap-2f, \
    0x1.6f6194p-2f, 0x1.8b24d4p-2f, 0x1.a64eecp-2f, 0x1.c0db4cp-2f, \
    0x1.dac67p-2f, 0x1.f40ddp-2f, 0x1.0657eap-1f, 0x1.1255dap-1f, \
    0x1.1e00bap-1f, 0x1.2958e6p-1f, 0x1.345f02p-1f, 0x1.3f13fcp-1f, \
    0x1.4978fap-1f, 0x1.538f58p-1f, 0x1.5d5898p-1f, 0x1.66d664p-1f, \
    0x1.700a7cp-1f, 0x1.78f6bcp-1f, 0x1.819d0cp-1f, 0x1.89ff6p-1f
D32_TABLE(d32_atan_table_0, D32_ATAN_TABLE_0);
#define D32_ATAN_TABLE_1 \
    0.0f, -0x1.15a276p-32f, -0x1.1a6042p-30f, 0x1.80bc44p-30f, \
    -0x1.54f424p-30f, 0x1.18cc4ep-28f, 0x1.79cb6p-28f, -0x1.adb3ecp-28f, \
    -0x1.b4dfc8p-29f, 0x1.85f8bcp-29f, -0x1.1f0286p-27f, -0x1.ab8caep-28f, \
    0x1.e4defp-30f, -0x1.ad7936p-28f, 0x1.e611fep-29f, 0x1.29d93ep-27f, \
    0x1.586ed4p-28f, 0x1.6a8282p-27f, -0x1.6499e6p-26f, -0x1.010b56p-27f, \
    0x1.7bdfd6p-26f, -0x1.b3dc74p-27f, -0x1.98e422p-28f, -0x1.d85a42p-27f, \
    0x1.934f7p-28f, -0x1.1dbe78p-27f, 0x1.c5a6c6p-27f, -0x1.b707dep-27f, \
    0x1.5e118cp-27f, -0x1.51675p-28f, -0x1.1d4eb6p-26f, -0x1.501c1p-30f
D32_TABLE(d32_atan_table_1, D32_ATAN_TABLE_1);
#define D32_ATAN_TABLE_2 \
    0.0f, -0x1.abd886p-57f, -0x1.8e49a6p-55f, -0x1.73ed96p-56f, \
    -0x1.1cd376p-55f, -0x1.d3cb8ap-54f, 0x1.1347bp-54f, 0x1.022f62p-54f, \
    -0x1.4ea924p-54f, 0x1.30ca48p-57f, -0x1.0cb1d2p-52f, 0x1.db5336p-54f, \
    0x1.1ce2a8p-55f, -0x1.4925e8p-53f, 0x1.6d90ap-55f, -0x1.cc1ce8p-56f, \
    -0x1.2ea406p-55f, 0x1.f2e336p-52f, -0x1.d5b496p-56f, 0x1.ed4252p-54f, \
    0x1.f9b5c8p-52f, 0x1.bd8632p-54f, -0x1.77ef76p-54f, -0x1.e13074p-52f, \
    0x1.248336p-53f, -0x1.46edd2p-53f, 0x1.0028e4p-57f, -0x1.2dd4ep-53f, \
    0x1.e73cb2p-52f, -0x1.afe57ep-53f, -0x1.9bf762p-52f, -0x1.55b9a6p-55f
D32_TABLE(d32_atan_table_2, D32_ATAN_TABLE_2);

/* atan(j / 32) */
D32_FN d32_triple d32_atan_table(d32i j)
{
    return d32_terms(D32_LOOKUP(d32_atan_table_0, j),
                     D32_LOOKUP(d32_atan_table_1, j),
                     D32_LOOKUP(d32_atan_table_2, j));
}

/* (atan(r) - r) / r^3, for x = r^2 on [0, 0.000254], to 2^-49.7. */
D32_FN d32 d32_atan_polynomial(d32 x)
{
    d32w tail = d32w_of(0x1.c6ec08p-4f);
    tail = d32w_fma(tail, x.hi, d32w_of(-0x1.249248p-3f));
    d32 sum = d32_horner_start(tail, x, 0x1.99999ap-3f, -0x1.99a6b2p-29f);
    sum = d32_horner(sum, x, -0x1.555556p-2f, 0x1.555556p-27f);
    return sum;
}

/* clang-format on */

#endif
