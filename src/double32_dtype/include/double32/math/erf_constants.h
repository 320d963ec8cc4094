/* The constants of erf.h. Made by tools/constants.py: change that, not this. */
#ifndef D32_MATH_ERF_CONSTANTS_H
#define D32_MATH_ERF_CONSTANTS_H

#include "../core/triple.h"
#include "series.h"

/* clang-format off */

/* 1 / sqrt(2) */
D32_FN d32_triple d32_sqrt_half(void)
{
    return d32t_constant(0x1.6a09e6p-1f, 0x1.9fcef4p-27f, -0x1.b7ba68p-52f);
}

#define D32_ERF_C0_0 \
    0.0f, 0x1.ac45e4p-3f, 0x1.9dd0d2p-2f, 0x1.25b8a8p-1f, \
    0x1.6c1c98p-1f, 0x1.a1551ap-1f, 0x1.c6dad2p-1f, 0x1.df85eap-1f, \
    0x1.eea556p-1f, 0x1.f74a6ep-1f, 0x1.fbe61ep-1f, 0x1.fe308p-1f, \
    0x1.ff4048p-1f, 0x1.ffb5bep-1f, 0x1.ffe514p-1f, 0x1.fff6dep-1f, \
    0x1.fffd1ap-1f, 0x1.ffff24p-1f, 0x1.ffffc4p-1f, 0x1.fffffp-1f, \
    0x1.fffffcp-1f, 0x1p0f, 0x1p0f, 0x1p0f, \
    0x1p0f, 0x1p0f, 0x1p0f, 0x1p0f, \
    0x1p0f, 0x1p0f, 0x1p0f, 0x1p0f
D32_TABLE(d32_erf_c0_0, D32_ERF_C0_0);
#define D32_ERF_C0_1 \
    0.0f, -0x1.003b5cp-28f, 0x1.6e43e8p-27f, 0x1.16dbbp-26f, \
    -0x1.4c5e34p-26f, 0x1.6aaebp-29f, 0x1.053d8cp-26f, 0x1.1b6312p-26f, \
    -0x1.1d90a4p-26f, -0x1.971f2p-27f, 0x1.de99eep-26f, -0x1.a95f86p-26f, \
    -0x1.3f9ccap-26f, -0x1.300322p-30f, 0x1.77b832p-26f, 0x1.d126a6p-26f, \
    0x1.8826cp-26f, 0x1.b510eep-28f, -0x1.d24c26p-26f, 0x1.cfcf48p-28f, \
    0x1.78b8f2p-28f, -0x1.b9823cp-26f, -0x1.74b17ap-28f, -0x1.25c354p-30f, \
    -0x1.b05cfep-33f, -0x1.2906ccp-35f, -0x1.7cef42p-38f, -0x1.c7fa0cp-41f, \
    -0x1.fd5f08p-44f, -0x1.097f8p-46f, -0x1.0242p-49f, -0x1.d4c8p-53f
D32_TABLE(d32_erf_c0_1, D32_ERF_C0_1);
#define D32_ERF_C0_2 \
    0.0f, 0x1.949p-53f, -0x1.d168p-52f, -0x1.356p-54f, \
    -0x1.276p-54f, -0x1.cb5p-54f, 0x1.e548p-53f, -0x1.3ee4p-52f, \
    -0x1.386p-55f, 0x1.b868p-52f, -0x1.6ea2p-51f, -0x1.8a8p-57f, \
    0x1.0f8ap-51f, 0x1.5p-62f, 0x1.bc64p-51f, -0x1.91a8p-53f, \
    -0x1.a116p-51f, -0x1.36p-55f, -0x1.8b4p-55f, -0x1.6748p-53f, \
    -0x1.3d1p-54f, -0x1.449cp-52f, 0x1.70ap-55f, -0x1.64ep-55f, \
    -0x1.74p-60f, 0x1.bp-61f, -0x1.ep-63f, -0x1p-66f, \
    0.0f, 0.0f, 0.0f, 0.0f
D32_TABLE(d32_erf_c0_2, D32_ERF_C0_2);
#define D32_ERF_C1_0 \
    0x1.20dd76p0f, 0x1.16e2d8p0f, 0x1.f5f0cep-1f, 0x1.a5074ep-1f, \
    0x1.492e42p-1f, 0x1.dfca26p-2f, 0x1.45e99cp-2f, 0x1.9cb5bep-3f, \
    0x1.e72372p-4f, 0x1.0bf97ep-4f, 0x1.12ceb4p-5f, 0x1.06ae14p-6f, \
    0x1.d4143ap-8f, 0x1.84ba3p-9f, 0x1.2ce898p-10f, 0x1.b23a5ap-12f, \
    0x1.2408eap-13f, 0x1.6e2368p-15f, 0x1.abe09ep-17f, 0x1.d21398p-19f, \
    0x1.d9371ep-21f, 0x1.bfd756p-23f, 0x1.8b0cfcp-25f, 0x1.44d26ep-27f, \
    0x1.f1e352p-30f, 0x1.63ac6cp-32f, 0x1.d9a88p-35f, 0x1.25f9eep-37f, \
    0x1.5422fp-40f, 0x1.6ed2f2p-43f, 0x1.70bebp-46f, 0x1.5982p-49f
D32_TABLE(d32_erf_c1_0, D32_ERF_C1_0);
#define D32_ERF_C1_1 \
    -0x1.f7ac92p-25f, -0x1.ed864ep-25f, -0x1.43ab3cp-27f, 0x1.0abb1p-28f, \
    0x1.af1a58p-26f, 0x1.eb77f2p-27f, -0x1.a24376p-29f, -0x1.56c9dep-28f, \
    0x1.ae092ap-30f, 0x1.2be54cp-29f, -0x1.000c88p-30f, -0x1.3cb36ap-32f, \
    0x1.3bfd2ep-33f, 0x1.29435p-39f, 0x1.01248ap-35f, 0x1.1f20f8p-39f, \
    -0x1.17336ap-39f, -0x1.1ec058p-42f, 0x1.228968p-42f, -0x1.52658p-47f, \
    0x1.7fbf8p-48f, -0x1.4b874p-48f, 0x1.c0b1p-50f, -0x1.aecp-55f, \
    0x1.dap-57f, -0x1.62p-57f, 0x1.e8p-60f, 0x1p-66f, \
    -0x1.8p-65f, 0.0f, 0.0f, 0.0f
