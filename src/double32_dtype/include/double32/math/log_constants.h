/* The constants of log.h. Made by tools/constants.py: change that, not this. */
#ifndef D32_MATH_LOG_CONSTANTS_H
#define D32_MATH_LOG_CONSTANTS_H

#include "../core/triple.h"
#include "series.h"

/* clang-format off */

/* 1 / log(2) */
D32_FN d32_triple d32_log2_e(void)
{
    return d32t_constant(0x1.715476p0f, 0x1.4ae0cp-26f, -0x1.e8883p-52f);
}

/* 1 / log(10) */
D32_FN d32_triple d32_log10_e(void)
{
    return d32t_constant(0x1.bcb7b2p-2f, -0x1.5b235ep-27f, -0x1.cd5954p-54f);
}

/* log(2), led by multiples of 2^-16 and 2^-33. */
D32_FN d32_triple d32_ln2_aligned(void)
{
    return d32t_constant(0x1.62e4p-1f, 0x1.7f8p-20f, -0x1.718432p-35f);
}

/* c: short, and near 1 / m on each interval of m. */
#define D32_LOG_INVERSES \
    0x1.6cp0f, 0x1.64p0f, 0x1.5cp0f, 0x1.54p0f, \
    0x1.5p0f, 0x1.48p0f, 0x1.4p0f, 0x1.3cp0f, \
    0x1.34p0f, 0x1.3p0f, 0x1.28p0f, 0x1.24p0f, \
    0x1.2p0f, 0x1.1cp0f, 0x1.14p0f, 0x1.1p0f, \
    0x1.0cp0f, 0x1.08p0f, 0x1.04p0f, 0x1p0f, \
    0x1.fp-1f, 0x1.ep-1f, 0x1.d4p-1f, 0x1.c8p-1f, \
    0x1.b8p-1f, 0x1.bp-1f, 0x1.a4p-1f, 0x1.98p-1f, \
    0x1.9p-1f, 0x1.88p-1f, 0x1.7cp-1f, 0x1.74p-1f
D32_TABLE(d32_log_inverses, D32_LOG_INVERSES);

#define D32_LOG_TABLE_0 \
    -0x1.686c82p-2f, -0x1.51aad8p-2f, -0x1.3a64c6p-2f, -0x1.22942p-2f, \
    -0x1.1675cap-2f, -0x1.fb9186p-3f, -0x1.c8ff7cp-3f, -0x1.af3c94p-3f, \
    -0x1.7ab89p-3f, -0x1.5ff308p-3f, -0x1.29553p-3f, -0x1.0d77e8p-3f, \
    -0x1.e27076p-4f, -0x1.a926d4p-4f, -0x1.341d7ap-4f, -0x1.f0a30cp-5f, \
    -0x1.77459p-5f, -0x1.f829bp-6f, -0x1.fc0a8cp-7f, 0.0f, \
    0x1.0415d8p-5f, 0x1.08598cp-4f, 0x1.700d3p-4f, 0x1.da7276p-4f, \
    0x1.365fccp-3f, 0x1.5bf406p-3f, 0x1.95a5aep-3f, 0x1.d1038p-3f, \
    0x1.f991c6p-3f, 0x1.1178e8p-2f, 0x1.314f1ep-2f, 0x1.4718dcp-2f
D32_TABLE(d32_log_table_0, D32_LOG_TABLE_0);
#define D32_LOG_TABLE_1 \
    0x1.64eb52p-30f, -0x1.cb7e0cp-28f, 0x1.52d742p-27f, 0x1.0c21a6p-28f, \
    -0x1.7574c2p-27f, -0x1.abc7c6p-28f, -0x1.e6a688p-29f, -0x1.d017fep-28f, \
    -0x1.086c84p-30f, 0x1.eb0d86p-28f, 0x1.f802b8p-29f, 0x1.97b8d4p-30f, \
    -0x1.c55e5cp-29f, 0x1.6d4aa8p-30f, 0x1.3c85c6p-29f, -0x1.162a66p-37f, \
    0x1.39a46p-30f, -0x1.cf066p-31f, 0x1.e07f84p-32f, 0.0f, \
    0x1.3ce888p-30f, -0x1.4c38cp-29f, 0x1.5d581cp-29f, 0x1.c22352p-31f, \
    -0x1.fd4dfep-28f, 0x1.6a87b6p-28f, -0x1.847f4p-30f, -0x1.b3543p-28f, \
    0x1.96767p-28f, 0x1.13f23ep-29f, 0x1.d35ce4p-30f, 0x1.38e20ep-29f
