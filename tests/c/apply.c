/* Reads COUNT each of x, y and z, and writes the results of every call in the generated apply.h.
 * It is valid C and C++. */
#include <stdio.h>

#include <double32.h>

#include "apply.h"

static d32 operands[3][COUNT], results[COUNT];

int main(void)
{
    if (fread(operands, sizeof operands, 1, stdin) != 1)
        return 1;
    for (int which = 0; which < CALLS; which++) {
        for (int i = 0; i < COUNT; i++)
            results[i] = apply(which, operands[0][i], operands[1][i], operands[2][i]);
        fwrite(results, sizeof results, 1, stdout);
    }
    volatile float one = 1;
    return d32_self_check(one);
}
