/* The rows of the table, as data. */
#ifndef PATHS_SIGNATURES_H
#define PATHS_SIGNATURES_H

#include <stddef.h>

#include "operations.h"

#define MAX_OPERANDS 5

#define OPERATION_ID(name, ...) OP_##name,
enum operation { OPERATIONS(OPERATION_ID) OPERATION_COUNT };

#define COUNT_LETTERS(letters) ((int)sizeof(#letters) - 1)

struct signature {
    const char *name, *types; /* a letter for each input, and then for each output */
    int inputs, operands, properties;
};

extern const struct signature signatures[OPERATION_COUNT];

static inline ptrdiff_t operand_size(const struct signature *signature, int operand)
{
    char type = signature->types[operand];
    return type == 'B' ? 1 : type == 'W' || type == 'I' ? 4 : 8;
}

#endif
