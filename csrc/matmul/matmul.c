/* The matrix product, in patches of the result that threads take in turn.
 *
 * Every element is summed in the same order whatever its patch, tile or thread: RUN_STEPS terms
 * at a time, those runs into a panel's total, and the panels into the result. */
#include "matmul.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "dot.h"
#include "../base/strided.h"
#include "../base/threads.h"

/* A panel of b, PANEL_STEPS by PATCH, takes 512 KiB and stays in the second-level cache. */
#define PATCH 256
#define PRODUCTS_PER_THREAD 4e6

struct job {
    struct product product;
    ptrdiff_t patches_across, patches, panel_bytes;
    char *panels; /* one for each thread */
    atomic_ptrdiff_t next_patch;
    atomic_bool has_nonfinite;
};

static ptrdiff_t parts(ptrdiff_t count, ptrdiff_t size) { return (count + size - 1) / size; }
static char *element(struct matrix m, ptrdiff_t i, ptrdiff_t j)
{
    return m.first + i * m.down + j * m.across;
}
static struct matrix transposed(struct matrix m)
{
    return (struct matrix){m.first, m.across, m.down};
}

static struct matrix corner(struct matrix m, ptrdiff_t i, ptrdiff_t j)
{
    return (struct matrix){element(m, i, j), m.down, m.across};
}

/* Copies rows by columns of m to rows of `width` adjacent pairs, padded with zeros. It reads m in
 * the order of memory. */
static void pack(char *to, struct matrix m, ptrdiff_t rows, ptrdiff_t columns, ptrdiff_t width)
{
    if (columns < width)
        memset(to, 0, (size_t)(rows * width * PAIR));
    if (labs(m.across) <= labs(m.down))
        for (ptrdiff_t i = 0; i < rows; i++)
            gather(to + i * width * PAIR, element(m, i, 0), m.across, columns, PAIR);
    else
        for (ptrdiff_t j = 0; j < columns; j++)
            for (ptrdiff_t i = 0; i < rows; i++)
                memcpy(to + (i * width + j) * PAIR, element(m, i, j), PAIR);
}

static bool has_nonfinite(const d32 *pairs, ptrdiff_t count)
{
    int found = 0;
    for (ptrdiff_t i = 0; i < count; i++)
        found |= d32_isnonfinite(pairs[i]);
    return found;
}

/* c = a b, or c += a b, for one panel of one patch. Returns whether c may not be finite. */
static bool multiply_panel(struct product p, char *panel, bool is_first)
{
    const ptrdiff_t lanes = active_path->lanes, strip_bytes = p.inner * lanes * PAIR;
    const ptrdiff_t height = p.rows == 1 ? 1 : active_path->tile_rows;
    tile_loop *multiply_tile = p.rows == 1 ? active_path->flat_tile : active_path->tall_tile;

    /* A single row reads each element of b once, so a copy would only cost. */
    const ptrdiff_t in_place = p.rows == 1 && p.b.across == PAIR ? p.columns / lanes * lanes : 0;
    for (ptrdiff_t j = in_place; j < p.columns; j += lanes)
        pack(panel + j / lanes * strip_bytes, corner(p.b, 0, j), p.inner,
             least(lanes, p.columns - j), lanes);

    bool suspect = false;
    alignas(64) d32 a[PANEL_STEPS * MOST_TILE_ROWS], tile[MOST_TILE_ROWS * ROW];
    for (ptrdiff_t i = 0; i < p.rows; i += height) {
        const ptrdiff_t rows = least(height, p.rows - i);
        pack((char *)a, transposed(corner(p.a, i, 0)), p.inner, rows, height);
        for (ptrdiff_t j = 0; j < p.columns; j += lanes) {
            const ptrdiff_t columns = least(lanes, p.columns - j);
            memset(tile, 0, (size_t)(height * lanes * PAIR));
            for (ptrdiff_t r = 0; r < rows && !is_first; r++)
                gather(tile + r * lanes, element(p.c, i + r, j), p.c.across, columns, PAIR);
            if (j < in_place)
                multiply_tile((char *)a, element(p.b, 0, j), p.b.down, p.inner, (char *)tile);
            else
                multiply_tile((char *)a, panel + j / lanes * strip_bytes, lanes * PAIR, p.inner,
                              (char *)tile);
            suspect |= has_nonfinite(tile, rows * lanes);
            for (ptrdiff_t r = 0; r < rows; r++)
                scatter(element(p.c, i + r, j), p.c.across, tile + r * lanes, columns, PAIR);
        }
    }
    return suspect;
}

