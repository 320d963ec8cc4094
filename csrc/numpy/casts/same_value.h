/* casting="same_value". */
#ifndef NUMPY_LAYER_CASTS_SAME_VALUE_H
#define NUMPY_LAYER_CASTS_SAME_VALUE_H

#include "../api.h"

/* Call it after a cast, with the cast's arguments and the loop of the opposite cast. It raises
 * ValueError unless that brings every value back. */
int check_same_values(PyArrayMethod_StridedLoop *cast_back, PyArrayMethod_Context *context,
                      char *const *data, npy_intp count, const npy_intp *strides);

#endif
