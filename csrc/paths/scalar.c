/* The path that runs anywhere. Without the instruction, fma comes from the C library. */
#include "../base/number.h"
#include "all_loops.h"

const struct path scalar_path = PATH("scalar", scalar_path);
