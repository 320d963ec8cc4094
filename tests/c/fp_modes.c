/* Switches that another library could throw for the whole thread. */
#include <fenv.h>

void flush_subnormals(void)
{
#ifdef __x86_64__
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040);
#else
    unsigned long control;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    __asm__ volatile("msr fpcr, %0" : : "r"(control | 1 << 24));
#endif
}

void round_upward(void) { fesetround(FE_UPWARD); }
void round_downward(void) { fesetround(FE_DOWNWARD); }
void round_toward_zero(void) { fesetround(FE_TOWARDZERO); }
