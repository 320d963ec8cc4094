#include "dot.h"

#include <stdalign.h>

#include "../base/strided.h"

d32 guarded_dot(struct series x, struct series y, ptrdiff_t length)
{
    for (ptrdiff_t i = 0; i < length; i++)
        if (d32_either_nan(load_pairs(from(x, i).first), load_pairs(from(y, i).first)))
            return d32_word(d32w_nan());
    return total(&(struct plan){.combine = OP_add, .multiply = OP_multiply, .x = x, .y = y},
                 length);
}

static struct plan plan_of_dot(const struct dots *dots, ptrdiff_t i)
{
    return (struct plan){OP_add_dd,
                         OP_mul_dd,
                         {dots->x.first + i * dots->x_step, dots->x.stride},
                         {dots->y.first + i * dots->y_step, dots->y.stride}};
}

/* For so few terms, the steps of a matrix product are quicker than a tree. Each dot has a lane. */
static void short_dots(const struct dots *dots, ptrdiff_t start, ptrdiff_t batch, d32 *sums)
{
    static const d32 zero;
    const struct plan plan = plan_of_dot(dots, start);
    const ptrdiff_t strides[] = {sizeof *sums, dots->x_step, dots->y_step, sizeof *sums};
    memset(sums, 0, (size_t)batch * sizeof *sums);
    if (batch == 1) { /* as np.dot and np.convolve ask: one call takes all the steps */
        d32 xs[RUN_STEPS];
        gather(xs, plan.x.first, plan.x.stride, dots->length, sizeof(d32));
        active_path->one_lane->flat_tile((char *)xs, plan.y.first, plan.y.stride, dots->length,
                                         (char *)sums);
        return;
    }
    for (ptrdiff_t i = 0; i < dots->length; i++) {
        char *data[] = {(char *)sums, (char *)from(plan.x, i).first, (char *)from(plan.y, i).first,
                        (char *)sums};
        run_quietly(OP_accumulate, data, strides, batch);
    }
    run_pairs(OP_add_dd_fast, (struct series){(const char *)&zero, 0}, adjacent(sums), sums, batch);
}

/* The lanes of the dots lie side by side, so that adding them up takes whole vectors. */
static void long_dots(const struct dots *dots, ptrdiff_t start, ptrdiff_t batch,
                      d32 lanes[ROW * ROW])
{
    ptrdiff_t used = 0;
    for (ptrdiff_t i = 0; i < batch; i++) {
        d32 row[ROW];
        struct plan plan = plan_of_dot(dots, start + i);
        used = fold(&plan, 0, dots->length, row);
        scatter((char *)(lanes + i), batch * (ptrdiff_t)sizeof(d32), row, used, sizeof(d32));
    }
    halve(OP_add_dd, lanes, used, 1, batch);
}

void dot_products(struct dots dots)
{
    alignas(64) d32 results[ROW * ROW];
    const bool is_short = dots.length <= RUN_STEPS;
    for (ptrdiff_t start = 0, batch; start < dots.count; start += batch) {
        batch = least(is_short ? LEAF : ROW, dots.count - start);
        (is_short ? short_dots : long_dots)(&dots, start, batch, results);
        for (ptrdiff_t i = 0; i < batch; i++) {
            if (d32_isnonfinite(results[i])) {
                struct plan plan = plan_of_dot(&dots, start + i);
                results[i] = guarded_dot(plan.x, plan.y, dots.length);
            }
        }
        scatter(dots.out + start * dots.out_step, dots.out_step, results, batch, sizeof(d32));
    }
}
