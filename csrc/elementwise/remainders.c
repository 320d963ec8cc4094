#include "remainders.h"

#include "../bigint/remainder.h"
#include "driver.h"

#define BUFFER_ELEMENTS 128

/* Too much for a small thread's stack. */
static _Thread_local struct {
    d32 x[BUFFER_ELEMENTS], y[BUFFER_ELEMENTS];
    double quotients[BUFFER_ELEMENTS], remainders[BUFFER_ELEMENTS];
} buffers;

/* Rounds what float64 gave, and leaves the rest to long integers. */
static void write_results(const d32 *x, const d32 *y, bool floored, bool want_quotient,
                          const double *results, char *out, ptrdiff_t stride, ptrdiff_t count)
{
    run_quietly(OP_from_float64, (char *[]){(char *)results, out}, (ptrdiff_t[]){8, stride}, count);
    for (ptrdiff_t i = 0; i < count; i++)
        if (isnan(results[i]))
            store_pairs(out + i * stride, divide_exactly(x[i], y[i], floored, want_quotient));
}

void run_division(enum division kind, char *const *data, const ptrdiff_t *strides, ptrdiff_t count)
{
    const bool floored = kind != FMOD;
    const struct signature shape = {.types = "PPPP", .inputs = 2, .operands = 3 + (kind == DIVMOD)};
    const ptrdiff_t most = reads_own_output(&shape, data, strides, count) ? 1 : BUFFER_ELEMENTS;
    d32 *x = buffers.x, *y = buffers.y;
    double *quotients = buffers.quotients, *remainders = buffers.remainders;
    for (ptrdiff_t start = 0; start < count; start += most) {
        const ptrdiff_t size = least(most, count - start);
        gather(x, data[0] + start * strides[0], strides[0], size, PAIR);
        gather(y, data[1] + start * strides[1], strides[1], size, PAIR);
        active_path->divide_in_float64((char *)x, (char *)y, size, floored, quotients, remainders);
        for (int out = 2; out < shape.operands; out++) {
            const bool is_quotient = out == 2 && (kind == FLOOR_DIVIDE || kind == DIVMOD);
            write_results(x, y, floored, is_quotient, is_quotient ? quotients : remainders,
                          data[out] + start * strides[out], strides[out], size);
        }
    }
}
