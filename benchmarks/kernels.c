/* Time per element of each operation on each instruction set, beside plain double.
 *
 * Usage: make -C benchmarks [ONLY="add sqrt"] */
#define _GNU_SOURCE
#include <math.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "../csrc/elementwise/driver.h"
#include "../csrc/base/number.h"
#include "plain_double.h"

#define COUNT 16384

static alignas(64) char buffers[MAX_OPERANDS][COUNT * 8 + 1024];
static char *const data[] = {buffers[0], buffers[1], buffers[2], buffers[3], buffers[4]};

static void fill(char *buffer, char type, double least)
{
    for (int i = 0; i < COUNT; i++) {
        double v = least + 0.5 * drand48();
        if (type == 'P')
            store_pairs(buffer + 8 * i, d32_from_double(v));
        else if (type == 'D')
            memcpy(buffer + 8 * i, &v, 8);
        else if (type == 'L')
            memcpy(buffer + 8 * i, &(int64_t){3}, 8);
        else
            store_words(buffer + 4 * i, type == 'I' ? d32w_from_bits(3) : (float)v);
    }
}

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* The best of 20 ms of runs, in nanoseconds per element. Times `plain` if there is one. */
static double measure(enum operation op, plain_loop *plain)
{
    const struct signature *signature = &signatures[op];
    ptrdiff_t strides[MAX_OPERANDS];
    for (int i = 0; i < signature->operands; i++) {
        strides[i] = plain ? 8 : operand_size(signature, i);
        if (i < signature->inputs)
            fill(data[i], plain ? 'D' : signature->types[i],
                 strcmp(signature->name, "arccosh") ? 0.4 : 1.4);
    }
    double best = INFINITY;
    for (double end = seconds() + 0.02, start; (start = seconds()) < end;) {
        if (plain)
            plain((double *)data[0], (double *)data[1], (double *)data[2], COUNT);
        else
            run_operation(op, data, strides, COUNT);
        best = fmin(best, seconds() - start);
    }
    return best * 1e9 / COUNT;
}

static bool is_wanted(const char *name, char **wanted)
{
    bool found = !*wanted;
    for (; *wanted; wanted++)
        found |= strcmp(name, *wanted) == 0;
    return found;
}

int main(int argc, char **argv)
{
    printf("%-16s %8s", "ns per element", "double");
    for (const struct path *const *path = available_paths(); *path; path++)
        printf(" %8s", (*path)->name);
    for (int op = 0; op < OPERATION_COUNT; op++) {
        if (op == OP_self_check || !is_wanted(signatures[op].name, argv + (argc > 0)))
            continue;
        printf("\n%-16s ", signatures[op].name);
        if (plain_loops[op])
            printf("%8.3f", measure(op, plain_loops[op]));
        else
            printf("%8s", "");
        for (const struct path *const *path = available_paths(); *path; path++) {
            choose_path((*path)->name);
            printf(" %8.3f", measure(op, NULL));
        }
    }
    printf("\n");
    return 0;
}
