/* Asks the processor itself: under zig, __builtin_cpu_supports is always false. */
#include "cpu.h"

#ifdef __x86_64__
#include <cpuid.h>

/* The bits of XCR0 that say which registers the system saves for each thread. */
enum { YMM_STATE = 0x06, ZMM_STATE = 0xe6 };

static bool has_all(unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; }

static unsigned basic_features(void)
{
    unsigned eax, ebx, ecx, edx;
    return __get_cpuid(1, &eax, &ebx, &ecx, &edx) ? ecx : 0;
}

static unsigned extended_features(void)
{
    unsigned eax, ebx, ecx, edx;
    return __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) ? ebx : 0;
}

/* Requires OSXSAVE, or the instruction traps. */
static unsigned saved_registers(void)
{
    unsigned low, high;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
}

bool has_avx2(void)
{
    return has_all(basic_features(), bit_OSXSAVE | bit_AVX | bit_FMA) &&
           has_all(saved_registers(), YMM_STATE) && has_all(extended_features(), bit_AVX2);
}

bool has_avx512(void)
{
    return has_avx2() && has_all(saved_registers(), ZMM_STATE) &&
           has_all(extended_features(), bit_AVX512F | bit_AVX512DQ | bit_AVX512BW | bit_AVX512VL);
}

bool is_intel(void)
{
    unsigned eax, ebx, ecx, edx;
    return __get_cpuid(0, &eax, &ebx, &ecx, &edx) && ebx == signature_INTEL_ebx;
}
#endif
