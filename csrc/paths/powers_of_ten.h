/* Made by tools/constants.py: change that, not this. */
#ifndef PATHS_POWERS_OF_TEN_H
#define PATHS_POWERS_OF_TEN_H

#define LEAST_POWER_OF_TEN (-56)
#define POWERS_OF_TEN 84

/* clang-format off */

/* Each power as the nearest float64, and what that leaves. */
static const double powers_of_ten[POWERS_OF_TEN][2] = {
    {1e-56, -0x1.6888948e87879p-241}, {1e-55, 0x1.eaaa326eb4b43p-241},
    {1e-54, -0x1.b355681eb3c3ep-235}, {1e-53, -0x1.10156113305a6p-231},
    {1e-52, -0x1.506ae55ff1c4p-230}, {1e-51, -0x1.a4859eb7ee351p-227},
    {1e-50, -0x1.06d38332f4e12p-223}, {1e-49, 0x1.56eef38009bcdp-217},
    {1e-48, 0x1.595560c018581p-215}, {1e-47, 0x1.afaab8f01e6e1p-212},
    {1e-46, -0x1.e46a98d3d9f67p-209}, {1e-45, 0x1.a27ac0f72f8cp-206},
    {1e-44, 0x1.82c65c4d3edbcp-201}, {1e-43, -0x1.8e44064fb8b6bp-197},
    {1e-42, -0x1.e3aa0fc74dc8ap-195}, {1e-41, -0x1.72524ee484eb4p-194},
    {1e-40, 0x1.631191d6259dap-187}, {1e-39, 0x1.bbd5f64baf05p-184},
    {1e-38, 0x1.2acb73de9ac65p-181}, {1e-37, -0x1.4540d794df441p-177},
    {1e-36, 0x1.696ef285e8eafp-174}, {1e-35, -0x1.e1aa86c4e6d2fp-174},
    {1e-34, 0x1.5a5ead789df78p-167}, {1e-33, -0x1.4f09a7293a8aap-164},
    {1e-32, -0x1.a2cc10f3892d4p-161}, {1e-31, -0x1.85bf8a9835bc4p-157},
    {1e-30, -0x1.e72f6d3e432b6p-154}, {1e-29, 0x1.9f04b7722c09dp-151},
    {1e-28, 0x1.06c5e54eb70c4p-148}, {1e-27, -0x1.b788a15d9b30bp-145},
    {1e-26, -0x1.12b564da80fe7p-141}, {1e-25, -0x1.5762be11213ep-138},
    {1e-24, 0x1.a96249354b394p-134}, {1e-23, 0x1.13badb829e079p-131},
    {1e-22, -0x1.a7566d9cba769p-128}, {1e-21, 0x1.f769fb7e0b75ep-124},
    {1e-20, 0x1.75447a5d8e536p-121}, {1e-19, 0x1.a52b31e9e3d07p-119},
    {1e-18, -0x1.7c628066e8ceep-114}, {1e-17, -0x1.db7b2080a3029p-111},
    {1e-16, 0x1.5b4c2ebe68799p-109}, {1e-15, -0x1.937831647f5ap-104},
    {1e-14, 0x1.ea70909833de7p-107}, {1e-13, -0x1.ecd79a5a0df95p-99},
    {1e-12, 0x1.97f27f0f6e886p-96}, {1e-11, 0x1.7f7bc7b4d28aap-91},
    {1e-10, -0x1.20a5465df8d2cp-88}, {1e-9, -0x1.34674bfabb83bp-84},
    {1e-8, -0x1.03023df2d4c94p-82}, {1e-7, 0x1.5e1e99483b023p-78},
    {1e-6, 0x1.b5a63f9a49c2cp-75}, {1e-5, -0x1.ee78183f91e64p-71},
    {1e-4, -0x1.6a161e4f765fep-68}, {1e-3, -0x1.89374bc6a7efap-66},
    {1e-2, -0x1.eb851eb851eb8p-63}, {1e-1, -0x1.999999999999ap-58},
    {1e0, 0.0}, {1e1, 0.0},
    {1e2, 0.0}, {1e3, 0.0},
    {1e4, 0.0}, {1e5, 0.0},
    {1e6, 0.0}, {1e7, 0.0},
    {1e8, 0.0}, {1e9, 0.0},
    {1e10, 0.0}, {1e11, 0.0},
    {1e12, 0.0}, {1e13, 0.0},
    {1e14, 0.0}, {1e15, 0.0},
    {1e16, 0.0}, {1e17, 0.0},
    {1e18, 0.0}, {1e19, 0.0},
    {1e20, 0.0}, {1e21, 0.0},
    {1e22, 0.0}, {1e23, 0x1p23},
    {1e24, 0x1p24}, {1e25, -0x1.bp29},
    {1e26, -0x1.1cp32}, {1e27, -0x1.8cp33},
};

/* clang-format on */

#endif
