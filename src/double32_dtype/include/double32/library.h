/* Every kernel. */
#ifndef D32_LIBRARY_H
#define D32_LIBRARY_H

#include "core/guards.h"
#include "core/parts.h"
#include "core/self_check.h"
#include "core/software_fma.h"
#include "reduce/product.h"
#include "reduce/sum.h"
#include "math/butterflies.h"
#include "math/degrees.h"
#include "math/erf.h"
#include "math/exp.h"
#include "math/gamma.h"
#include "math/hyperbolic.h"
#include "math/inverse_trig.h"
#include "math/log.h"
#include "math/logaddexp.h"
#include "math/power.h"
#include "math/roots.h"
#include "math/trig.h"

#endif