D32_TABLE(d32_log_table_1, D32_LOG_TABLE_1);
#define D32_LOG_TABLE_2 \
    -0x1.88857cp-55f, 0x1.7b1b62p-53f, 0x1.8e3432p-52f, 0x1.2edebep-53f, \
    0x1.fc6338p-54f, 0x1.5caaaep-53f, -0x1.ac25d8p-55f, -0x1.6c673p-54f, \
    -0x1.1be36cp-55f, -0x1.e439f2p-54f, -0x1.a602eep-54f, -0x1.669772p-55f, \
    -0x1.7a7aa2p-54f, -0x1.b285eap-55f, -0x1.253306p-57f, -0x1.7cc972p-65f, \
    0x1.dce586p-56f, -0x1.33e3fp-60f, -0x1.e7cf6ep-58f, 0.0f, \
    0x1.1c05dp-55f, 0x1.a229p-54f, 0x1.e8da9ap-57f, -0x1.aff816p-56f, \
    0x1.8bea08p-53f, 0x1.fb8292p-55f, -0x1.baf4ecp-56f, -0x1.29f9d6p-53f, \
    -0x1.a099bp-53f, -0x1.0e63a6p-57f, -0x1.3d699p-56f, -0x1.f3825ap-55f
D32_TABLE(d32_log_table_2, D32_LOG_TABLE_2);

/* -log(c) */
D32_FN d32_triple d32_log_table(d32i j)
{
    return d32_terms(D32_LOOKUP(d32_log_table_0, j),
                     D32_LOOKUP(d32_log_table_1, j),
                     D32_LOOKUP(d32_log_table_2, j));
}

#define D32_LOG_TABLE_ALIGNED_0 \
    -0x1.686cp-2f, -0x1.51acp-2f, -0x1.3a64p-2f, -0x1.2294p-2f, \
    -0x1.1674p-2f, -0x1.fb9p-3f, -0x1.c9p-3f, -0x1.af4p-3f, \
    -0x1.7ab8p-3f, -0x1.5ffp-3f, -0x1.2958p-3f, -0x1.0d78p-3f, \
    -0x1.e27p-4f, -0x1.a92p-4f, -0x1.342p-4f, -0x1.f0ap-5f, \
    -0x1.774p-5f, -0x1.f84p-6f, -0x1.fcp-7f, 0.0f, \
    0x1.042p-5f, 0x1.086p-4f, 0x1.701p-4f, 0x1.da7p-4f, \
    0x1.366p-3f, 0x1.5bf8p-3f, 0x1.95a8p-3f, 0x1.d1p-3f, \
    0x1.f99p-3f, 0x1.1178p-2f, 0x1.315p-2f, 0x1.4718p-2f
D32_TABLE(d32_log_table_aligned_0, D32_LOG_TABLE_ALIGNED_0);
#define D32_LOG_TABLE_ALIGNED_1 \
    -0x1.03d4p-19f, 0x1.278ep-18f, -0x1.8aacp-19f, -0x1.fbcp-22f, \
    -0x1.cabap-18f, -0x1.86d4p-19f, 0x1.071p-20f, 0x1.b58cp-18f, \
    -0x1.204p-20f, -0x1.8386p-18f, 0x1.684p-18f, 0x1.834p-23f, \
    -0x1.db8p-22f, -0x1.b4eap-18f, 0x1.435p-19f, -0x1.86p-20f, \
    -0x1.63d8p-19f, 0x1.64f2p-18f, -0x1.516p-20f, 0.0f, \
    -0x1.44ecp-18f, -0x1.9d2ap-18f, -0x1.67a8p-19f, 0x1.3b1cp-19f, \
    -0x1.a8p-22f, -0x1.fca6p-18f, -0x1.2918p-18f, 0x1.bf94p-18f, \
    0x1.c6ccp-19f, 0x1.d044p-19f, -0x1.c3c4p-19f, 0x1.b85p-19f
