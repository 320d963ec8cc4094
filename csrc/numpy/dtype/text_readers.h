/* The readers behind np.fromstring and np.fromfile. NumPy calls them without the GIL. */
#ifndef NUMPY_LAYER_DTYPE_TEXT_READERS_H
#define NUMPY_LAYER_DTYPE_TEXT_READERS_H

#include "../api.h"

int element_from_string(char *text, void *element, char **end, PyArray_Descr *descr);

/* Like fscanf: 1, or 0 if the next word is no number, or EOF. */
int element_from_file(FILE *file, void *element, char *ignored, PyArray_Descr *descr);

#endif
