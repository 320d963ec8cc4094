/* The constants of gamma.h. Made by tools/constants.py: change that, not this. */
#ifndef D32_MATH_GAMMA_CONSTANTS_H
#define D32_MATH_GAMMA_CONSTANTS_H

#include "../core/triple.h"
#include "series.h"

/* clang-format off */

/* (log(2 pi) - 1) / 2 */
D32_FN d32_triple d32_stirling_constant(void)
{
    return d32t_constant(0x1.acfe3ap-2f, -0x1.e6d052p-27f, -0x1.acb6b4p-52f);
}

#define D32_GAMMALN_C0_0 \
    0.0f, 0x1.ff797cp-4f, 0x1.2383e8p-2f, 0x1.e69eacp-2f, \
    0x1.62e43p-1f, 0x1.df216ep-1f, 0x1.337302p0f, 0x1.7c9ff2p0f, \
    0x1.cab0cp0f, 0x1.3a140ap1f, 0x1.96ca78p1f, 0x1.fa99a6p1f, \
    0x1.326644p2f, 0x1.6a676ap2f, 0x1.a51274p2f, 0x1.e23306p2f, \
    0x1.10ce2p3f, 0x1.5358e8p3f, 0x1.99a892p3f, 0x1.e3575ap3f, \
    0x1.a051c4p-3f, 0x1.1f143ap-3f, 0x1.5fad62p-4f, 0x1.42b0b6p-5f, \
    0.0f, -0x1.ebb5bep-5f, -0x1.92857ep-4f, -0x1.e2535ap-4f, \
    -0x1.eeb95cp-4f, -0x1.bf2d6p-4f, -0x1.59b4fep-4f, -0x1.8688dep-5f
D32_TABLE(d32_gammaln_c0_0, D32_GAMMALN_C0_0);
#define D32_GAMMALN_C0_1 \
    0.0f, -0x1.15decp-30f, 0x1.34cfdp-31f, 0x1.cfaac2p-28f, \
    -0x1.05c61p-29f, 0x1.0d2a3cp-27f, -0x1.da3d72p-26f, 0x1.d3df6ap-28f, \
    -0x1.7578p-26f, 0x1.d311e6p-26f, -0x1.b6e984p-26f, -0x1.6b67a6p-27f, \
    -0x1.ddc31cp-25f, 0x1.655412p-23f, -0x1.4c3f8ep-24f, 0x1.c83efep-27f, \
    -0x1.9a467ap-22f, 0x1.7e5b86p-24f, 0x1.a7f7dp-25f, -0x1.ed565ep-22f, \
    -0x1.1b3ec2p-28f, -0x1.d136e2p-28f, -0x1.8c7dcp-29f, -0x1.528faep-30f, \
    0.0f, 0x1.96a3ccp-31f, 0x1.8e6a18p-29f, 0x1.9e22eep-31f, \
    0x1.ed67cep-29f, -0x1.837e02p-30f, 0x1.2f14b2p-29f, -0x1.676deap-33f
D32_TABLE(d32_gammaln_c0_1, D32_GAMMALN_C0_1);
#define D32_GAMMALN_C0_2 \
    0.0f, 0x1.e3cp-56f, -0x1.824p-56f, -0x1.8828p-53f, \
    -0x1.951p-54f, -0x1.e868p-52f, -0x1.23f2p-51f, -0x1.143p-53f, \
    0x1.1914p-51f, -0x1.4718p-51f, 0x1.67ap-52f, -0x1.f43p-53f, \
    0x1.34a8p-50f, 0x1.2daa4p-48f, 0x1.c131p-50f, 0x1.3cf4p-52f, \
    -0x1.a6ccp-52f, 0x1.4a5bp-50f, -0x1.69fp-50f, 0x1.2aefcp-47f, \
    -0x1.13fp-54f, -0x1.4c18p-53f, 0x1.6p-55f, 0x1.63ep-55f, \
    0.0f, -0x1.298p-57f, -0x1.748p-56f, 0x1.68p-59f, \
    -0x1.4dp-56f, 0x1.604p-55f, 0x1.cf4p-56f, 0x1.cp-63f
