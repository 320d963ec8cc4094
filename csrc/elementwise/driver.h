/* Runs the operations of the table over strided memory, on the path in use. */
#ifndef ELEMENTWISE_DRIVER_H
#define ELEMENTWISE_DRIVER_H

#include "../paths/path.h"

/* Gives what a loop over the elements in order would, for any strides and any overlap. Leaves
 * the floating-point flags as they were, plus the real exceptions. */
void run_operation(enum operation op, char *const *data, const ptrdiff_t *strides, ptrdiff_t count);

/* The same, for a caller that is between begin_quiet and end_quiet. */
void run_quietly(enum operation op, char *const *data, const ptrdiff_t *strides, ptrdiff_t count);

/* Whether an input may hold what an earlier element wrote, as in reduce and accumulate. */
bool reads_own_output(const struct signature *signature, char *const *data,
                      const ptrdiff_t *strides, ptrdiff_t count);

/* One element. Returns the real exceptions, as FE_ bits, and raises none. */
int run_once(enum operation op, char *const *data);

#endif
