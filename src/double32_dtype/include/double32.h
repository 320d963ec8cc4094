/* Float-float arithmetic: a value is the exact sum of two float32 words.
 *
 * Every kernel is written once, over three types that a target supplies: d32w (float32),
 * d32i (int32) and d32m (a condition). Each is one lane or a vector of lanes; the default
 * target has one. docs/api.md lists the public functions; every other name is private.
 *
 * In the comments, u = 2^-24, ulp48(v) = 2^(floor(log2|v|) - 47), and a quantum is 2^-149.
 * Operands are canonical: hi is the float32 nearest to hi + lo. */
#ifndef D32_DOUBLE32_H
#define D32_DOUBLE32_H

#ifndef D32_LANES
#include "double32/target/scalar.h"
#endif

#include "double32/word.h"
#include "double32/pair.h"
#include "double32/compare.h"
#include "double32/exact.h"
#include "double32/triple.h"
#include "double32/kernels.h"
#include "double32/quotients.h"
#include "double32/convert.h"
#include "double32/round.h"
#include "double32/scale.h"
#include "double32/guards.h"
#include "double32/parts.h"
#include "double32/self_check.h"

#include "double32/math/triples.h"
#include "double32/math/series.h"
#include "double32/math/results.h"
#include "double32/math/constants.h"
#include "double32/math/exp.h"
#include "double32/math/log.h"
#include "double32/math/logaddexp.h"
#include "double32/math/power.h"
#include "double32/math/trig_reduce.h"
#include "double32/math/trig.h"
#include "double32/math/inverse_trig.h"
#include "double32/math/degrees.h"
#include "double32/math/hyperbolic.h"
#include "double32/math/roots.h"

#ifdef D32_HOST
#include "double32/float64.h"
#endif

#endif