D32_TABLE(d32_gammaln_c0_2, D32_GAMMALN_C0_2);
#define D32_GAMMALN_C1_0 \
    0x1.b0ee6p-2f, 0x1.2524dp-1f, 0x1.680426p-1f, 0x1.a346fep-1f, \
    0x1.d8773p-1f, 0x1.045984p0f, 0x1.1a687ap0f, 0x1.2ebac6p0f, \
    0x1.4190eep0f, 0x1.638d0cp0f, 0x1.8190eep0f, 0x1.9c709ap0f, \
    0x1.b4c42p0f, 0x1.cafc3cp0f, 0x1.df6eccp0f, 0x1.f25eb2p0f, \
    0x1.02008ap1f, 0x1.12008ap1f, 0x1.20396ep1f, 0x1.2d063ap1f, \
    -0x1.15fafap0f, -0x1.df8adcp-1f, -0x1.9ba82p-1f, -0x1.5eb868p-1f, \
    -0x1.2788dp-1f, -0x1.8dd106p-2f, -0x1.d1d328p-3f, -0x1.65b6a4p-4f, \
    0x1.2aed06p-5f, 0x1.2da706p-3f, 0x1.fad2d6p-3f, 0x1.5af8e4p-2f
D32_TABLE(d32_gammaln_c1_0, D32_GAMMALN_C1_0);
#define D32_GAMMALN_C1_1 \
    0x1.c824f4p-28f, -0x1.09a49p-26f, -0x1.43b528p-27f, 0x1.83b8bp-26f, \
    0x1.c824f4p-28f, 0x1.7aefc4p-27f, -0x1.84207ep-25f, -0x1.9b3aeep-25f, \
    -0x1.1c50b6p-25f, -0x1.e3aeb2p-26f, -0x1.1c50b6p-25f, -0x1.002078p-26f, \
    0x1.4a15bp-25f, 0x1.51642p-25f, -0x1.6094fcp-25f, 0x1.a0290ep-25f, \
    0x1.d11f2ep-26f, 0x1.d11f2ep-26f, -0x1.bd19b6p-26f, 0x1.2a532cp-24f, \
    -0x1.0d609cp-25f, -0x1.c0839p-26f, -0x1.3b9196p-28f, -0x1.1ac9bp-26f, \
    0x1.c824f4p-28f, 0x1.634454p-27f, -0x1.e6be18p-29f, 0x1.5f89bcp-32f, \
    -0x1.90a7dep-31f, 0x1.f218eap-28f, 0x1.d4a0f4p-29f, 0x1.0d92fcp-28f
D32_TABLE(d32_gammaln_c1_1, D32_GAMMALN_C1_1);
#define D32_GAMMALN_C1_2 \
    -0x1.e93p-54f, 0x1.3bb4p-52f, -0x1.051cp-52f, 0x1.bafep-51f, \
    -0x1.e93p-54f, 0x1.609p-54f, 0x1.5853p-50f, 0x1.3a97p-50f, \
    -0x1.c93ep-50f, 0x1.f398p-52f, -0x1.c93ep-50f, -0x1.3f1ap-51f, \
    -0x1.f8e2p-51f, 0x1.8effp-50f, 0x1.ae3ap-50f, -0x1.d377p-50f, \
    0x1.020cp-52f, 0x1.020cp-52f, 0x1.6494p-51f, 0x1.18bp-50f, \
    0x1.3f06p-50f, -0x1.e6cp-54f, -0x1.61cp-54f, -0x1.733ap-51f, \
    -0x1.e93p-54f, 0x1.cbep-54f, 0x1.bbap-54f, 0x1.74p-58f, \
    0x1.038p-56f, 0x1.9df8p-53f, 0x1.45bp-54f, -0x1.e98p-57f