D32_TABLE(d32_erf_c1_1, D32_ERF_C1_1);
#define D32_ERF_C1_2 \
    -0x1.aa7ep-51f, -0x1.eep-51f, 0x1.8fd8p-52f, 0x1.a71p-54f, \
    0x1.4ccp-51f, -0x1.f224p-52f, 0x1.0a3p-54f, -0x1.9bp-57f, \
    -0x1.0ep-56f, 0x1.9b8p-55f, 0x1.20ep-55f, -0x1.24p-60f, \
    -0x1.aap-59f, -0x1p-65f, -0x1.acp-60f, 0x1.8p-64f, \
    -0x1.8p-64f, 0.0f, -0x1p-66f, 0.0f, \
    0.0f, 0.0f, 0.0f, 0.0f, \
    0.0f, 0.0f, 0.0f, 0.0f, \
    0.0f, 0.0f, 0.0f, 0.0f
D32_TABLE(d32_erf_c1_2, D32_ERF_C1_2);
#define D32_ERF_C2_0 \
    0.0f, -0x1.a25442p-3f, -0x1.78749ap-2f, -0x1.d9a838p-2f, \
    -0x1.edc564p-2f, -0x1.c1cd84p-2f, -0x1.6ea6dp-2f, -0x1.0ed744p-2f, \
    -0x1.6d5a96p-3f, -0x1.c43506p-4f, -0x1.01a1c8p-4f, -0x1.0ee384p-5f, \
    -0x1.074b6p-6f, -0x1.d9c2eap-8f, -0x1.8af148p-9f, -0x1.315108p-10f, \
    -0x1.b60d5ep-12f, -0x1.23c436p-13f, -0x1.690586p-15f, -0x1.9f1974p-17f, \
    -0x1.bba3acp-19f, -0x1.b8d7f8p-21f, -0x1.976564p-23f, -0x1.5e32dep-25f, \
    -0x1.180fdep-27f, -0x1.a0ce0ep-30f, -0x1.20a2aep-32f, -0x1.741052p-35f, \
    -0x1.be6ddap-38f, -0x1.f2a6c2p-41f, -0x1.034614p-43f, -0x1.f610ep-47f
D32_TABLE(d32_erf_c2_0, D32_ERF_C2_0);
#define D32_ERF_C2_1 \
    0.0f, -0x1.1bb68ap-28f, -0x1.0d3f94p-28f, 0x1.a7db1cp-30f, \
    -0x1.0d4f0ap-28f, -0x1.0cc072p-27f, 0x1.75a2f8p-27f, -0x1.fc2e1ap-29f, \
    0x1.7af24p-30f, 0x1.8bda1ep-30f, -0x1.1fe882p-30f, -0x1.3966fap-31f, \
    -0x1.f1be6ap-31f, -0x1.0b525p-33f, -0x1.45ffd4p-36f, 0x1.3d8732p-35f, \
    -0x1.2e9978p-37f, -0x1.86dfb4p-38f, 0x1.ab703cp-42f, 0x1.65ac64p-42f, \
    -0x1.33e12p-45f, -0x1.34bcp-51f, -0x1.8eb5p-48f, -0x1.ebe4p-51f, \
    -0x1.0558p-53f, 0x1.fc8p-57f, -0x1.28p-57f, 0x1.74p-60f, \
    -0x1.8p-65f, 0x1p-66f, 0.0f, 0.0f
D32_TABLE(d32_erf_c2_1, D32_ERF_C2_1);
#define D32_ERF_C3_0 \
    -0x1.812746p-2f, -0x1.59b3dap-2f, -0x1.e106c6p-3f, -0x1.9c41d2p-4f, \
    0x1.b6e85ap-6f, 0x1.e4c998p-4f, 0x1.4cb3dp-3f, 0x1.5066cep-3f, \
    0x1.1c2a02p-3f, 0x1.a3687cp-4f, 0x1.143d1cp-4f, 0x1.48b128p-5f, \
    0x1.63ef62p-6f, 0x1.608986p-7f, 0x1.407fbep-8f, 0x1.0c2434p-9f, \
    0x1.9db74cp-11f, 0x1.26bfp-12f, 0x1.84523p-14f, 0x1.d982bep-16f, \
    0x1.0b6a7cp-17f, 0x1.17f93ep-19f, 0x1.0fdac6p-21f, 0x1.e9e05cp-24f, \
    0x1.99b866p-26f, 0x1.3e380ep-28f, 0x1.cb2a2ep-31f, 0x1.33cde4p-33f, \
    0x1.7f8a1p-36f, 0x1.bc42bap-39f, 0x1.de74cp-42f, 0x1.df2da8p-45f
D32_TABLE(d32_erf_c3_0, D32_ERF_C3_0);
#define D32_ERF_C3_1 \
    -0x1.606accp-27f, -0x1.1c3956p-27f, 0x1.c5c0d8p-28f, 0x1.4ff596p-31f, \
    -0x1.c1661p-31f, -0x1.44c3cap-29f, -0x1.eabcb8p-28f, -0x1.5ec9e2p-29f, \
    0x1.7d6ffcp-28f, 0x1.eafc08p-32f, 0x1.bd3918p-30f, -0x1.c52688p-35f, \
    -0x1.7de742p-34f, -0x1.9240d4p-32f, -0x1.ce1a56p-33f, -0x1.aca1d8p-34f, \
    -0x1.c5a79ep-36f, 0x1.0d0cdep-37f, -0x1.7778c8p-42f, -0x1.7c899cp-41f, \
    -0x1.e24d6cp-42f, 0x1.427fb8p-45f, -0x1.4f2edp-46f, -0x1.8f82p-49f, \
    0x1.3fbcp-52f, -0x1.836p-55f, 0x1.13p-57f, 0x1.c3p-58f, \
    -0x1.c8p-61f, 0.0f, 0x1p-66f, 0.0f
D32_TABLE(d32_erf_c3_1, D32_ERF_C3_1);
#define D32_ERF_C4_0 \
    0.0f, 0x1.988648p-4f, 0x1.5529acp-3f, 0x1.75bebcp-3f, \
    0x1.349b5ep-3f, 0x1.747e32p-4f, 0x1.ca5084p-6f, -0x1.419fa2p-6f, \
    -0x1.6d5a96p-5f, -0x1.9647a4p-5f, -0x1.5a3166p-5f, -0x1.f155b4p-6f, \
    -0x1.38a984p-6f, -0x1.5eb1c8p-7f, -0x1.62d4c6p-8f, -0x1.463012p-9f, \
    -0x1.11c85cp-10f, -0x1.a51fb6p-12f, -0x1.298f8ep-13f, -0x1.8320fcp-15f, \
    -0x1.d06f58p-17f, -0x1.013b04p-18f, -0x1.07600cp-20f, -0x1.f2f6fap-23f, \
    -0x1.b598ccp-25f, -0x1.638bc4p-27f, -0x1.0bc6ecp-29f, -0x1.760fe8p-32f, \
    -0x1.e4cb4ap-35f, -0x1.2391e2p-37f, -0x1.459c82p-40f, -0x1.51b18p-43f