static void take_patches(void *argument, int thread)
{
    struct job *job = argument;
    const struct product *whole = &job->product;
    for (ptrdiff_t patch; (patch = atomic_fetch_add(&job->next_patch, 1)) < job->patches;) {
        ptrdiff_t i = patch / job->patches_across * PATCH, j = patch % job->patches_across * PATCH;
        for (ptrdiff_t k = 0; k < whole->inner; k += PANEL_STEPS) {
            struct product part = {
                corner(whole->a, i, k),
                corner(whole->b, k, j),
                corner(whole->c, i, j),
                least(PATCH, whole->rows - i),
                least(PANEL_STEPS, whole->inner - k),
                least(PATCH, whole->columns - j),
            };
            if (multiply_panel(part, job->panels + thread * job->panel_bytes, k == 0))
                job->has_nonfinite = true;
        }
    }
}

/* On the calling thread, so that it is the one that sees the exceptions. */
static void redo_nonfinite(struct product p)
{
    for (ptrdiff_t i = 0; i < p.rows; i++)
        for (ptrdiff_t j = 0; j < p.columns; j++)
            if (d32_isnonfinite(load_pairs(element(p.c, i, j))))
                store_pairs(element(p.c, i, j),
                            guarded_dot((struct series){element(p.a, i, 0), p.a.across},
                                        (struct series){element(p.b, 0, j), p.b.down}, p.inner));
}

static bool multiply_by_tiles(struct product p)
{
    struct job job = {.product = p, .patches_across = parts(p.columns, PATCH)};
    job.patches = parts(p.rows, PATCH) * job.patches_across;
    job.panel_bytes =
        least(PANEL_STEPS, p.inner) * least(PATCH, parts(p.columns, ROW) * ROW) * PAIR;
    double worth = (double)p.rows * (double)p.inner * (double)p.columns / PRODUCTS_PER_THREAD;
    int threads =
        worth < 2 ? 1 : (int)least(least(allowed_threads(), job.patches), (ptrdiff_t)worth);
    job.panels = aligned_alloc(64, (size_t)(threads * job.panel_bytes));
    if (!job.panels)
        return false;
    run_on_threads(take_patches, &job, threads);
    free(job.panels);
    if (job.has_nonfinite)
        redo_nonfinite(p);
    return true;
}

static void multiply_by_dots(struct product p)
{
    for (ptrdiff_t i = 0; i < p.rows; i++)
        dot_products((struct dots){
            .x = {element(p.a, i, 0), p.a.across},
            .y = {p.b.first, p.b.down},
            .y_step = p.b.across,
            .out = element(p.c, i, 0),
            .out_step = p.c.across,
            .length = p.inner,
            .count = p.columns,
        });
}

static bool multiply_one(struct product p)
{
    if (p.rows == 0 || p.columns == 0)
        return true;
    /* Vectors run across the columns, so a narrow product is better done as its transpose. */
    if (p.columns < ROW && p.columns < p.rows)
        p = (struct product){transposed(p.b), transposed(p.a), transposed(p.c),
                             p.columns,       p.inner,         p.rows};
    bool along_memory = p.rows == 1 && p.b.down == PAIR && p.inner >= 4 * ROW;
    if (p.inner > 0 && p.rows * p.columns >= 8 && !along_memory)
        return multiply_by_tiles(p);
    multiply_by_dots(p);
    return true;
}

/* Small matrices would leave most lanes idle, so the lanes go along the stack. */
static void multiply_along_stack(struct product p, const ptrdiff_t steps[3], ptrdiff_t count)
{
    for (ptrdiff_t i = 0; i < p.rows; i++)
        for (ptrdiff_t j = 0; j < p.columns; j++)
            dot_products((struct dots){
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

bool multiply_matrices(struct product p, const ptrdiff_t steps[3], ptrdiff_t count)
{
    bool is_small = p.inner <= RUN_STEPS && p.rows * p.columns <= 36 && count >= ROW;
    for (ptrdiff_t batch; count > 0; count -= batch) {
        batch = is_small ? least(PATCH, count) : 1;
        if (is_small)
            multiply_along_stack(p, steps, batch);
        else if (!multiply_one(p))
            return false;
        p.a.first += batch * steps[0], p.b.first += batch * steps[1], p.c.first += batch * steps[2];
    }
    return true;
}
