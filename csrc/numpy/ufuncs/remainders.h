#ifndef NUMPY_LAYER_UFUNCS_REMAINDERS_H
#define NUMPY_LAYER_UFUNCS_REMAINDERS_H

/* fmod, remainder, floor_divide and divmod. They need long integers, so they have no kernels. */
int register_remainders(void);

#endif
