#ifndef NUMPY_LAYER_CASTS_H
#define NUMPY_LAYER_CASTS_H

#include "api.h"

/* Every cast to and from double32, and then NULL. Call it once. */
PyArrayMethod_Spec **cast_specs(void);

#endif
