/* For WGSL and Metal: the last of the three names that they have for doubt. */
#ifndef D32_ADMIT_H
#define D32_ADMIT_H

#include "core/pair.h"

/* Returns x. Every value that the library did not compute must pass through it. */
D32_FN d32 d32_admit(d32 x) { return d32_pair(d32w_admit(x.hi), d32w_admit(x.lo)); }

#endif