D32_TABLE(d32_erf_c4_0, D32_ERF_C4_0);
#define D32_ERF_C4_1 \
    0.0f, 0x1.fd0b0ap-29f, -0x1.98091ep-30f, 0x1.b18302p-31f, \
    0x1.5429ccp-28f, -0x1.02d8b2p-30f, -0x1.d2fffp-31f, 0x1.e92316p-31f, \
    0x1.7ae55cp-32f, 0x1.e9cf9cp-30f, 0x1.be8e48p-30f, -0x1.cfb1p-31f, \
    0x1.b0efc6p-31f, -0x1.33de7ap-32f, -0x1.a936bap-33f, 0x1.3b3b6cp-34f, \
    0x1.c2dc0ep-35f, 0x1.e9c7ap-37f, 0x1.7407fcp-38f, -0x1.20eedp-41f, \
    -0x1.823136p-43f, -0x1.5ee894p-44f, -0x1.4d4a8p-45f, -0x1.f3278p-49f, \
    0x1.76d5p-50f, -0x1.f1d4p-52f, -0x1.e7ap-54f, 0x1.3dp-58f, \
    -0x1.cp-60f, 0x1.ap-62f, 0x1p-65f, 0.0f
D32_TABLE(d32_erf_c4_1, D32_ERF_C4_1);
#define D32_ERF_C5_0 \
    0x1.ce2f22p-4f, 0x1.803428p-4f, 0x1.7488b8p-5f, -0x1.6410acp-7f, \
    -0x1.b42a18p-5f, -0x1.1d1fp-4f, -0x1.f65d16p-5f, -0x1.3f4176p-5f, \
    -0x1.e72372p-7f, 0x1.698106p-9f, 0x1.779b1ep-7f, 0x1.aa2c08p-7f, \
    0x1.5d3b18p-7f, 0x1.d854f8p-8f, 0x1.146c4cp-8f, 0x1.1e84dp-9f, \
    0x1.0a7b56p-10f, 0x1.c08254p-12f, 0x1.577578p-13f, 0x1.e0a1ccp-15f, \
    0x1.3436bep-16f, 0x1.6b245ep-18f, 0x1.89ca7ap-20f, 0x1.899dcep-22f, \
    0x1.6b1bb4p-24f, 0x1.357542p-26f, 0x1.e7ba66p-29f, 0x1.63a72p-31f, \
    0x1.e044dp-34f, 0x1.2c6c3cp-36f, 0x1.5c5f08p-39f, 0x1.7699ap-42f
D32_TABLE(d32_erf_c5_0, D32_ERF_C5_0);
#define D32_ERF_C5_1 \
    -0x1.fcb904p-30f, -0x1.c64324p-29f, 0x1.6100c4p-30f, -0x1.bb57e4p-32f, \
    -0x1.8b8ae6p-31f, -0x1.f35dd2p-34f, 0x1.35bf44p-37f, -0x1.b6f3eep-32f, \
    -0x1.6cfacap-32f, -0x1.5ad612p-36f, 0x1.b2968ep-33f, -0x1.1ba132p-32f, \
    -0x1.8741f6p-34f, -0x1.6ecd3p-33f, -0x1.8fc4c2p-33f, 0x1.dee5c2p-34f, \
    -0x1.a589f6p-35f, -0x1.626e98p-37f, -0x1.085b0ep-38f, -0x1.5dd75ep-40f, \
    -0x1.d68512p-41f, 0x1.53878ep-43f, -0x1.a876fp-46f, 0x1.3f84cp-47f, \
    0x1.7496p-49f, -0x1.29b4p-52f, 0x1.c13p-54f, -0x1.004p-56f, \
    0x1.32p-59f, 0x1.8p-63f, 0x1p-65f, 0.0f
D32_TABLE(d32_erf_c5_1, D32_ERF_C5_1);
#define D32_ERF_C6_0 \
    0.0f, -0x1.09e7bcp-5f, -0x1.9a7946p-5f, -0x1.7df88ap-5f, \
    -0x1.b8477ap-6f, -0x1.476542p-9f, 0x1.fd1c6cp-7f, 0x1.6d1d72p-6f, \
    0x1.3ca3d8p-6f, 0x1.7e8756p-7f, 0x1.0d099cp-8f, -0x1.bbf7e2p-11f, \
    -0x1.7cae0ep-9f, -0x1.89771ap-9f, -0x1.267f3cp-9f, -0x1.6b4188p-10f, \
    -0x1.82f236p-11f, -0x1.6c3dcp-12f, -0x1.330aacp-13f, -0x1.d38422p-15f, \
    -0x1.4357b6p-16f, -0x1.980776p-18f, -0x1.d73aa6p-20f, -0x1.f34b8p-22f, \
    -0x1.e650e6p-24f, -0x1.b41f38p-26f, -0x1.68934cp-28f, -0x1.1324fcp-30f, \
    -0x1.83ea56p-33f, -0x1.f9a3d2p-36f, -0x1.30e3eap-38f, -0x1.54616ap-41f
D32_TABLE(d32_erf_c6_0, D32_ERF_C6_0);
#define D32_ERF_C6_1 \
    0.0f, -0x1.a5b642p-30f, 0x1.215762p-31f, 0x1.fbbfdep-30f, \
    0x1.136646p-31f, -0x1.a28f7ep-35f, -0x1.7c819ap-35f, 0x1.292e48p-32f, \
    -0x1.909908p-31f, -0x1.bb26aep-36f, 0x1.20ee7p-33f, -0x1.2ef25ep-36f, \
    0x1.3f373cp-34f, 0x1.04fb52p-35f, 0x1.a15ac4p-36f, 0x1.b5791ap-35f, \
    0x1.77cde2p-37f, 0x1.aa8428p-39f, 0x1.38aaeep-38f, -0x1.eb9144p-43f, \
    0x1.3c297p-41f, 0x1.9f57fcp-44f, 0x1.202cdp-46f, -0x1.21524p-47f, \
    0x1.3ab4p-52f, 0x1.0056p-51f, 0x1.2b8p-57f, 0x1.fep-59f, \
    0x1.57p-58f, -0x1.ap-61f, 0x1p-64f, 0x1p-66f
D32_TABLE(d32_erf_c6_1, D32_ERF_C6_1);
#define D32_ERF_C7_0 \
    -0x1.b82c48p-6f, -0x1.516abcp-6f, -0x1.65c16p-8f, 0x1.4a53ap-7f, \
    0x1.2e0a8ap-6f, 0x1.1a815p-6f, 0x1.3accb8p-7f, 0x1.e37fdep-11f, \
    -0x1.36d68p-8f, -0x1.9be704p-8f, -0x1.42fcfp-8f, -0x1.54796ep-9f, \
    -0x1.5f849p-11f, 0x1.88cdp-12f, 0x1.64f8cep-11f, 0x1.36ee3cp-11f, \
    0x1.998bc6p-12f, 0x1.c1dd7cp-13f, 0x1.ac99b6p-14f, 0x1.696d6ep-15f, \
    0x1.110d54p-16f, 0x1.749092p-18f, 0x1.cd9b3p-20f, 0x1.04bba6p-21f, \
    0x1.0d642ep-23f, 0x1.fe60c8p-26f, 0x1.bc212ep-28f, 0x1.639968p-30f, \
    0x1.065078p-32f, 0x1.64f39p-35f, 0x1.c07114p-38f, 0x1.044768p-40f
