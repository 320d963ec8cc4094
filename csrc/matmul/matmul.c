/* Chooses the quickest way to a product. All of them give the same bits. */
#include "matmul.h"

#include "dot.h"
#include "tiles.h"

#define STACK_BATCH 256 /* small products that stay in the cache from one element to the next */

static void multiply_by_dots(struct product p)
{
    for (ptrdiff_t i = 0; i < p.rows; i++)
        dot_products(&(struct dots){
            .x = {element(p.a, i, 0), p.a.across},
            .y = {p.b.first, p.b.down},
            .y_step = p.b.across,
            .out = element(p.c, i, 0),
            .out_step = p.c.across,
            .length = p.inner,
            .count = p.columns,
        });
}

static bool multiply_one(struct product p, int (*allowed_threads)(void))
{
    if (p.rows == 0 || p.columns == 0)
        return true;
    /* Vectors run across the columns, so a narrow product is better done as its transpose. */
    if (p.columns < ROW && p.columns < p.rows)
        p = transposed_product(p);
    bool along_memory = p.rows == 1 && p.b.down == PAIR && p.inner >= 4 * ROW;
    if (p.inner > 0 && p.rows * p.columns >= 8 && !along_memory)
        return multiply_by_tiles(p, allowed_threads);
    multiply_by_dots(p);
    return true;
}

/* Small matrices would leave most lanes idle, so the lanes go along the stack. */
static void multiply_along_stack(struct product p, const ptrdiff_t steps[3], ptrdiff_t count)
{
    for (ptrdiff_t i = 0; i < p.rows; i++)
        for (ptrdiff_t j = 0; j < p.columns; j++)
            dot_products(&(struct dots){
                .x = {element(p.a, i, 0), p.a.across},
                .y = {element(p.b, 0, j), p.b.down},
                .out = element(p.c, i, j),
                .x_step = steps[0],
                .y_step = steps[1],
                .out_step = steps[2],
                .length = p.inner,
                .count = count,
            });
}

bool multiply_matrices(struct product p, const ptrdiff_t steps[3], ptrdiff_t count,
                       int (*allowed_threads)(void))
{
    bool is_small = p.inner <= 16 && p.rows * p.columns <= 36 && count >= ROW;
    for (ptrdiff_t batch; count > 0; count -= batch) {
        batch = is_small ? least(STACK_BATCH, count) : 1;
        if (is_small)
            multiply_along_stack(p, steps, batch);
        else if (!multiply_one(p, allowed_threads))
            return false;
        p.a.first += batch * steps[0], p.b.first += batch * steps[1], p.c.first += batch * steps[2];
    }
    return true;
}