D32_TABLE(d32_gammaln_c1_2, D32_GAMMALN_C1_2);
#define D32_GAMMALN_C2_0 \
    0x1.4a34ccp-2f, 0x1.1d5a4p-2f, 0x1.f62058p-3f, 0x1.c012aep-3f, \
    0x1.946998p-3f, 0x1.706ef6p-3f, 0x1.52494ep-3f, 0x1.38ab02p-3f, \
    0x1.22a27cp-3f, 0x1.fd6396p-4f, 0x1.c544f8p-4f, 0x1.9840d2p-4f, \
    0x1.735974p-4f, 0x1.548cfcp-4f, 0x1.3a75e4p-4f, 0x1.2413cep-4f, \
    0x1.10aa24p-4f, 0x1.e15448p-5f, 0x1.aec2e6p-5f, 0x1.85cd22p-5f, \
    0x1.455c5p0f, 0x1.1f652ap0f, 0x1.00bc1ep0f, 0x1.cf18bcp-1f, \
    0x1.a51a66p-1f, 0x1.635cb6p-1f, 0x1.32842ap-1f, 0x1.0cf87cp-1f, \
    0x1.de9e64p-2f, 0x1.aeaf9p-2f, 0x1.87385cp-2f, 0x1.663466p-2f
D32_TABLE(d32_gammaln_c2_0, D32_GAMMALN_C2_0);
#define D32_GAMMALN_C2_1 \
    0x1.2983eap-28f, -0x1.912376p-27f, -0x1.1ad26ep-32f, 0x1.45913ep-33f, \
    0x1.2983eap-28f, 0x1.104a76p-28f, -0x1.191cdep-29f, 0x1.4bc2cp-28f, \
    0x1.17d6c2p-30f, 0x1.cfcb3ep-31f, 0x1.17d6c2p-30f, 0x1.1a77p-30f, \
    -0x1.b18542p-29f, 0x1.2e069cp-29f, 0x1.dcb3a2p-29f, -0x1.7988cp-30f, \
    -0x1.8010e8p-30f, -0x1.8010e8p-30f, -0x1.736c9p-30f, 0x1.6ddb1ep-30f, \
    -0x1.ae1e82p-29f, -0x1.98c5cep-25f, 0x1.4a8906p-25f, -0x1.a28b7ep-26f, \
    0x1.2983eap-28f, 0x1.496a34p-26f, -0x1.36c1ccp-28f, -0x1.a504dap-26f, \
    0x1.be45dep-27f, -0x1.aec47ap-28f, 0x1.e01a62p-29f, -0x1.433a74p-28f
D32_TABLE(d32_gammaln_c2_1, D32_GAMMALN_C2_1);
#define D32_GAMMALN_C3_0 \
    -0x1.13e002p-4f, -0x1.9eb4cep-5f, -0x1.427f4cp-5f, -0x1.01a88cp-5f, \
    -0x1.a4d55cp-6f, -0x1.5df434p-6f, -0x1.27781ep-6f, -0x1.f96d28p-7f, \
    -0x1.b51fa8p-7f, -0x1.502eacp-7f, -0x1.0a74fep-7f, -0x1.b0a2a6p-8f, \
    -0x1.6626bcp-8f, -0x1.2d5564p-8f, -0x1.0103f8p-8f, -0x1.bb9334p-9f, \
    -0x1.82a72ap-9f, -0x1.2d51d4p-9f, -0x1.e2c65p-10f, -0x1.8b64bp-10f, \
    -0x1.c47dcap-1f, -0x1.6a205ap-1f, -0x1.2729dap-1f, -0x1.e8ccdcp-2f, \
    -0x1.9a4d56p-2f, -0x1.2b3c82p-2f, -0x1.c533bp-3f, -0x1.61afe4p-3f, \
    -0x1.1ae55cp-3f, -0x1.cde12ap-4f, -0x1.7f95d4p-4f, -0x1.434268p-4f
D32_TABLE(d32_gammaln_c3_0, D32_GAMMALN_C3_0);
#define D32_GAMMALN_C3_1 \
    0x1.6aa27ep-30f, 0x1.d0d998p-31f, -0x1.8a7ebep-30f, 0x1.e78cep-31f, \
    0x1.54d29p-34f, 0x1.f0b066p-31f, 0x1.689ed8p-31f, -0x1.8c6334p-32f, \
    -0x1.fdc3f6p-37f, -0x1.11e662p-32f, 0x1.456736p-32f, 0x1.ec1ea4p-33f, \
    -0x1.36636ap-33f, 0x1.2a7eccp-34f, -0x1.4fac1cp-33f, 0x1.1d6a8cp-36f, \
    -0x1.21d482p-35f, -0x1.e63f96p-34f, 0x1.dbb438p-38f, -0x1.a52264p-35f, \
    -0x1.1e78a6p-27f, -0x1.921ebcp-26f, -0x1.ea205p-26f, -0x1.db2242p-27f, \
    0x1.05534ap-28f, -0x1.c5a17p-27f, 0x1.78fdbcp-29f, 0x1.1c9e6ap-28f, \
    0x1.cff1b2p-28f, -0x1.47c712p-29f, 0x1.741d2cp-31f, 0x1.95dcecp-29f
