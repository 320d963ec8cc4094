/* Casts with bytes, str and StringDType. */
#ifndef NUMPY_LAYER_CASTS_TEXT_H
#define NUMPY_LAYER_CASTS_TEXT_H

#include "../api.h"

PyArrayMethod_StridedLoop cast_from_text, cast_to_text;
PyArrayMethod_ResolveDescriptors resolve_cast_to_text;

#endif
