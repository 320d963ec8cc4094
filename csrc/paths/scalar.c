/* The path that runs anywhere. Without the instruction, fma is done in float64. */
#include "../base/number.h"
#include "all_loops.h"

const struct path scalar_path = PATH("scalar", scalar_path, NULL);