D32_TABLE(d32_erf_c7_0, D32_ERF_C7_0);
#define D32_ERF_C8_0 \
    0.0f, 0x1.038ce4p-7f, 0x1.709a4ap-7f, 0x1.18f342p-7f, \
    0x1.2db3cep-9f, -0x1.cb89ap-9f, -0x1.8b435cp-8f, -0x1.4cc91p-8f, \
    -0x1.35aecp-9f, 0x1.3a8e48p-13f, 0x1.76feeep-10f, 0x1.8eae1cp-10f, \
    0x1.060326p-10f, 0x1.b3267p-12f, 0x1.22a164p-15f, -0x1.f78732p-14f, \
    -0x1.1aa628p-13f, -0x1.94c3d8p-14f, -0x1.cc15dcp-15f, -0x1.bb6e58p-16f, \
    -0x1.75669ep-17f, -0x1.17500ap-18f, -0x1.770fbp-20f, -0x1.c739ccp-22f, \
    -0x1.f5efd2p-24f, -0x1.f8aa6ap-26f, -0x1.d00a5cp-28f, -0x1.871ea6p-30f, \
    -0x1.2ebf4ep-32f, -0x1.af1796p-35f, -0x1.1aac1p-37f, -0x1.55c9ccp-40f
D32_TABLE(d32_erf_c8_0, D32_ERF_C8_0);
#define D32_ERF_C9_0 \
    0x1.55200ep-8f, 0x1.e008p-9f, 0x1.098306p-13f, -0x1.8b9e52p-9f, \
    -0x1.0329d2p-8f, -0x1.570642p-9f, -0x1.7dc404p-12f, 0x1.533e74p-10f, \
    0x1.bebfbap-10f, 0x1.31439ep-10f, 0x1.7d8d54p-12f, -0x1.8dd158p-13f, \
    -0x1.81d132p-12f, -0x1.37afbp-12f, -0x1.408054p-13f, -0x1.54dd64p-15f, \
    0x1.caa632p-17f, 0x1.bd6388p-16f, 0x1.648684p-16f, 0x1.a57f88p-17f, \
    0x1.9b1b5p-18f, 0x1.59610ap-19f, 0x1.ff0014p-21f, 0x1.514206p-22f, \
    0x1.909932p-24f, 0x1.aec57cp-26f, 0x1.a5360ap-28f, 0x1.77c8bcp-30f, \
    0x1.32b442p-32f, 0x1.cafde2p-35f, 0x1.3b6d4cp-37f, 0x1.8ebf9ap-40f
D32_TABLE(d32_erf_c9_0, D32_ERF_C9_0);
#define D32_ERF_C10_0 \
    0.0f, -0x1.93cf7ep-10f, -0x1.067afep-9f, -0x1.35755cp-10f, \
    0x1.813d7p-13f, 0x1.23186cp-10f, 0x1.2d811ep-10f, 0x1.2608b4p-11f, \
    -0x1.7e8a76p-14f, -0x1.b6ae78p-12f, -0x1.98466ep-12f, -0x1.913e68p-13f, \
    -0x1.918352p-17f, 0x1.297ba2p-14f, 0x1.35933p-14f, 0x1.71425cp-15f, \
    0x1.071dc4p-16f, 0x1.dacd54p-23f, -0x1.335bc8p-18f, -0x1.1c3c2ep-18f, \
    -0x1.5dace2p-19f, -0x1.57d0bp-20f, -0x1.1edccap-21f, -0x1.a1d3a2p-23f, \
    -0x1.0de3c8p-24f, -0x1.38694cp-26f, -0x1.464e1p-28f, -0x1.35162p-30f, \
    -0x1.0a89fap-32f, -0x1.a3c11ap-35f, -0x1.2e86b6p-37f, -0x1.8feb98p-40f
D32_TABLE(d32_erf_c10_0, D32_ERF_C10_0);

/* scale * erf(x), at h from the knot of piece j, to 2^-51.1. */
D32_FN d32_triple d32_erf_piece(d32i j, d32 h, d32w scale)
{
    d32w tail = D32_LOOKUP(d32_erf_c10_0, j);
    tail = d32w_fma(tail, h.hi, D32_LOOKUP(d32_erf_c9_0, j));
    tail = d32w_fma(tail, h.hi, D32_LOOKUP(d32_erf_c8_0, j));
    tail = d32w_fma(tail, h.hi, D32_LOOKUP(d32_erf_c7_0, j));
    d32 sum = d32_word(tail);
    sum = d32_horner_any(sum, h, D32_LOOKUP(d32_erf_c6_0, j), D32_LOOKUP(d32_erf_c6_1, j));
    sum = d32_horner_any(sum, h, D32_LOOKUP(d32_erf_c5_0, j), D32_LOOKUP(d32_erf_c5_1, j));
    sum = d32_horner_any(sum, h, D32_LOOKUP(d32_erf_c4_0, j), D32_LOOKUP(d32_erf_c4_1, j));
    sum = d32_horner_any(sum, h, D32_LOOKUP(d32_erf_c3_0, j), D32_LOOKUP(d32_erf_c3_1, j));
    sum = d32_horner_any(sum, h, D32_LOOKUP(d32_erf_c2_0, j), D32_LOOKUP(d32_erf_c2_1, j));
    d32_triple slope = d32_terms(D32_LOOKUP(d32_erf_c1_0, j),
                                 D32_LOOKUP(d32_erf_c1_1, j),
                                 D32_LOOKUP(d32_erf_c1_2, j));
    d32_triple value = d32_terms(D32_LOOKUP(d32_erf_c0_0, j),
                                 D32_LOOKUP(d32_erf_c0_1, j),
                                 D32_LOOKUP(d32_erf_c0_2, j));
    return d32_piece_sum(value, slope, sum, h, scale);
}

