/* run_reductions SIDE: reads a square matrix of pairs from standard input, and writes its sum, its
 * product, its maximum, its dot product with itself and its square, with no Python. */
#include <stdio.h>
#include <stdlib.h>

#include "../../csrc/matmul/dot.h"
#include "../../csrc/matmul/matmul.h"
#include "../../csrc/reduce/reduce.h"

int main(int argc, char **argv)
{
    if (argc != 2 || !choose_path(NULL))
        return 2;
    const ptrdiff_t side = atol(argv[1]), count = side * side, no_steps[3] = {0};
    d32 *x = calloc(count, sizeof *x), *out = calloc(4 + count, sizeof *out);
    if (fread(x, sizeof *x, count, stdin) != (size_t)count)
        return 3;

    out[1] = d32_of(1), out[2] = x[0];
    const enum operation reductions[] = {OP_add, OP_multiply, OP_maximum};
    for (int i = 0; i < 3; i++)
        reduce(reductions[i], (char *)(out + i), adjacent(x), count, &(struct carry){0});
    dot_products(&(struct dots){
        .x = adjacent(x), .y = adjacent(x), .out = (char *)(out + 3), .length = count, .count = 1});
    const struct matrix matrix = {(char *)x, 8 * side, 8},
                        square = {(char *)(out + 4), 8 * side, 8};
    multiply_matrices((struct product){matrix, matrix, square, side, side, side}, no_steps, 1,
                      NULL);

    fwrite(out, sizeof *out, 4 + count, stdout);
    fputs(active_path->name, stdout);
    return 0;
}
