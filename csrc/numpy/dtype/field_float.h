/* A float that pickles as the pair that it was rounded from. NumPy pickles records that hold
 * objects as the list that `tolist` gives, and that list must have floats. */
#ifndef NUMPY_LAYER_DTYPE_FIELD_FLOAT_H
#define NUMPY_LAYER_DTYPE_FIELD_FLOAT_H

#include "../api.h"

int ready_field_float_type(void);

/* It is a plain float if that holds the value. */
PyObject *new_field_float(d32 x);

#endif