#define D32_ERFCX_C0_0 \
    0x1.b5d878p-2f, 0x1.78a692p-2f, 0x1.494dbp-2f, 0x1.23cfc2p-2f, \
    0x1.058672p-2f, 0x1.d94446p-3f, 0x1.afbb4p-3f, 0x1.8c9eb6p-3f, \
    0x1.6e9828p-3f, 0x1.3e0a9ap-3f, 0x1.18932cp-3f, 0x1.f5b2ap-4f, \
    0x1.c5723ap-4f, 0x1.9d8a9p-4f, 0x1.7c0348p-4f, 0x1.5f75c4p-4f, \
    0x1.46dc6cp-4f, 0x1.1ea8c4p-4f, 0x1.fe6cc4p-5f, 0x1.cbe832p-5f, \
    0x1.a273c6p-5f, 0x1.7fd46cp-5f, 0x1.627bccp-5f, 0x1.494bb2p-5f, \
    0x1p0f, 0x1.bf16fp-1f, 0x1.8a6adcp-1f, 0x1.5f28aep-1f, \
    0x1.3b3bc4p-1f, 0x1.1d16b6p-1f, 0x1.038d54p-1f, 0x1.db747ep-2f
D32_TABLE(d32_erfcx_c0_0, D32_ERFCX_C0_0);
#define D32_ERFCX_C0_1 \
    0x1.f2ad64p-31f, 0x1.38767ap-30f, -0x1.754a5ep-32f, 0x1.e3b8fcp-27f, \
    -0x1.2b4e22p-28f, 0x1.ac4f26p-28f, -0x1.891978p-28f, 0x1.1fe4fap-28f, \
    -0x1.6eb16ap-30f, -0x1.7c45bcp-29f, -0x1.ee3d58p-32f, 0x1.273d32p-30f, \
    -0x1.6bc2e6p-32f, -0x1.baf61ap-29f, 0x1.2275c8p-30f, 0x1.74b8b8p-31f, \
    -0x1.bfc26p-34f, 0x1.368b28p-37f, 0x1.41f2a8p-30f, -0x1.9a3b7p-35f, \
    -0x1.037126p-30f, 0x1.782194p-31f, 0x1.3e5a56p-32f, 0x1.9c524ap-30f, \
    0.0f, -0x1.f4e0a6p-26f, 0x1.b45d52p-26f, -0x1.c35b54p-29f, \
    -0x1.b3a786p-28f, -0x1.fd8542p-27f, 0x1.d47b06p-26f, 0x1.c81358p-27f
D32_TABLE(d32_erfcx_c0_1, D32_ERFCX_C0_1);
#define D32_ERFCX_C0_2 \
    0x1.82p-58f, 0x1.4p-63f, -0x1.8c8p-57f, 0x1.3bp-57f, \
    -0x1.09ep-53f, 0x1.cbp-55f, -0x1.4cf8p-53f, 0x1.a448p-53f, \
    0x1.9cp-56f, 0x1.f9cp-54f, 0x1.098p-57f, -0x1.3f8p-55f, \
    -0x1.0ep-59f, -0x1.15bp-54f, 0x1.72cp-56f, 0x1.2fp-57f, \
    -0x1.9cp-59f, -0x1.cp-63f, -0x1.e36p-55f, -0x1.ecp-60f, \
    -0x1.2dcp-56f, -0x1.678p-56f, 0x1.c58p-57f, -0x1.54p-58f, \
    0.0f, -0x1.41fp-53f, 0x1.e4cp-53f, -0x1.2ap-57f, \
    -0x1.355p-53f, -0x1.befp-53f, 0x1.c27cp-52f, 0x1.2aa4p-52f
D32_TABLE(d32_erfcx_c0_2, D32_ERFCX_C0_2);
#define D32_ERFCX_C1_0 \
    -0x1.17c4e4p-2f, -0x1.abaacep-3f, -0x1.4f1988p-3f, -0x1.0c3d54p-3f, \
    -0x1.b57034p-4f, -0x1.6a70d2p-4f, -0x1.3086d8p-4f, -0x1.030578p-4f, \
    -0x1.bd6ae4p-5f, -0x1.5285d2p-5f, -0x1.094922p-5f, -0x1.aa3eb6p-6f, \
    -0x1.5d8434p-6f, -0x1.238ca8p-6f, -0x1.ed7f66p-7f, -0x1.a6e2dp-7f, \
    -0x1.6e4b46p-7f, -0x1.1a5882p-7f, -0x1.c0466ap-8f, -0x1.6c55c8p-8f, \
    -0x1.2ddd3ep-8f, -0x1.fc477cp-9f, -0x1.b1be48p-9f, -0x1.76712p-9f, \
    -0x1.20dd76p0f, -0x1.d1f52ep-1f, -0x1.7c857cp-1f, -0x1.3a5c68p-1f, \
    -0x1.067f26p-1f, -0x1.babd0ep-2f, -0x1.78cdd6p-2f, -0x1.4369f6p-2f
D32_TABLE(d32_erfcx_c1_0, D32_ERFCX_C1_0);
#define D32_ERFCX_C1_1 \
    0x1.d07f6p-31f, 0x1.015d3ep-29f, -0x1.1132bep-29f, 0x1.eee6eep-29f, \
    -0x1.dfa7eep-29f, -0x1.766e82p-29f, 0x1.fca6f6p-33f, -0x1.330098p-32f, \
    -0x1.a2962ep-30f, -0x1.d63dfp-30f, -0x1.cdd0c6p-31f, -0x1.528dfp-31f, \
    -0x1.2fa9e8p-31f, 0x1.c8d808p-31f, -0x1.b3a14p-32f, 0x1.b10be6p-32f, \
    0x1.b720dcp-32f, 0x1.c63b08p-34f, 0x1.8a20aap-34f, -0x1.5a5b5cp-35f, \
    0x1.4ec80ap-33f, 0x1.725334p-34f, 0x1.5bb01p-35f, 0x1.d24c2cp-35f, \
    0x1.f7ac92p-25f, -0x1.1bbe0ap-27f, 0x1.930f9cp-27f, 0x1.8a112ap-27f, \
    -0x1.f642f4p-28f, -0x1.3c6894p-28f, 0x1.5c235cp-27f, -0x1.95edc2p-34f
D32_TABLE(d32_erfcx_c1_1, D32_ERFCX_C1_1);
#define D32_ERFCX_C1_2 \
    -0x1.bp-61f, 0x1.2fp-57f, 0x1.a2cp-56f, 0x1.5p-57f, \
    -0x1.412p-55f, -0x1.0cp-56f, -0x1.5ap-59f, -0x1.c5p-57f, \
    0x1.f68p-57f, 0x1.da6p-55f, -0x1.b6cp-56f, 0x1.6ap-59f, \
    0x1.7cp-56f, -0x1.bcp-57f, 0x1.05p-58f, 0x1.2a8p-57f, \
    0x1.acp-59f, 0x1.2p-62f, 0x1.ep-59f, -0x1.2p-60f, \
    -0x1.7p-61f, 0x1.88p-59f, -0x1.6p-60f, 0x1.64p-60f, \
    0x1.7758p-51f, 0x1.842p-53f, -0x1.358p-53f, -0x1.33e8p-53f, \
    0x1.4bbp-54f, 0x1.ad18p-53f, 0x1.91c8p-52f, 0x1.98p-61f
