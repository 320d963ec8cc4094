/* Division with a remainder over strided memory. Call it between begin_quiet and end_quiet. */
#ifndef ELEMENTWISE_REMAINDERS_H
#define ELEMENTWISE_REMAINDERS_H

#include <stddef.h>

enum division { FMOD, REMAINDER, FLOOR_DIVIDE, DIVMOD };

/* `data` has the two inputs, and then the output or outputs of that ufunc. */
void run_division(enum division kind, char *const *data, const ptrdiff_t *strides, ptrdiff_t count);

#endif