D32_TABLE(d32_gammaln_c3_1, D32_GAMMALN_C3_1);
#define D32_GAMMALN_C4_0 \
    0x1.51322ap-6f, 0x1.bb1c5ap-7f, 0x1.31b4c4p-7f, 0x1.b696dp-8f, \
    0x1.44c8acp-8f, 0x1.ede2fep-9f, 0x1.7ff6b4p-9f, 0x1.30399ap-9f, \
    0x1.ea0c8cp-10f, 0x1.4b33e2p-10f, 0x1.d4191ap-11f, 0x1.56c428p-11f, \
    0x1.026202p-11f, 0x1.8f0e4cp-12f, 0x1.3a7e7cp-12f, 0x1.f86738p-13f, \
    0x1.9aa036p-13f, 0x1.1aa036p-13f, 0x1.956eap-14f, 0x1.2c9314p-14f, \
    0x1.a59e0ap-1f, 0x1.34bd1cp-1f, 0x1.cf5034p-2f, 0x1.63063ep-2f, \
    0x1.151322p-2f, 0x1.61925ep-3f, 0x1.dad1bap-4f, 0x1.4c3c14p-4f, \
    0x1.e0f84p-5f, 0x1.6627eep-5f, 0x1.112f9cp-5f, 0x1.a96aecp-6f
D32_TABLE(d32_gammaln_c4_0, D32_GAMMALN_C4_0);
#define D32_GAMMALN_C4_1 \
    0x1.8fb0a4p-31f, 0x1.76f93ep-33f, 0x1.aceff4p-34f, -0x1.897efap-34f, \
    -0x1.c13dbep-33f, 0x1.43b5a8p-34f, -0x1.1a20d8p-34f, -0x1.25b0d8p-34f, \
    0x1.c54ea4p-35f, -0x1.d3719p-35f, -0x1.d58b88p-38f, -0x1.117254p-36f, \
    0x1.b1b1d6p-37f, 0x1.e04d0cp-42f, 0x1.e44338p-37f, 0x1.c15b44p-38f, \
    0x1.f8ee8cp-38f, 0x1.f8ee8p-38f, 0x1.3c9564p-39f, 0x1.e3b34cp-39f, \
    -0x1.936588p-27f, -0x1.998deep-27f, 0x1.02ec7ap-27f, -0x1.19af42p-27f, \
    0x1.58fb1ep-27f, 0x1.bd17ep-28f, -0x1.42017ap-35f, 0x1.ac4e1ep-29f, \
    0x1.b5ac3cp-30f, -0x1.9b4184p-36f, 0x1.b7p-30f, -0x1.c4366ap-31f
D32_TABLE(d32_gammaln_c4_1, D32_GAMMALN_C4_1);
#define D32_GAMMALN_C5_0 \
    -0x1.e404fcp-8f, -0x1.171c94p-8f, -0x1.56b48ap-9f, -0x1.ba7d3cp-10f, \
    -0x1.29ad8ap-10f, -0x1.9e8072p-11f, -0x1.29143cp-11f, -0x1.b489d2p-12f, \
    -0x1.47afap-12f, -0x1.85bbe2p-13f, -0x1.eb8b4ep-14f, -0x1.44debap-14f, \
    -0x1.be37a8p-15f, -0x1.3c62aep-15f, -0x1.ccec0ep-16f, -0x1.5794bep-16f, \
    -0x1.0546c8p-16f, -0x1.3dc0c4p-17f, -0x1.983504p-18f, -0x1.11fd48p-18f, \
    -0x1.b69dacp-1f, -0x1.273468p-1f, -0x1.998a24p-2f, -0x1.2393a6p-2f, \
    -0x1.a8b9c2p-3f, -0x1.dd5e9p-4f, -0x1.1de144p-4f, -0x1.68805ep-5f, \
    -0x1.da59d6p-6f, -0x1.436a5ap-6f, -0x1.c69a3p-7f, -0x1.47f37p-7f
