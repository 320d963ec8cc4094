#ifndef NUMPY_LAYER_CASTS_FROM_PYTHON_H
#define NUMPY_LAYER_CASTS_FROM_PYTHON_H

#include "../api.h"

/* The pair nearest to a number or its text. Overflow is reported as np.errstate says; what is no
 * number raises TypeError or ValueError, naming it. */
int pair_from_object(PyObject *object, d32 *x);

#endif
