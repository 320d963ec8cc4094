/* What only the kernels of device arrays need. */
#ifndef D32_ARRAYS_H
#define D32_ARRAYS_H

#include "exact.h"
#include "lean.h"
#include "lifted.h"
#include "pcg64.h"
#include "tiles.h"
#include "unguarded.h"
#include "ziggurat.h"

#endif