D32_TABLE(d32_gammaln_c5_0, D32_GAMMALN_C5_0);
#define D32_GAMMALN_C5_1 \
    -0x1.0ca4d6p-35f, 0x1.e6c878p-33f, 0x1.70a732p-34f, 0x1.bfeb44p-35f, \
    -0x1.fd5b24p-38f, -0x1.df369ep-38f, -0x1.e2a692p-36f, 0x1.f208cep-37f, \
    -0x1.8add92p-38f, 0x1.5b0d22p-40f, -0x1.5e5d02p-40f, -0x1.efee3cp-42f, \
    -0x1.30feaep-40f, 0x1.409b6p-40f, 0x1.baa4fp-41f, -0x1.ff35cp-47f, \
    -0x1.4d0ef2p-41f, -0x1.0069fcp-42f, -0x1.da589p-45f, 0x1.94c17p-43f, \
    -0x1.9f84dep-26f, -0x1.868e8ap-26f, -0x1.fd9b3ap-28f, -0x1.ec1156p-31f, \
    0x1.0aa96ep-28f, 0x1.2b6c0cp-30f, 0x1.87bb92p-29f, -0x1.cea2b2p-30f, \
    0x1.9170c6p-31f, 0x1.bed746p-32f, -0x1.7145fep-33f, -0x1.c5c824p-32f
D32_TABLE(d32_gammaln_c5_1, D32_GAMMALN_C5_1);
#define D32_GAMMALN_C6_0 \
    0x1.7add6ep-9f, 0x1.80a7cap-10f, 0x1.a54d1cp-11f, 0x1.ea836p-12f, \
    0x1.2c40cap-12f, 0x1.7f549cp-13f, 0x1.fb1924p-14f, 0x1.59c9bep-14f, \
    0x1.e430b6p-15f, 0x1.fb48a2p-16f, 0x1.1db6c2p-16f, 0x1.5516d8p-17f, \
    0x1.ab0714p-18f, 0x1.161cbep-18f, 0x1.7698cp-19f, 0x1.039e9ap-19f, \
    0x1.70ea84p-20f, 0x1.8c7fb2p-21f, 0x1.c8422cp-22f, 0x1.154d3p-22f, \
    0x1.e2ab46p-1f, 0x1.2b390ap-1f, 0x1.8093e2p-2f, 0x1.fddc8cp-3f, \
    0x1.5b40ccp-3f, 0x1.5915f4p-4f, 0x1.71ef36p-5f, 0x1.a5b516p-6f, \
    0x1.f9ca3ap-7f, 0x1.3c8eb8p-7f, 0x1.9aef32p-8f, 0x1.13392ep-8f
D32_TABLE(d32_gammaln_c6_0, D32_GAMMALN_C6_0);
#define D32_GAMMALN_C6_1 \
    0x1.59c35ep-34f, -0x1.a4fe04p-44f, 0x1.57a2bp-36f, 0x1.6f15dep-37f, \
    0x1.86137p-37f, 0x1.8efe26p-40f, 0x1.cb302p-39f, 0x1.50c628p-39f, \
    -0x1.419c1ap-42f, 0x1.6bcbe2p-43f, -0x1.f2a9ccp-41f, -0x1.2f852ep-42f, \
    -0x1.c822p-49f, -0x1.e7bac8p-45f, -0x1.70894p-47f, -0x1.bc7a4cp-44f, \
    -0x1.119dp-45f, -0x1.97b6ep-47f, 0x1.7593ap-47f, 0x1.66754p-47f, \
    0x1.d2cd94p-27f, -0x1.5a2c38p-29f, -0x1.db0ed2p-27f, -0x1.cc167ep-30f, \
    -0x1.e18f76p-28f, -0x1.f41e74p-29f, 0x1.7c6f24p-31f, -0x1.998f88p-31f, \
    -0x1.2ad192p-34f, -0x1.968166p-34f, 0x1.96b1d4p-34f, 0x1.14acb8p-36f