D32_TABLE(d32_log_table_aligned_1, D32_LOG_TABLE_ALIGNED_1);
#define D32_LOG_TABLE_ALIGNED_2 \
    0x1.3ad44ep-36f, -0x1.bf05a2p-35f, -0x1.28bd38p-35f, -0x1.ef2cb4p-35f, \
    -0x1.74c1cp-35f, -0x1.e3e2a8p-35f, -0x1.a9a21ap-35f, -0x1.7fe5b2p-40f, \
    -0x1.0d9092p-35f, 0x1.86c2c4p-35f, -0x1.ff5234p-35f, -0x1.08e596p-35f, \
    -0x1.57973p-35f, 0x1.a954e4p-35f, -0x1.bd1d0ap-36f, -0x1.162a66p-37f, \
    -0x1.96e7e2p-36f, -0x1.e0cc02p-36f, -0x1.f807c8p-36f, 0.0f, \
    -0x1.8bbbb8p-37f, 0x1.e3a068p-36f, -0x1.53f1fp-36f, 0x1.11a894p-38f, \
    0x1.590162p-35f, 0x1.43db2p-35f, -0x1.1fd01cp-36f, -0x1.aa184ap-35f, \
    -0x1.8990dp-36f, 0x1.f91ef8p-36f, -0x1.94638ap-35f, -0x1.c77cap-35f
D32_TABLE(d32_log_table_aligned_2, D32_LOG_TABLE_ALIGNED_2);

/* -log(c), aligned like d32_ln2_aligned. */
D32_FN d32_triple d32_log_table_aligned(d32i j)
{
    return d32_terms(D32_LOOKUP(d32_log_table_aligned_0, j),
                     D32_LOOKUP(d32_log_table_aligned_1, j),
                     D32_LOOKUP(d32_log_table_aligned_2, j));
}

/* (log1p(x) - x) / x^2 on [-0.0198, 0.0198], to 2^-49.0. */
D32_FN d32 d32_log1p_polynomial(d32 x)
{
    d32w tail = d32w_of(0x1.c7673p-4f);
    tail = d32w_fma(tail, x.hi, d32w_of(-0x1.00291cp-3f));
    tail = d32w_fma(tail, x.hi, d32w_of(0x1.249246p-3f));
    tail = d32w_fma(tail, x.hi, d32w_of(-0x1.555552p-3f));
    d32 sum = d32_horner_start(tail, x, 0x1.99999ap-3f, -0x1.996974p-29f);
    sum = d32_horner(sum, x, -0x1p-2f, -0x1.a7a814p-40f);
    sum = d32_horner(sum, x, 0x1.555556p-2f, -0x1.555556p-27f);
    sum = d32_horner(sum, x, -0x1p-1f, 0x1.53fd88p-56f);
    return sum;
}

/* (log1p(x) - x + x^2 / 2) / x^3 on [-0.0198, 0.0198], to 2^-48.0. */
D32_FN d32 d32_log1p_cubic_polynomial(d32 x)
{
    d32w tail = d32w_of(-0x1.99de1cp-4f);
    tail = d32w_fma(tail, x.hi, d32w_of(0x1.c7673p-4f));
    tail = d32w_fma(tail, x.hi, d32w_of(-0x1.fffffcp-4f));
    tail = d32w_fma(tail, x.hi, d32w_of(0x1.249246p-3f));
    d32 sum = d32_horner_start(tail, x, -0x1.555556p-3f, 0x1.553f44p-28f);
    sum = d32_horner(sum, x, 0x1.99999ap-3f, -0x1.996974p-29f);
    sum = d32_horner(sum, x, -0x1p-2f, 0x1.1b54a2p-56f);
    sum = d32_horner(sum, x, 0x1.555556p-2f, -0x1.555556p-27f);
    return sum;
}

/* clang-format on */

#endif