D32_TABLE(d32_erfcx_c1_2, D32_ERFCX_C1_2);
#define D32_ERFCX_C2_0 \
    0x1.3c2728p-3f, 0x1.b56f46p-4f, 0x1.37ea28p-4f, 0x1.c8d0cep-5f, \
    0x1.5672bap-5f, 0x1.061568p-5f, 0x1.98958ap-6f, 0x1.43b98cp-6f, \
    0x1.043fe2p-6f, 0x1.5d5812p-7f, 0x1.e9413p-8f, 0x1.62c12cp-8f, \
    0x1.08cf82p-8f, 0x1.95252cp-9f, 0x1.3c7764p-9f, 0x1.f75ef8p-10f, \
    0x1.96a3dep-10f, 0x1.14108ep-10f, 0x1.876374p-11f, 0x1.1f3dfp-11f, \
    0x1.b1c892p-12f, 0x1.4f67f4p-12f, 0x1.0898f8p-12f, 0x1.a8b734p-13f, \
    0x1p0f, 0x1.84d84ap-1f, 0x1.2b497ep-1f, 0x1.d28c0ep-2f, \
    0x1.6ff862p-2f, 0x1.257742p-2f, 0x1.d90094p-3f, 0x1.80ef9p-3f
D32_TABLE(d32_erfcx_c2_0, D32_ERFCX_C2_0);
#define D32_ERFCX_C2_1 \
    0x1.e19664p-30f, -0x1.1081a8p-32f, -0x1.c87568p-29f, 0x1.e1f022p-30f, \
    -0x1.5ec21ap-33f, -0x1.e3b4bp-30f, 0x1.ea3928p-32f, -0x1.4df1f8p-32f, \
    -0x1.59cfc6p-32f, -0x1.9990e2p-32f, -0x1.730e2cp-34f, 0x1.6beeaep-33f, \
    0x1.6f3424p-33f, -0x1.b34408p-35f, 0x1.503e8cp-34f, -0x1.7c134ap-36f, \
    0x1.1f56d4p-36f, 0x1.62a6ecp-36f, -0x1.6be186p-40f, 0x1.bc65ecp-36f, \
    0x1.c3cec4p-39f, 0x1.cf313ep-38f, -0x1.94f206p-37f, 0x1.4e75e6p-40f, \
    0x1.5e4p-56f, -0x1.869c86p-26f, -0x1.940ba4p-30f, 0x1.177cd4p-30f, \
    -0x1.57648p-27f, 0x1.f9a0fap-31f, -0x1.47bdb6p-29f, -0x1.75660ep-28f
D32_TABLE(d32_erfcx_c2_1, D32_ERFCX_C2_1);
#define D32_ERFCX_C3_0 \
    -0x1.44838p-4f, -0x1.9b635ap-5f, -0x1.0dc51ep-5f, -0x1.6cb53p-6f, \
    -0x1.fa9d3ap-7f, -0x1.6883fap-7f, -0x1.063208p-7f, -0x1.84e9acp-8f, \
    -0x1.259062p-8f, -0x1.5e5d7ep-9f, -0x1.b8b638p-10f, -0x1.218edap-10f, \
    -0x1.8abc1ap-11f, -0x1.15976ep-11f, -0x1.9106a8p-12f, -0x1.28788p-12f, \
    -0x1.bf507p-13f, -0x1.0bfde8p-13f, -0x1.53c132p-14f, -0x1.c2c908p-15f, \
    -0x1.3672fp-15f, -0x1.b92edep-16f, -0x1.41e75p-16f, -0x1.e08bfp-17f, \
    -0x1.812746p-1f, -0x1.163c18p-1f, -0x1.97997ap-2f, -0x1.2e82dcp-2f, \
    -0x1.c6ad7ap-3f, -0x1.59c35cp-3f, -0x1.09e77ep-3f, -0x1.9d5868p-4f
D32_TABLE(d32_erfcx_c3_0, D32_ERFCX_C3_0);
#define D32_ERFCX_C3_1 \
    0x1.dbe22cp-30f, -0x1.8c421cp-30f, 0x1.ad7f1cp-30f, 0x1.b77f3p-34f, \
    -0x1.92a99p-32f, 0x1.b99992p-33f, 0x1.2fecb6p-32f, 0x1.9e331ap-33f, \
    0x1.15df76p-34f, -0x1.3113p-34f, -0x1.39040ap-37f, 0x1.9ea1c8p-35f, \
    0x1.e3e9ccp-37f, 0x1.12e88ep-38f, 0x1.94368p-39f, 0x1.e30202p-37f, \
    -0x1.dc3f8ap-38f, 0x1.ecaa54p-40f, 0x1.28f74cp-40f, 0x1.a2e586p-40f, \
    -0x1.30206p-40f, 0x1.25726cp-42f, -0x1.65bfbp-41f, 0x1.8a96bp-42f, \
    -0x1.606f46p-26f, -0x1.7f2188p-26f, -0x1.a66048p-27f, 0x1.ee444ep-32f, \
    -0x1.bcdefcp-29f, -0x1.bdfd44p-33f, 0x1.7e3fc6p-28f, -0x1.bc16ap-29f
D32_TABLE(d32_erfcx_c3_1, D32_ERFCX_C3_1);
#define D32_ERFCX_C4_0 \
    0x1.33cadp-5f, 0x1.68a25ap-6f, 0x1.b65944p-7f, 0x1.13648ap-7f, \
    0x1.649072p-8f, 0x1.da5956p-9f, 0x1.435c04p-9f, 0x1.c2c73p-10f, \
    0x1.409cc2p-10f, 0x1.563214p-11f, 0x1.8457bcp-12f, 0x1.d00786p-13f, \
    0x1.219f2cp-13f, 0x1.774f48p-14f, 0x1.f64cdap-15f, 0x1.59b292p-15f, \
    0x1.e7af6ep-16f, 0x1.0254d2p-16f, 0x1.254382p-17f, 0x1.601318p-18f, \
    0x1.baa1dap-19f, 0x1.21338ap-19f, 0x1.8682d2p-20f, 0x1.0f30b6p-20f, \
    0x1p-1f, 0x1.6210c6p-2f, 0x1.f0ac9ep-3f, 0x1.611afcp-3f, \
    0x1.fc9a06p-4f, 0x1.72d46ap-4f, 0x1.1192f6p-4f, 0x1.9831c2p-5f
