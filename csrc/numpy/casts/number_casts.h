/* The loops between double32 and NumPy's number types. */
#ifndef NUMPY_LAYER_CASTS_NUMBER_CASTS_H
#define NUMPY_LAYER_CASTS_NUMBER_CASTS_H

#include "../api.h"

struct number_cast {
    PyArrayMethod_StridedLoop *from, *to;
    NPY_CASTING inward, outward;
};

/* By type number. A type that is no number has no loops. */
extern const struct number_cast number_casts[NPY_NTYPES_LEGACY];

#endif
