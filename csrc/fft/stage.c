/* Butterflies are taken a block at a time. Where a block's pairs are adjacent, the vector loop
 * works on them in place, and elsewhere on copies. */
#include "stage.h"

#include <stdlib.h>
#include <string.h>

#include "../base/exceptions.h"
#include "../paths/path.h"

enum { BLOCK = 64 }; /* a whole number of vectors on every path */

/* For each butterfly of a block, the offsets of its first point, of its first twiddle and of its
 * first result. MIRROR is for what runs backwards: the second point in a real stage, or the
 * conjugated results in a halved one. */
enum { POINT, MIRROR, TWIDDLE, RESULT, SIDES };

struct block {
    ptrdiff_t count, offsets[SIDES][BLOCK];
    char copies[3 * MOST_POINTS * 2][BLOCK * PAIR];
    int copies_used;
};

/* The next butterfly. Its place along the middle axis is `phase` more than a multiple of the
 * period, and the results of that period start at `corner`. */
struct cursor {
    ptrdiff_t outer, place, phase, corner, inner;
};

static bool is_real(const struct stage *stage) { return stage->kind < 0; }

static ptrdiff_t butterflies_in_a_signal(const struct stage *stage)
{
    return is_real(stage) ? stage->target.shape[1] : stage->source.shape[1] / stage->kind;
}

static void find_offsets(const struct stage *stage, struct cursor *next, struct block *block)
{
    const struct signals source = stage->source, target = stage->target;
    const ptrdiff_t places = butterflies_in_a_signal(stage), period = stage->period;
    const ptrdiff_t results = results_in_a_period(stage), half = period - 1;
    const bool wraps = stage->kind == UNTANGLE; /* term `half` of its source is term 0 */
    struct cursor at = *next;
    for (ptrdiff_t i = 0, count = block->count; i < count; i++) {
        ptrdiff_t from = at.outer * source.strides[0] + at.inner * source.strides[2];
        ptrdiff_t to = at.outer * target.strides[0] + at.inner * target.strides[2];
        ptrdiff_t place = wraps && at.place == half ? 0 : at.place;
        ptrdiff_t mirror = wraps && at.place == 0 ? 0 : half - at.place;
        block->offsets[POINT][i] = from + place * source.strides[1];
        block->offsets[MIRROR][i] = stage->is_halved
                                        ? to + (at.corner - at.phase) * target.strides[1]
                                        : from + mirror * source.strides[1];
        block->offsets[TWIDDLE][i] = at.phase * PAIR;
        block->offsets[RESULT][i] = to + (at.corner + at.phase) * target.strides[1];
        if (++at.inner < target.shape[2])
            continue;
        at.inner = 0;
        if (++at.phase == period) {
            at.phase = 0;
            at.corner += results;
        }
        if (++at.place == places)
            at = (struct cursor){.outer = at.outer + 1};
    }
    *next = at;
}

static bool lies_adjacent(const struct block *block, int side)
{
    const ptrdiff_t *offsets = block->offsets[side];
    ptrdiff_t gaps = block->count - BLOCK;
    for (ptrdiff_t i = 1; i < block->count; i++)
        gaps |= offsets[i] - offsets[i - 1] - PAIR;
    return gaps == 0;
}

/* A copy is filled up to a whole vector with zeros. */
static char *row_to_read(struct block *block, int side, bool is_adjacent, char *first)
{
    const ptrdiff_t *offsets = block->offsets[side], count = block->count;
    if (is_adjacent)
        return first + offsets[0];
    char *copy = block->copies[block->copies_used++];
    for (ptrdiff_t i = 0; i < count; i++)
        memcpy(copy + i * PAIR, first + offsets[i], PAIR);
    if (count < BLOCK)
        memset(copy + count * PAIR, 0, (size_t)((BLOCK - count) * PAIR));
    return copy;
}

static char *row_of_zeros(struct block *block)
{
    return memset(block->copies[block->copies_used++], 0, BLOCK * PAIR);
}

static void negate(char *row)
{
    float words[2 * BLOCK];
    memcpy(words, row, sizeof words);
    for (int i = 0; i < 2 * BLOCK; i++)
        words[i] = -words[i];
    memcpy(row, words, sizeof words);
}