D32_TABLE(d32_gammaln_c6_1, D32_GAMMALN_C6_1);
#define D32_GAMMALN_C7_0 \
    -0x1.38ac5cp-10f, -0x1.181e9cp-11f, -0x1.123654p-12f, -0x1.205954p-13f, \
    -0x1.41a13p-14f, -0x1.78e71cp-15f, -0x1.cc9178p-16f, -0x1.23b552p-16f, \
    -0x1.7d39fp-17f, -0x1.6034fp-18f, -0x1.629eap-19f, -0x1.7e931cp-20f, \
    -0x1.b4c58ep-21f, -0x1.0560e2p-21f, -0x1.459738p-22f, -0x1.a3b5b8p-23f, \
    -0x1.16aa34p-23f, -0x1.08c22p-24f, -0x1.10f418p-25f, -0x1.2c7af2p-26f, \
    -0x1.12bd38p0f, -0x1.3a19cap-1f, -0x1.766aap-2f, -0x1.ceb102p-3f, \
    -0x1.2703a2p-3f, -0x1.03caf2p-4f, -0x1.f39b6ep-6f, -0x1.01f30ap-6f, \
    -0x1.1a8ba6p-7f, -0x1.453aa6p-8f, -0x1.8689dp-9f, -0x1.e664b2p-10f
D32_TABLE(d32_gammaln_c7_0, D32_GAMMALN_C7_0);
#define D32_GAMMALN_C7_1 \
    0x1.5b2856p-39f, 0x1.1128e8p-37f, -0x1.4282acp-40f, -0x1.4ca23cp-38f, \
    -0x1.1c0d54p-39f, -0x1.03d0cep-43f, 0x1.7799e6p-41f, -0x1.74e382p-42f, \
    -0x1.cedae4p-42f, -0x1.ca941ap-43f, -0x1.bd4ebp-46f, 0x1.567e8p-46f, \
    -0x1.7c4dcp-47f, -0x1.3ed98p-46f, 0x1.4659p-50f, 0x1.7254p-52f, \
    -0x1.0b2fcp-48f, -0x1.011fp-49f, 0x1.f326p-50f, 0x1.2616p-51f, \
    0x1.5d0c5ap-25f, -0x1.b5883ap-28f, 0x1.12bd4p-29f, -0x1.5d776cp-29f, \
    0x1.6671bep-29f, 0x1.3d4cacp-29f, -0x1.9e1bd2p-34f, 0x1.000e38p-31f, \
    0x1.f00a08p-32f, 0x1.68f8ecp-34f, -0x1.cdd31p-35f, -0x1.960e9ap-36f
D32_TABLE(d32_gammaln_c7_1, D32_GAMMALN_C7_1);
#define D32_GAMMALN_C8_0 \
    0x1.0b36b2p-11f, 0x1.a73e8ep-13f, 0x1.72e008p-14f, 0x1.60b2b2p-15f, \
    0x1.66d5fp-16f, 0x1.82568cp-17f, 0x1.b471a2p-18f, 0x1.00eecap-18f, \
    0x1.3992b2p-19f, 0x1.ff6b3ap-21f, 0x1.cc9584p-22f, 0x1.c14856p-23f, \
    0x1.d3f25ap-24f, 0x1.0166fap-24f, 0x1.289d7ep-25f, 0x1.63aa8cp-26f, \
    0x1.b96d82p-27f, 0x1.72dafep-28f, 0x1.569cd8p-29f, 0x1.55a0c2p-30f, \
    0x1.40037ep0f, 0x1.5189f8p-1f, 0x1.75628ap-2f, 0x1.ae5a6p-3f, \
    0x1.010b38p-3f, 0x1.91b052p-5f, 0x1.5ae76cp-6f, 0x1.44e8dep-7f, \
    0x1.456f1ap-8f, 0x1.58e3cap-9f, 0x1.7f89dp-10f, 0x1.bc9d36p-11f