D32_TABLE(d32_erfcx_c4_0, D32_ERFCX_C4_0);
#define D32_ERFCX_C4_1 \
    0x1.deb32cp-30f, 0x1.98fec6p-32f, 0x1.e69b82p-32f, 0x1.1ff368p-35f, \
    0x1.5a3334p-36f, -0x1.3c1158p-34f, 0x1.c40f22p-34f, -0x1.46c68cp-37f, \
    0x1.da46ccp-35f, -0x1.25003ep-36f, -0x1.f7316ep-40f, -0x1.a2e3c2p-42f, \
    0x1.9a8e34p-40f, 0x1.36dbb4p-41f, -0x1.fc2b22p-42f, 0x1.2d898ap-40f, \
    0x1.df6398p-41f, 0x1.8b7cd6p-41f, -0x1.f8f5c2p-42f, 0x1.17305cp-44f, \
    -0x1.3e039p-46f, 0x1.685c9cp-44f, 0x1.8557p-48f, -0x1.8fbedp-46f, \
    -0x1.9b1p-44f, 0x1.25fc6cp-29f, -0x1.9c19cp-28f, -0x1.ae8b78p-29f, \
    -0x1.1e00ecp-29f, 0x1.367e1p-29f, -0x1.0a5e32p-30f, 0x1.909ffep-30f
D32_TABLE(d32_erfcx_c4_1, D32_ERFCX_C4_1);
#define D32_ERFCX_C5_0 \
    -0x1.10fcf2p-6f, -0x1.299636p-7f, -0x1.513ed8p-8f, -0x1.8bf716p-9f, \
    -0x1.e028e8p-10f, -0x1.2bd252p-10f, -0x1.809ce8p-11f, -0x1.f99e42p-12f, \
    -0x1.53decap-12f, -0x1.460abep-13f, -0x1.4f2982p-14f, -0x1.6d54b2p-15f, \
    -0x1.a2a81ep-16f, -0x1.f4e46ep-17f, -0x1.370d06p-17f, -0x1.8f23fep-18f, \
    -0x1.078bfep-18f, -0x1.ee9dcep-20f, -0x1.f7735p-21f, -0x1.11b748p-21f, \
    -0x1.3a555ep-22f, -0x1.79e922p-23f, -0x1.d868ccp-24f, -0x1.3156aep-24f, \
    -0x1.341f6cp-2f, -0x1.99c4ep-3f, -0x1.146986p-3f, -0x1.7a1614p-4f, \
    -0x1.060594p-4f, -0x1.6fce5ep-5f, -0x1.054d68p-5f, -0x1.779dd2p-6f
D32_TABLE(d32_erfcx_c5_0, D32_ERFCX_C5_0);
#define D32_ERFCX_C5_1 \
    0x1.494948p-32f, -0x1.e7437ep-32f, 0x1.117cc6p-33f, -0x1.78c96p-34f, \
    -0x1.6ce35ap-35f, 0x1.e8c392p-37f, -0x1.652a5cp-36f, 0x1.88480ep-41f, \
    0x1.705fbp-38f, 0x1.89ee7cp-41f, -0x1.dcf134p-43f, 0x1.34da28p-40f, \
    0x1.6f2f92p-41f, 0x1.9a0bacp-42f, -0x1.32957ap-43f, -0x1.acbe92p-43f, \
    0x1.837p-50f, 0x1.a9c018p-45f, -0x1.d6c71p-46f, -0x1.cd993p-46f, \
    0x1.9f8b8p-48f, 0x1.ee41p-50f, -0x1.04998p-49f, -0x1.7eb7p-49f, \
    0x1.01b2aep-28f, -0x1.30b12p-28f, 0x1.02c7fep-29f, -0x1.f14e98p-30f, \
    -0x1.05356ap-32f, 0x1.bd9c9p-34f, -0x1.513f34p-32f, -0x1.49a0a4p-31f
D32_TABLE(d32_erfcx_c5_1, D32_ERFCX_C5_1);
#define D32_ERFCX_C6_0 \
    0x1.c8cb96p-8f, 0x1.d1b696p-9f, 0x1.ee705ep-10f, 0x1.106bd6p-10f, \
    0x1.369ffap-11f, 0x1.6d7744p-12f, 0x1.ba8a68p-13f, 0x1.131bb2p-13f, \
    0x1.5e7392p-14f, 0x1.2f839ep-15f, 0x1.1ba136p-16f, 0x1.1ad6a4p-17f, \
    0x1.2a4116p-18f, 0x1.4a17e2p-19f, 0x1.7d0e04p-20f, 0x1.c871a2p-21f, \
    0x1.1a6f6ap-21f, 0x1.d6522p-23f, 0x1.adc5f8p-24f, 0x1.a7aa3ap-25f, \
    0x1.bcbee2p-26f, 0x1.ec3b26p-27f, 0x1.1cf2p-27f, 0x1.56f43ep-28f, \
    0x1.555556p-3f, 0x1.b5f0ap-4f, 0x1.1d0c28p-4f, 0x1.78492p-5f, \
    0x1.f7745p-6f, 0x1.552fe8p-6f, 0x1.d43a7cp-7f, 0x1.452648p-7f
D32_TABLE(d32_erfcx_c6_0, D32_ERFCX_C6_0);
#define D32_ERFCX_C6_1 \
    -0x1.9028dp-33f, -0x1.8ae05cp-36f, 0x1.1dc9c2p-35f, -0x1.a5e15cp-37f, \
    0x1.0fa224p-39f, -0x1.22d7bp-39f, -0x1.48eae2p-40f, -0x1.371246p-38f, \
    0x1.b6a298p-45f, 0x1.766c5cp-40f, 0x1.450b88p-43f, -0x1.5d9856p-42f, \
    -0x1.74870ep-43f, -0x1.4c9cep-45f, -0x1.5a6p-50f, -0x1.2dadbp-46f, \
    0x1.d2378p-48f, -0x1.f705p-48f, 0x1.a3a4p-50f, 0x1.0944p-51f, \
    0x1.95f4p-51f, 0x1.9de8p-53f, -0x1.12a8p-52f, 0x1.833p-54f, \
    -0x1.61ee2cp-28f, 0x1.37ecd6p-31f, -0x1.3d0ab4p-31f, -0x1.5d27e4p-31f, \
    -0x1.8e3eccp-31f, -0x1.fe0ccap-31f, 0x1.edfdb6p-33f, 0x1.ada0c4p-32f
