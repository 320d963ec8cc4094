/* One lane in GLSL 4.30 or GLSL ES 3.20. tools/device_library.py rewrites the two things in the
 * library that GLSL cannot read: typedefs and hexadecimal floats. */
#ifndef D32_TARGET_DEVICE_GLSL_H
#define D32_TARGET_DEVICE_GLSL_H

#define D32_FN
#define D32_COLD
#define D32_TABLE(name, values) const float name[32] = float[32](values)
#define D32_UNLIKELY(condition) (condition)
#define D32_LANES 1
#define D32_LOOKUP(table, j) table[(j) & 31]
#define D32_AS(type, value) type(value)

#define d32w float
#define d32i int
#define d32u uint
#define d32m bool

#define D32_BITS floatBitsToUint
#define D32_WORD uintBitsToFloat
#define D32_LEADING_ZEROS(bits) (31 - findMSB(bits))

precision highp float;
precision highp int;

#endif
