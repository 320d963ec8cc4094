#ifndef NUMPY_LAYER_UFUNCS_MINMAX_H
#define NUMPY_LAYER_UFUNCS_MINMAX_H

/* The ufunc behind np.minmax, from NumPy 2.6. Its two results are those of minimum and maximum. */
int register_minmax(void);

#endif
