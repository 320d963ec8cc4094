/* The path that runs anywhere. Without the instruction, fma comes from the C library. */
#include "one_lane.h"
#include "path.h"

const struct path scalar_path = PATH("scalar", scalar_path);
