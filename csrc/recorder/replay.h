/* Making a call by its Recipe, which lower/recipes.py describes. */
#ifndef RECORDER_REPLAY_H
#define RECORDER_REPLAY_H

#include "key.h"

/* Whether the recipe is right for these operands. It is not if it writes to one that shares its
 * cell with another, or if something must be told of that write. */
bool applies(PyObject *recipe, const struct operands *operands);

PyObject *replay(PyObject *recipe, PyObject *queue, const struct operands *operands);

#endif
