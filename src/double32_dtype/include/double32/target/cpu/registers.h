/* One vector register. The including target defines D32_REGISTER_BYTES first. */
#ifndef D32_TARGET_CPU_REGISTERS_H
#define D32_TARGET_CPU_REGISTERS_H

#include <stdint.h>

#include "compiler.h"

#ifndef D32_CONTRACTION_IS_OFF
#error "the vector targets need -ffp-contract=off -DD32_CONTRACTION_IS_OFF"
#endif

typedef float d32_floats __attribute__((vector_size(D32_REGISTER_BYTES)));
typedef int32_t d32_ints __attribute__((vector_size(D32_REGISTER_BYTES)));
typedef uint32_t d32_bits __attribute__((vector_size(D32_REGISTER_BYTES)));

#endif
