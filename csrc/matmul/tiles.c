/* The blocked matrix product. Threads take patches of the result in turn. For each leaf of the
 * inner index, a patch packs its panel of b, and then sums tile after tile. */
#include "tiles.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "../base/number.h"
#include "../base/threads.h"
#include "nonfinite.h"

/* A panel, LEAF by PATCH_COLUMNS, takes 512 KiB and stays in the second-level cache. */
#define PATCH_ROWS 256
#define PATCH_COLUMNS 128
#define PRODUCTS_PER_THREAD 4e6

/* The parts of each thread's scratch. */
enum part {
    TILE,
    FOR_TILE_LOOP,
    PANEL,
    ROWS_OF_A,
    WAITING, /* a patch for each level of the tree of leaves */
    PART_COUNT
};

struct scratch {
    char *part[PART_COUNT];
};

struct job {
    struct product whole;
    bool is_symmetric;
    ptrdiff_t patches_across, patches;

    char *memory;
    ptrdiff_t part_bytes[PART_COUNT], level_bytes, thread_bytes;

    atomic_ptrdiff_t next_patch;
    atomic_bool has_nonfinite;
};

/* A part of the result. */
struct area {
    ptrdiff_t top, left, rows, columns;
};

static struct scratch scratch_of(const struct job *job, int thread)
{
    struct scratch scratch;
    char *next = job->memory + thread * job->thread_bytes;
    for (int i = 0; i < PART_COUNT; next += job->part_bytes[i++])
        scratch.part[i] = next;
    return scratch;
}

static void write_tile(struct job *job, struct area area, const d32 *tile)
{
    const struct matrix c = job->whole.c;
    const ptrdiff_t lanes = active_path->lanes;
    if (active_path->has_nonfinite((const char *)tile, area.rows * parts(area.columns, lanes)))
        job->has_nonfinite = true;
    for (ptrdiff_t i = 0; i < area.rows; i++)
        scatter(element(c, area.top + i, area.left), c.across, tile + i * lanes, area.columns,
                PAIR);
    if (job->is_symmetric && area.left + area.columns <= area.top + 1)
        for (ptrdiff_t j = 0; j < area.columns; j++)
            for (ptrdiff_t i = 0; i < area.rows; i++)
                store_pairs(element(c, area.left + j, area.top + i), tile[i * lanes + j]);
}

/* The sums of the leaves wait in a stack that counts in binary, as those of a dot do. */
static void add_leaf(struct job *job, struct area area, ptrdiff_t leaf, d32 *tile,
                     ptrdiff_t vectors, char *waiting)
{
    const bool is_last = (leaf + 1) * LEAF >= job->whole.inner;
    const ptrdiff_t step = active_path->lanes * PAIR, steps[] = {step, step, step};
    for (; leaf & 1 || (is_last && leaf); leaf >>= 1, waiting += job->level_bytes)
        if (leaf & 1)
            active_path->blocks[OP_add_dd]((char *[]){waiting, (char *)tile, (char *)tile}, steps,
                                           vectors);
    if (is_last)
        write_tile(job, area, tile);
    else
        memcpy(waiting, tile, (size_t)(vectors * step));
}

/* A single row reads each element of b once, so a copy would only cost. Returns the columns that
 * fill whole vectors, and are done. */
static ptrdiff_t multiply_in_place(struct job *job, struct area patch, ptrdiff_t leaf,
                                   const struct scratch *scratch, char *waiting)
{
    d32 *tile = (d32 *)scratch->part[TILE];
    const struct matrix a = corner(job->whole.a, 0, leaf * LEAF),
                        b = corner(job->whole.b, leaf * LEAF, patch.left);
    const ptrdiff_t lanes = active_path->lanes, count = least(LEAF, job->whole.inner - leaf * LEAF);
    const struct factors x = {a.first, ROW * a.across, a.across, 0};
    ptrdiff_t j = 0;
    for (ptrdiff_t vectors; (vectors = least(TILE_VECTORS, (patch.columns - j) / lanes));
         j += vectors * lanes) {
        const struct factors y = {element(b, 0, j), ROW * b.down, b.down, lanes * PAIR};
        active_path->flat_tile(&x, &y, count, vectors, (char *)tile, scratch->part[FOR_TILE_LOOP]);
        add_leaf(job, (struct area){0, patch.left + j, 1, vectors * lanes}, leaf, tile, vectors,
                 waiting + j * PAIR);
    }
    return j;
}

