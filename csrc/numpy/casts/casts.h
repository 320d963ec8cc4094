#ifndef NUMPY_LAYER_CASTS_CASTS_H
#define NUMPY_LAYER_CASTS_CASTS_H

#include "../api.h"

/* Every cast between double32 and NumPy's types, and then NULL. Call it once. */
PyArrayMethod_Spec **cast_specs(void);

#endif