D32_TABLE(d32_gammaln_c8_0, D32_GAMMALN_C8_0);
#define D32_GAMMALN_C9_0 \
    -0x1.d3ff28p-13f, -0x1.48142ap-14f, -0x1.01a80ap-15f, -0x1.bbaa46p-17f, \
    -0x1.9c1aap-18f, -0x1.97f81cp-19f, -0x1.aa5efep-20f, -0x1.d2e20ep-21f, \
    -0x1.0a34cp-21f, -0x1.7f8972p-23f, -0x1.352b5ep-24f, -0x1.10d426p-25f, \
    -0x1.03593p-26f, -0x1.06585p-27f, -0x1.17bc68p-28f, -0x1.38142cp-29f, \
    -0x1.6a17d4p-30f, -0x1.0d0f9p-31f, -0x1.bd957p-33f, -0x1.9280bep-34f, \
    -0x1.7b0458p0f, -0x1.70ecf2p-1f, -0x1.7ad59cp-2f, -0x1.975f64p-3f, \
    -0x1.c80848p-4f, -0x1.3c6522p-5f, -0x1.eb3a5p-7f, -0x1.a1a824p-8f, \
    -0x1.7edadp-9f, -0x1.75e0fep-10f, -0x1.815c4p-11f, -0x1.a0221ep-12f
D32_TABLE(d32_gammaln_c9_0, D32_GAMMALN_C9_0);
#define D32_GAMMALN_C10_0 \
    0x1.a13692p-14f, 0x1.032534p-15f, 0x1.6d274cp-17f, 0x1.1cddd2p-18f, \
    0x1.e384f6p-20f, 0x1.b86e24p-21f, 0x1.aa15ccp-22f, 0x1.b227a2p-23f, \
    0x1.cedc7ep-24f, 0x1.26c0eep-25f, 0x1.a997ecp-27f, 0x1.53eb96p-28f, \
    0x1.270536p-29f, 0x1.127c06p-30f, 0x1.0ee478p-31f, 0x1.193c3cp-32f, \
    0x1.3120ap-33f, 0x1.9126eap-35f, 0x1.29c6dcp-36f, 0x1.e76e3p-38f, \
    0x1.c6b0cap0f, 0x1.987ca2p-1f, 0x1.856f06p-2f, 0x1.86c64ep-3f, \
    0x1.9a10b2p-4f, 0x1.f96b6ap-6f, 0x1.60d9c4p-7f, 0x1.107be8p-8f, \
    0x1.c9728p-10f, 0x1.9bdfbap-11f, 0x1.89b0f8p-12f, 0x1.8c3d2ap-13f
D32_TABLE(d32_gammaln_c10_0, D32_GAMMALN_C10_0);
#define D32_GAMMALN_C11_0 \
    -0x1.765c64p-15f, -0x1.a283dep-17f, -0x1.08508ap-18f, -0x1.75853cp-20f, \
    -0x1.2191fcp-21f, -0x1.e5589ap-23f, -0x1.b2a2c4p-24f, -0x1.9c1d5ap-25f, \
    -0x1.970c78p-26f, -0x1.d13484p-28f, -0x1.2c82c8p-29f, -0x1.b2305p-31f, \
    -0x1.57e656p-32f, -0x1.262ff8p-33f, -0x1.0ca752p-34f, -0x1.037f7ep-35f, \
    -0x1.04f07ap-36f, -0x1.33baf4p-38f, -0x1.990edcp-40f, -0x1.2f11bcp-41f, \
    -0x1.14c2ep1f, -0x1.cab188p-1f, -0x1.95d15ap-2f, -0x1.7bde3p-3f, \
    -0x1.720dbap-4f, -0x1.9b4fb4p-6f, -0x1.01ee02p-7f, -0x1.698aacp-9f, \
    -0x1.15c392p-10f, -0x1.cd0a0ap-12f, -0x1.98a198p-13f, -0x1.7f51fap-14f