static void multiply_packed(struct job *job, struct area patch, ptrdiff_t leaf,
                            const struct scratch *scratch, char *waiting)
{
    d32 *tile = (d32 *)scratch->part[TILE];
    char *panel = scratch->part[PANEL];
    const struct matrix a = corner(job->whole.a, 0, leaf * LEAF),
                        b = corner(job->whole.b, leaf * LEAF, patch.left);
    const ptrdiff_t lanes = active_path->lanes, count = least(LEAF, job->whole.inner - leaf * LEAF);
    const ptrdiff_t column_bytes = packed_rows(count) * PAIR;
    for (ptrdiff_t j = 0; j < patch.columns; j += lanes) {
        pack(panel + j * column_bytes, corner(b, 0, j), count, least(lanes, patch.columns - j),
             lanes);
        active_path->separate_words(panel + j * column_bytes, packed_rows(count));
    }

    char *rows_of_a = scratch->part[ROWS_OF_A];
    for (ptrdiff_t i = patch.top, bottom = i + patch.rows; i < bottom; i += TILE_VECTORS) {
        const ptrdiff_t rows = least(TILE_VECTORS, bottom - i);
        const ptrdiff_t columns =
            job->is_symmetric ? least(patch.columns, i + rows - patch.left) : patch.columns;
        if (columns > 0)
            pack(rows_of_a, transposed(corner(a, i, 0)), count, rows, rows);
        struct factors x = packed_factors(rows_of_a, count, rows);
        x.next_vector = PAIR;
        for (ptrdiff_t j = 0; j < columns; j += lanes, waiting += rows * lanes * PAIR) {
            const struct factors y = packed_factors(panel + j * column_bytes, count, lanes);
            const struct area area = {i, patch.left + j, rows, least(lanes, patch.columns - j)};
            active_path->tall_tile(&x, &y, count, rows, (char *)tile, scratch->part[FOR_TILE_LOOP]);
            add_leaf(job, area, leaf, tile, rows, waiting);
        }
    }
}

/* So few columns would leave most lanes of a tile idle, so each element is a dot. */
static void multiply_thin(struct job *job, struct area patch, ptrdiff_t leaf,
                          const struct scratch *scratch, char *waiting)
{
    d32 *tile = (d32 *)scratch->part[TILE];
    char *panel = scratch->part[PANEL];
    const struct matrix a = corner(job->whole.a, patch.top, leaf * LEAF),
                        b = corner(job->whole.b, leaf * LEAF, 0);
    const ptrdiff_t lanes = active_path->lanes, count = least(LEAF, job->whole.inner - leaf * LEAF);
    char *row_of_a = scratch->part[ROWS_OF_A];
    for (ptrdiff_t j = 0; j < patch.columns; j++)
        gather(panel + j * count * PAIR, element(b, 0, j), b.down, count, PAIR);
    memset(tile, 0, (size_t)(lanes * PAIR));
    for (ptrdiff_t i = 0; i < patch.rows; i++, waiting += lanes * PAIR) {
        const ptrdiff_t columns = job->is_symmetric ? i + 1 : patch.columns;
        const char *x = job->is_symmetric ? panel + i * count * PAIR : row_of_a;
        if (!job->is_symmetric)
            gather(row_of_a, element(a, i, 0), a.across, count, PAIR);
        for (ptrdiff_t j = 0; j < columns; j++)
            active_path->dot_leaf(x, panel + j * count * PAIR, count, (char *)(tile + j));
        add_leaf(job, (struct area){patch.top + i, 0, 1, columns}, leaf, tile, 1, waiting);
    }
}