static bool has_finite_pairs(char *const rows[][2], int count, ptrdiff_t butterfly)
{
    for (int i = 0; i < 2 * count; i++) {
        float high;
        memcpy(&high, rows[i / 2][i % 2] + butterfly * PAIR, sizeof high);
        if (!isfinite(high))
            return false;
    }
    return true;
}

static void signal_overflows(const struct butterflies *rows, int points, int results,
                             ptrdiff_t count)
{
    for (ptrdiff_t i = 0; i < count; i++)
        if (has_finite_pairs(rows->points, points, i) &&
            !has_finite_pairs(rows->results, results, i))
            signalled_exceptions |= FE_OVERFLOW;
}

static void run_block(const struct stage *stage, struct block *block)
{
    const struct signals *source = &stage->source, *target = &stage->target;
    const int points = is_real(stage) ? 2 : stage->kind, results = is_real(stage) ? 1 : points;
    const ptrdiff_t count = block->count, vectors = parts(count, active_path->lanes);
    const ptrdiff_t point_step = butterflies_in_a_signal(stage) * source->strides[1];
    const ptrdiff_t phases = stage->is_halved ? 2 * stage->period - 1 : stage->period;
    const ptrdiff_t result_step = phases * target->strides[1];
    const int unmirrored = stage->is_halved ? results / 2 + 1 : results;
    const bool has_real_source = stage->is_halved && stage->period == 1;
    bool is_adjacent[SIDES];
    for (int side = 0; side < SIDES; side++)
        is_adjacent[side] = lies_adjacent(block, side);

    struct butterflies rows;
    block->copies_used = 0;
    for (int part = 0; part < 2; part++) {
        for (int m = 0; m < points; m++) {
            int side = is_real(stage) && m ? MIRROR : POINT;
            char *first = source->parts[part] + (is_real(stage) ? 0 : m * point_step);
            rows.points[m][part] = part && has_real_source
                                       ? row_of_zeros(block)
                                       : row_to_read(block, side, is_adjacent[side], first);
        }
        for (int m = 0; m < points - 1; m++) {
            char *first = stage->twiddles + (part * (points - 1) + m) * stage->period * PAIR;
            rows.twiddles[m][part] = row_to_read(block, TWIDDLE, is_adjacent[TWIDDLE], first);
        }
        for (int m = 0; m < results; m++)
            rows.results[m][part] =
                is_adjacent[RESULT] && m < unmirrored
                    ? target->parts[part] + m * result_step + block->offsets[RESULT][0]
                    : block->copies[block->copies_used++];
    }

    active_path->run_butterflies(stage->kind, &rows, vectors);

    bool has_nonfinite = false;
    for (int i = 0; i < 2 * results; i++)
        has_nonfinite |= active_path->has_nonfinite(rows.results[i / 2][i % 2], vectors);
    if (has_nonfinite)
        signal_overflows(&rows, points, results, count);

    for (int i = 0; i < 2 * results; i++) {
        const int m = i / 2, part = i % 2;
        const bool is_mirrored = m >= unmirrored;
        const ptrdiff_t *offsets = block->offsets[is_mirrored ? MIRROR : RESULT];
        char *row = rows.results[m][part];
        char *first = target->parts[part] + (is_mirrored ? results - m : m) * result_step;
        if (is_mirrored && part)
            negate(row);
        if (stage->scale)
            active_path->finish_terms(row, vectors, stage->scale);
        if (is_mirrored || !is_adjacent[RESULT])
            for (ptrdiff_t j = 0; j < count; j++)
                memcpy(first + offsets[j], row + j * PAIR, PAIR);
    }
}

bool run_stage(const struct stage *stage)
{
    struct block *block = malloc(sizeof *block); /* a thread's stack may be small */
    if (!block)
        return false;
    const ptrdiff_t *shape = stage->target.shape;
    struct cursor next = {0};
    for (ptrdiff_t left = shape[0] * butterflies_in_a_signal(stage) * shape[2]; left > 0;
         left -= BLOCK) {
        block->count = least(left, BLOCK);
        find_offsets(stage, &next, block);
        run_block(stage, block);
    }
    free(block);
    return true;
}
