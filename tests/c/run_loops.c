/* run_loops OPERATION COUNT STRIDE: runs one row of the table on the fastest path, with no Python.
 * The inputs come from standard input and the outputs go to standard output, one after another,
 * and then the name of the path. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../../csrc/elementwise/driver.h"

int main(int argc, char **argv)
{
    int op = 0;
    while (argc == 4 && op < OPERATION_COUNT && strcmp(signatures[op].name, argv[1]) != 0)
        op++;
    if (argc != 4 || op == OPERATION_COUNT || !choose_path(NULL))
        return 2;
    const struct signature *signature = &signatures[op];
    ptrdiff_t count = atol(argv[2]), strides[MAX_OPERANDS];
    char *data[MAX_OPERANDS];
    for (int i = 0; i < signature->operands; i++) {
        strides[i] = operand_size(signature, i) * atol(argv[3]);
        data[i] = calloc(count, strides[i]);
        for (ptrdiff_t k = 0; k < count && i < signature->inputs; k++)
            if (fread(data[i] + k * strides[i], operand_size(signature, i), 1, stdin) != 1)
                return 3;
    }
    run_operation(op, data, strides, count);
    for (int i = signature->inputs; i < signature->operands; i++)
        for (ptrdiff_t k = 0; k < count; k++)
            fwrite(data[i] + k * strides[i], operand_size(signature, i), 1, stdout);
    fputs(active_path->name, stdout);
    return 0;
}