static void multiply_patch(struct job *job, struct area patch, const struct scratch *scratch)
{
    char *waiting = scratch->part[WAITING];
    const bool in_place = job->whole.rows == 1 && job->whole.b.across == PAIR;
    const bool is_thin =
        2 * job->whole.columns <= active_path->lanes && job->whole.inner >= 4 * ROW;
    for (ptrdiff_t leaf = 0; leaf * LEAF < job->whole.inner; leaf++) {
        const ptrdiff_t done = in_place ? multiply_in_place(job, patch, leaf, scratch, waiting) : 0;
        const struct area rest = {patch.top, patch.left + done, patch.rows, patch.columns - done};
        if (rest.columns > 0)
            (is_thin ? multiply_thin : multiply_packed)(job, rest, leaf, scratch,
                                                        waiting + done * PAIR);
    }
}

static void take_patches(void *argument, int thread)
{
    struct job *job = argument;
    const struct scratch scratch = scratch_of(job, thread);
    for (ptrdiff_t n; (n = atomic_fetch_add(&job->next_patch, 1)) < job->patches;) {
        struct area patch = {.top = n / job->patches_across * PATCH_ROWS,
                             .left = n % job->patches_across * PATCH_COLUMNS};
        patch.rows = least(PATCH_ROWS, job->whole.rows - patch.top);
        patch.columns = least(PATCH_COLUMNS, job->whole.columns - patch.left);
        if (!job->is_symmetric || patch.left < patch.top + patch.rows)
            multiply_patch(job, patch, &scratch);
    }
}

/* a times its own transpose: only the tiles that reach the lower half are summed. */
static bool is_symmetric(struct product p)
{
    return p.a.first == p.b.first && p.a.down == p.b.across && p.a.across == p.b.down &&
           p.rows == p.columns;
}

static ptrdiff_t count_threads(const struct job *job, int (*allowed_threads)(void))
{
    const struct product p = job->whole;
    double worth = (double)p.rows * (double)p.inner * (double)p.columns / PRODUCTS_PER_THREAD;
    ptrdiff_t useful = worth < (double)job->patches ? (ptrdiff_t)worth : job->patches;
    return useful < 2 ? 1 : least(useful, allowed_threads());
}

static void size_scratch(struct job *job)
{
    const struct product p = job->whole;
    const ptrdiff_t width = least(PATCH_COLUMNS, parts(p.columns, ROW) * ROW),
                    terms = packed_rows(least(LEAF, p.inner));
    job->level_bytes = least(PATCH_ROWS, p.rows) * width * PAIR;
    job->part_bytes[TILE] = TILE_BYTES;
    job->part_bytes[FOR_TILE_LOOP] = TILE_SCRATCH_BYTES;
    job->part_bytes[PANEL] = terms * width * PAIR;
    job->part_bytes[ROWS_OF_A] = parts(terms * TILE_VECTORS * PAIR, CACHE_LINE) * CACHE_LINE;
    job->part_bytes[WAITING] = bit_length((uint64_t)(p.inner - 1) / LEAF) * job->level_bytes;
    for (int i = 0; i < PART_COUNT; i++)
        job->thread_bytes += job->part_bytes[i];
}

bool multiply_by_tiles(struct product p, int (*allowed_threads)(void))
{
    struct job job = {
        .whole = p,
        .is_symmetric = is_symmetric(p),
        .patches_across = parts(p.columns, PATCH_COLUMNS),
    };
    job.patches = parts(p.rows, PATCH_ROWS) * job.patches_across;
    size_scratch(&job);

    const ptrdiff_t threads = count_threads(&job, allowed_threads);
    char *memory = malloc((size_t)(threads * job.thread_bytes + CACHE_LINE));
    if (!memory)
        return false;
    job.memory = at_cache_line(memory);
    run_on_threads(take_patches, &job, (int)threads);
    free(memory);
    if (job.has_nonfinite) /* on the calling thread, so that it sees the exceptions */
        recompute_nonfinite(p);
    return true;
}
