/* The kernels, in the order of their dependence. A target comes first. */
#ifndef D32_LIBRARY_H
#define D32_LIBRARY_H

#include "word.h"
#include "pair.h"
#include "compare.h"
#include "exact.h"
#include "triple.h"
#include "kernels.h"
#include "quotients.h"
#include "convert.h"
#include "software_fma.h"
#include "round.h"
#include "scale.h"
#include "guards.h"
#include "parts.h"
#include "self_check.h"

#include "math/triples.h"
#include "math/series.h"
#include "math/results.h"
#include "math/constants.h"
#include "math/exp.h"
#include "math/log.h"
#include "math/logaddexp.h"
#include "math/power.h"
#include "math/trig_reduce.h"
#include "math/trig.h"
#include "math/inverse_trig.h"
#include "math/degrees.h"
#include "math/hyperbolic.h"
#include "math/roots.h"

#endif