D32_TABLE(d32_erfcx_c6_1, D32_ERFCX_C6_1);
#define D32_ERFCX_C7_0 \
    -0x1.6af2b8p-9f, -0x1.5b8b28p-10f, -0x1.5b0a3ep-11f, -0x1.68381cp-12f, \
    -0x1.8381c2p-13f, -0x1.aed796p-14f, -0x1.edd3d2p-15f, -0x1.23128cp-15f, \
    -0x1.6025fep-16f, -0x1.146a6ap-17f, -0x1.d725a4p-19f, -0x1.aef7d6p-20f, \
    -0x1.a31876p-21f, -0x1.add714p-22f, -0x1.cde452p-23f, -0x1.028f1p-23f, \
    -0x1.2c2edap-24f, -0x1.bc406ap-26f, -0x1.6ce4d4p-27f, -0x1.4668d4p-28f, \
    -0x1.3971e2p-29f, -0x1.3f896p-30f, -0x1.56caaep-31f, -0x1.804696p-32f, \
    -0x1.6023f6p-4f, -0x1.b5068ap-5f, -0x1.132da4p-5f, -0x1.5f7732p-6f, \
    -0x1.c70ffep-7f, -0x1.2a7f4p-7f, -0x1.8c97ccp-8f, -0x1.0ab378p-8f
D32_TABLE(d32_erfcx_c7_0, D32_ERFCX_C7_0);
#define D32_ERFCX_C8_0 \
    0x1.1357a6p-10f, 0x1.f0fda8p-12f, 0x1.d45004p-13f, 0x1.cb4beep-14f, \
    0x1.d37b4p-15f, 0x1.ec76e4p-16f, 0x1.0bcb7cp-16f, 0x1.2bfb36p-17f, \
    0x1.596ea2p-18f, 0x1.ed2858p-20f, 0x1.806b5p-21f, 0x1.435436p-22f, \
    0x1.2289f6p-23f, 0x1.149c7ap-24f, 0x1.1512fep-25f, 0x1.22463ep-26f, \
    0x1.3c899ap-27f, 0x1.a0ea9ap-29f, 0x1.342b3ep-30f, 0x1.f4be8p-32f, \
    0x1.b82c6p-33f, 0x1.9d8b5ep-34f, 0x1.9b409ap-35f, 0x1.ad8c94p-36f, \
    0x1.5556f4p-5f, 0x1.9aa01ap-6f, 0x1.f54cc4p-7f, 0x1.3662b2p-7f, \
    0x1.85b036p-8f, 0x1.efd026p-9f, 0x1.3f817ep-9f, 0x1.a0ef7p-10f
D32_TABLE(d32_erfcx_c8_0, D32_ERFCX_C8_0);
#define D32_ERFCX_C9_0 \
    -0x1.8f971p-12f, -0x1.572e8ep-13f, -0x1.31e74ap-14f, -0x1.1c2028p-15f, \
    -0x1.1234e8p-16f, -0x1.123e54p-17f, -0x1.1b893ep-18f, -0x1.2e5622p-19f, \
    -0x1.49c29ap-20f, -0x1.b27096p-22f, -0x1.363b5cp-23f, -0x1.e07ff8p-25f, \
    -0x1.8f6f7ap-26f, -0x1.615b24p-27f, -0x1.4a3756p-28f, -0x1.43f53cp-29f, \
    -0x1.4966dp-30f, -0x1.880d22p-32f, -0x1.04ad58p-33f, -0x1.809766p-35f, \
    -0x1.356642p-36f, -0x1.0bd82ap-37f, -0x1.edc30ap-39f, -0x1.e078d2p-40f, \
    -0x1.38b938p-6f, -0x1.6e45dep-7f, -0x1.b23336p-8f, -0x1.05140cp-8f, \
    -0x1.3e5bfcp-9f, -0x1.897878p-10f, -0x1.ecaf68p-11f, -0x1.386018p-11f
D32_TABLE(d32_erfcx_c9_0, D32_ERFCX_C9_0);
#define D32_ERFCX_C10_0 \
    0x1.f9c198p-14f, 0x1.c737acp-15f, 0x1.80f65cp-16f, 0x1.538b2p-17f, \
    0x1.378034p-18f, 0x1.2878f2p-19f, 0x1.240524p-20f, 0x1.28ff6ep-21f, \
    0x1.0e64fap-22f, 0x1.74dc0cp-24f, 0x1.e9968ap-26f, 0x1.5e2412p-27f, \
    0x1.0df172p-28f, 0x1.bcb564p-30f, 0x1.84678cp-31f, 0x1.655a8cp-32f, \
    0x1.265f6cp-33f, 0x1.6b42cep-35f, 0x1.b3b78p-37f, 0x1.246f74p-38f, \
    0x1.af4c8ep-40f, 0x1.587734p-41f, 0x1.26940cp-42f, 0x1.0b4488p-43f, \
    0x1.001434p-7f, 0x1.36b314p-8f, 0x1.66378p-9f, 0x1.a2ff6ep-10f, \
    0x1.f1000cp-11f, 0x1.2acb1ap-11f, 0x1.6c07c6p-12f, 0x1.c1365ap-13f
D32_TABLE(d32_erfcx_c10_0, D32_ERFCX_C10_0);

/* scale * exp(x^2) erfc(x), at h from the knot of piece j, to 2^-51.5. */
D32_FN d32_triple d32_erfcx_piece(d32i j, d32 h, d32w scale)
{
    d32w tail = D32_LOOKUP(d32_erfcx_c10_0, j);
    tail = d32w_fma(tail, h.hi, D32_LOOKUP(d32_erfcx_c9_0, j));
    tail = d32w_fma(tail, h.hi, D32_LOOKUP(d32_erfcx_c8_0, j));
    tail = d32w_fma(tail, h.hi, D32_LOOKUP(d32_erfcx_c7_0, j));
    d32 sum = d32_word(tail);
    sum = d32_horner_any(sum, h, D32_LOOKUP(d32_erfcx_c6_0, j), D32_LOOKUP(d32_erfcx_c6_1, j));
    sum = d32_horner_any(sum, h, D32_LOOKUP(d32_erfcx_c5_0, j), D32_LOOKUP(d32_erfcx_c5_1, j));
    sum = d32_horner_any(sum, h, D32_LOOKUP(d32_erfcx_c4_0, j), D32_LOOKUP(d32_erfcx_c4_1, j));
    sum = d32_horner_any(sum, h, D32_LOOKUP(d32_erfcx_c3_0, j), D32_LOOKUP(d32_erfcx_c3_1, j));
    sum = d32_horner_any(sum, h, D32_LOOKUP(d32_erfcx_c2_0, j), D32_LOOKUP(d32_erfcx_c2_1, j));
    d32_triple slope = d32_terms(D32_LOOKUP(d32_erfcx_c1_0, j),
                                 D32_LOOKUP(d32_erfcx_c1_1, j),
                                 D32_LOOKUP(d32_erfcx_c1_2, j));
    d32_triple value = d32_terms(D32_LOOKUP(d32_erfcx_c0_0, j),
                                 D32_LOOKUP(d32_erfcx_c0_1, j),
                                 D32_LOOKUP(d32_erfcx_c0_2, j));
    return d32_piece_sum(value, slope, sum, h, scale);
}

/* clang-format on */

#endif
