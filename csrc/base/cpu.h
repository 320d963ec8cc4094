/* What this x86-64 processor and its system can run. */
#ifndef BASE_CPU_H
#define BASE_CPU_H

#include <stdbool.h>

bool has_avx2(void);   /* and FMA */
bool has_avx512(void); /* F, DQ, BW and VL, and the above */

#endif
