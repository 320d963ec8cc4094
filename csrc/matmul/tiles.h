#ifndef MATMUL_TILES_H
#define MATMUL_TILES_H

#include "matrix.h"

/* False if there was no memory. Requires: no size is zero. */
bool multiply_by_tiles(struct product p, int (*allowed_threads)(void));

#endif
