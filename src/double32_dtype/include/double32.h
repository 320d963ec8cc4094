/* Float-float arithmetic: a value is the exact sum of two float32 words.
 *
 * Every kernel is written once, over three types that a target supplies: d32w (float32),
 * d32i (int32) and d32m (a condition). Each is one lane or a vector of lanes; the default
 * target has one. double32/target/contract.h lists what else it supplies.
 * docs/c-functions.md lists the public functions; every other name is private.
 *
 * In the comments, u = 2^-24, ulp48(v) = 2^(floor(log2|v|) - 47), and a quantum is 2^-149.
 * Operands are canonical: hi is the float32 nearest to hi + lo. */
#ifndef D32_DOUBLE32_H
#define D32_DOUBLE32_H

#include "double32/library.h"
#include "double32/core/float64.h"
#include "double32/core/narrow.h"

#ifdef __cplusplus
#include "double32/core/operators.h"
#endif

#endif
