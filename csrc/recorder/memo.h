/* Counting calls by their keys, and finding the recipes of those that recur. */
#ifndef RECORDER_MEMO_H
#define RECORDER_MEMO_H

#include "key.h"

/* Makes the call, by its recipe if it has one. */
PyObject *recall(const struct call *call);

/* The same, for a call whose last two arguments may be an array and a number. The number counts as
 * an array too, so that one recipe serves all its values. */
PyObject *recall_with_number(const struct call *call);

#endif
