/* Made by tools/constants.py: change that, not this. */
#ifndef D32_MATH_CONSTANTS_H
#define D32_MATH_CONSTANTS_H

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
