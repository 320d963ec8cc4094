/* A timedelta64 times, or divided by, a double32. */
#ifndef NUMPY_LAYER_UFUNCS_DURATIONS_H
#define NUMPY_LAYER_UFUNCS_DURATIONS_H

#include "../api.h"

int register_durations(void);

#endif
