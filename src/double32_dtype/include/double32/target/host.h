/* What every CPU target shares. */
#ifndef D32_TARGET_HOST_H
#define D32_TARGET_HOST_H

#include <stdbool.h>
#include <stdint.h>

#include "../strict.h"

#define D32_HOST
#define D32_FN static inline __attribute__((always_inline, unused))
#define D32_COLD static __attribute__((noinline, unused))
#define D32_UNLIKELY(condition) __builtin_expect(condition, 0)
#define D32_TABLE(name) static const float name[32] __attribute__((aligned(64), unused))

#endif
