/* Refuses compiler modes that change float32 results. d32_self_check finds those that no macro
 * shows. */
#ifndef D32_TARGET_CPU_STRICT_H
#define D32_TARGET_CPU_STRICT_H

#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__)
#error "double32 needs strict IEEE 754: remove -ffast-math, -Ofast and -funsafe-math-optimizations"
#endif

#if defined(__NO_SIGNED_ZEROS__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "double32 needs strict IEEE 754: remove -fno-signed-zeros and -ffinite-math-only"
#endif

#if defined(__FLT_EVAL_METHOD__) && __FLT_EVAL_METHOD__ != 0 && __FLT_EVAL_METHOD__ != 16
#error "double32 needs strict IEEE 754: x87 arithmetic rounds twice; use -msse2 -mfpmath=sse"
#endif

#endif
