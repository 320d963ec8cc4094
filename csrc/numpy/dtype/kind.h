/* dtype.kind, as Python sees it. */
#ifndef NUMPY_LAYER_DTYPE_KIND_H
#define NUMPY_LAYER_DTYPE_KIND_H

#include "../api.h"

int ready_kind_type(void);
PyObject *get_kind(PyObject *descr, void *closure);

#endif