D32_TABLE(d32_gammaln_c11_0, D32_GAMMALN_C11_0);
#define D32_GAMMALN_C12_0 \
    0x1.2363dcp-16f, 0x1.531606p-18f, 0x1.80bba8p-20f, 0x1.ed40bap-22f, \
    0x1.5dc78p-23f, 0x1.0dfe96p-24f, 0x1.c00c8ap-26f, 0x1.8ba6dep-27f, \
    0x1.384b4ap-28f, 0x1.71ea12p-30f, 0x1.ac7498p-32f, 0x1.18603p-33f, \
    0x1.95c912p-35f, 0x1.3f7372p-36f, 0x1.0e2174p-37f, 0x1.e5cf8p-39f, \
    0x1.879ab2p-40f, 0x1.dd0738p-42f, 0x1.1c5258p-43f, 0x1.7dd278p-45f, \
    0x1.524408p1f, 0x1.02bdep0f, 0x1.a91baap-2f, 0x1.735fc2p-3f, \
    0x1.2108acp-4f, 0x1.4f07c8p-6f, 0x1.7a0fbcp-8f, 0x1.e19426p-10f, \
    0x1.530026p-11f, 0x1.038f66p-12f, 0x1.aafb52p-14f, 0x1.7592ap-15f
D32_TABLE(d32_gammaln_c12_0, D32_GAMMALN_C12_0);

/* scale * log(gamma(x)), at h from the knot of piece j, to 2^-53.5. */
D32_FN d32_triple d32_gammaln_piece(d32i j, d32 h, d32w scale)
{
    d32w tail = D32_LOOKUP(d32_gammaln_c12_0, j);
    tail = d32w_fma(tail, h.hi, D32_LOOKUP(d32_gammaln_c11_0, j));
    tail = d32w_fma(tail, h.hi, D32_LOOKUP(d32_gammaln_c10_0, j));
    tail = d32w_fma(tail, h.hi, D32_LOOKUP(d32_gammaln_c9_0, j));
    tail = d32w_fma(tail, h.hi, D32_LOOKUP(d32_gammaln_c8_0, j));
    d32 sum = d32_word(tail);
    sum = d32_horner_any(sum, h, D32_LOOKUP(d32_gammaln_c7_0, j), D32_LOOKUP(d32_gammaln_c7_1, j));
    sum = d32_horner_any(sum, h, D32_LOOKUP(d32_gammaln_c6_0, j), D32_LOOKUP(d32_gammaln_c6_1, j));
    sum = d32_horner_any(sum, h, D32_LOOKUP(d32_gammaln_c5_0, j), D32_LOOKUP(d32_gammaln_c5_1, j));
    sum = d32_horner_any(sum, h, D32_LOOKUP(d32_gammaln_c4_0, j), D32_LOOKUP(d32_gammaln_c4_1, j));
    sum = d32_horner_any(sum, h, D32_LOOKUP(d32_gammaln_c3_0, j), D32_LOOKUP(d32_gammaln_c3_1, j));
    sum = d32_horner_any(sum, h, D32_LOOKUP(d32_gammaln_c2_0, j), D32_LOOKUP(d32_gammaln_c2_1, j));
    d32_triple slope = d32_terms(D32_LOOKUP(d32_gammaln_c1_0, j),
                                 D32_LOOKUP(d32_gammaln_c1_1, j),
                                 D32_LOOKUP(d32_gammaln_c1_2, j));
    d32_triple value = d32_terms(D32_LOOKUP(d32_gammaln_c0_0, j),
                                 D32_LOOKUP(d32_gammaln_c0_1, j),
                                 D32_LOOKUP(d32_gammaln_c0_2, j));
    return d32_piece_sum(value, slope, sum, h, scale);
}

/* z times the sum of Stirling's series, for x = 1 / z^2 on [0, 0.00757], to 2^-46.5. */
D32_FN d32 d32_stirling_polynomial(d32 x)
{
    d32w tail = d32w_of(0x1.a707ep-11f);
    tail = d32w_fma(tail, x.hi, d32w_of(-0x1.37f4dep-11f));
    tail = d32w_fma(tail, x.hi, d32w_of(0x1.a019ecp-11f));
    d32 sum = d32_horner_start(tail, x, -0x1.6c16c2p-9f, 0x1.2a5f42p-34f);
    sum = d32_horner(sum, x, 0x1.555556p-4f, -0x1.555556p-29f);
    return sum;
}

/* clang-format on */

#endif
