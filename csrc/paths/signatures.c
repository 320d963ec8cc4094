#include "signatures.h"

#define SIGNATURE(name, in, out, function, properties, doc) \
    {#name, #in #out, COUNT_LETTERS(in), COUNT_LETTERS(in##out), properties},

const struct signature signatures[OPERATION_COUNT] = {OPERATIONS(SIGNATURE)};
