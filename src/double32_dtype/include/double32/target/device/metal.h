/* One lane in the Metal Shading Language. It has no writable globals, so device_source makes the
 * functions and the state that follow into members of one struct. */
#ifndef D32_TARGET_DEVICE_METAL_H
#define D32_TARGET_DEVICE_METAL_H

#include <metal_stdlib>

#define D32_FN
#define D32_COLD
#define D32_STATE
#define D32_TABLE(name, values) static constant float name[32] = {values}
#define D32_UNLIKELY d32_is_cold
#define D32_SIGNAL(exception, lanes) (void)(lanes)
#define D32_LANES 1
#define D32_LOOKUP(table, j) table[(j) & 31]
#define D32_AS(type, value) ((type)(value))
#define D32_HAS_FMA d32_has_fma()

#define D32_CAST_TO_BITS as_type<uint>
#define D32_CAST_TO_WORD as_type<float>
#define D32_LEADING_ZEROS(bits) ((int)metal::clz(bits))
#define D32_GUESS_QUOTIENT metal::fast::divide
#define D32_GUESS_ROOT metal::fast::sqrt
using metal::abs;
using metal::fma;

typedef float d32w;
typedef int d32i;
typedef uint d32u;
typedef bool d32m;

#ifdef D32_FMA_IS_FUSED
#define D32_TRUSTS_FMA true
#else
#define D32_TRUSTS_FMA false
#endif

#ifdef D32_DIVISION_IS_EXACT
#define D32_TRUSTS_DIVISION true
#else
#define D32_TRUSTS_DIVISION false
#endif

#endif
