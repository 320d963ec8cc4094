/* Pairwise reduction over ROW logical lanes: element i goes to lane i mod ROW, each lane is summed
 * as a tree, and then the lanes are. Sums run the bare kernels, and run again with guards if the
 * result is not finite. */
#include "reduce.h"

#include <stdalign.h>

#include "staging.h"

#define LEAF (ROW * FOLD_ROWS)

struct plan {
    enum operation combine;
    enum operation multiply; /* used if there is a second series */
    fold_loop *leaf;         /* NULL to go by those two alone */
    struct series x, y;
};

static ptrdiff_t least(ptrdiff_t a, ptrdiff_t b) { return a < b ? a : b; }

static void run_pairs(enum operation op, struct series x, struct series y, d32 *out,
                      ptrdiff_t count)
{
    char *data[] = {(char *)x.first, (char *)y.first, (char *)out};
    const ptrdiff_t strides[] = {x.stride, y.stride, sizeof *out};
    if (count <= 16)
        active_path->one_lane->blocks[op](data, strides, count);
    else
        run_quietly(op, data, strides, count);
}

static struct series adjacent(const d32 *pairs)
{
    return (struct series){(const char *)pairs, sizeof *pairs};
}

static struct series from(struct series x, ptrdiff_t start)
{
    return (struct series){x.first ? x.first + start * x.stride : NULL, x.stride};
}

static d32 apply(enum operation op, d32 x, d32 y)
{
    run_pairs(op, adjacent(&x), adjacent(&y), &x, 1);
    return x;
}

/* Folds the upper values onto the lower ones until `kept` are left. Each is `width` pairs wide. */
static ptrdiff_t halve(enum operation op, d32 *values, ptrdiff_t count, ptrdiff_t kept,
                       ptrdiff_t width)
{
    while (count > kept) {
        ptrdiff_t half = (ptrdiff_t)1 << (63 - __builtin_clzll((unsigned long long)count - 1));
        run_pairs(op, adjacent(values), adjacent(values + half * width), values,
                  (count - half) * width);
        count = half;
    }
    return count;
}

static const char *leaf_of(struct series x, d32 stage[LEAF])
{
    if (!x.first || x.stride == sizeof(d32))
        return x.first;
    gather(stage, x.first, x.stride, LEAF, sizeof(d32));
    return (const char *)stage;
}

static void fold_leaf(const struct plan *plan, ptrdiff_t start, d32 row[ROW])
{
    alignas(64) d32 xs[LEAF], ys[LEAF];
    plan->leaf(leaf_of(from(plan->x, start), xs), leaf_of(from(plan->y, start), ys), (char *)row);
}

/* Reduces `count` terms to a row, and returns how many of its lanes hold any. */
static ptrdiff_t fold(const struct plan *plan, ptrdiff_t start, ptrdiff_t count, d32 row[ROW])
{
    if (count == LEAF && plan->leaf) {
        fold_leaf(plan, start, row);
        return ROW;
    }
    alignas(64) d32 terms[LEAF];
    ptrdiff_t filled = 0, span = LEAF;
    if (count > LEAF) {
        while (span * FOLD_ROWS < count)
            span *= FOLD_ROWS;
        for (ptrdiff_t done = 0; done < count; done += span)
            filled += fold(plan, start + done, least(span, count - done), terms + filled);
    } else if (plan->y.first) {
        run_pairs(plan->multiply, from(plan->x, start), from(plan->y, start), terms,
                  filled = count);
    } else {
        gather(terms, from(plan->x, start).first, plan->x.stride, filled = count, sizeof(d32));
    }
    if (filled == LEAF && plan->leaf) {
        active_path->folds[plan->combine]((char *)terms, NULL, (char *)row);
        return ROW;
    }
    filled = halve(plan->combine, terms, filled, ROW, 1);
    memcpy(row, terms, (size_t)filled * sizeof(d32));
    return filled;
}

/* Requires: count > 0. */
static d32 total(const struct plan *plan, ptrdiff_t count)
{
    d32 row[ROW];
    halve(plan->combine, row, fold(plan, 0, count, row), 1, 1);
    return row[0];
}

static d32 total_by(enum operation op, struct series x, ptrdiff_t count)
{
    return total(&(struct plan){.combine = op, .leaf = active_path->folds[op], .x = x}, count);
}

/* NumPy feeds a cast array in chunks. Carrying a third word from one to the next keeps the error
 * from growing with their number. */
static d32 add_with_carry(const char *accumulator, d32 chunk, struct carry *carry)
{
    d32 before = load_pairs(accumulator);
    bool continues = carry->accumulator == accumulator && d32_eq(carry->sum, before);
    d32_triple sum =
        d32t_add(d32t_of(before), d32_terms(chunk.hi, chunk.lo, continues ? carry->rest : 0));
    sum = d32t_tighten(d32t_tighten(sum));
    if (d32w_isnonfinite(sum.first) || sum.first == 0)
        sum = d32t_of(d32w_isnonfinite(sum.first) || d32_iszero(before) ? d32_add(before, chunk)
                                                                        : d32_of(0));
    *carry = (struct carry){accumulator, d32_pair(sum.first, sum.second), sum.third};
    return carry->sum;
}

static d32 sum(enum operation op, const char *accumulator, struct series x, ptrdiff_t count,
               struct carry *carry)
{
    d32 before = load_pairs(accumulator);
    d32 chunk = total_by(op == OP_add ? OP_add_dd : OP_add_dd_fast, x, count);
    bool may_be_negative_zero = d32_iszero(chunk) && d32_iszero(before) && d32_signbit(before);
    if (d32_isnonfinite(chunk) || may_be_negative_zero)
        chunk = total_by(op, x, count);
    return op == OP_add ? add_with_carry(accumulator, chunk, carry) : apply(op, before, chunk);
}

/* Exponents are summed apart, so only the result can overflow, whatever the order. */
static d32 product(d32 before, struct series x, ptrdiff_t count)
{
    alignas(64) d32 row[ROW], stage[LEAF];
    int exponents[ROW];
    int64_t exponent = 0;
    for (int lane = 0; lane < ROW; lane++)
        row[lane] = d32_of(1);
    for (ptrdiff_t done = 0; done <= count; done += LEAF) {
        ptrdiff_t filled = least(LEAF, count - done);
        gather(stage, from(x, done).first, x.stride, filled, sizeof(d32));
        if (filled < LEAF)
            stage[filled++] = before;
        while (filled % ROW)
            stage[filled++] = d32_of(1);
        active_path->multiply_rows((char *)stage, filled / ROW, (char *)row, exponents);
        for (int lane = 0; lane < ROW; lane++)
            exponent += exponents[lane];
    }
    halve(OP_multiply, row, ROW, 1, 1);
    if (d32_isnonfinite(row[0]))
        return row[0];
    return d32_rescale(true, row[0], (int)least(1000, -least(1000, -exponent)));
}

bool reduce(enum operation op, char *accumulator, struct series x, ptrdiff_t count,
            struct carry *carry)
{
    if (op == OP_add || op == OP_fast_add)
        store_pairs(accumulator, sum(op, accumulator, x, count, carry));
    else if (op == OP_multiply && count >= 2 * ROW)
        store_pairs(accumulator, product(load_pairs(accumulator), x, count));
    else if (op == OP_maximum || op == OP_minimum || op == OP_fmax || op == OP_fmin)
        store_pairs(accumulator, apply(op, load_pairs(accumulator), total_by(op, x, count)));
    else
        return false;
    return true;
}

ptrdiff_t find_extreme(enum operation op, const char *pairs, ptrdiff_t count)
{
    const ptrdiff_t span = LEAF * FOLD_ROWS;
    const struct series x = {pairs, sizeof(d32)};
    d32 best = load_pairs(pairs);
    ptrdiff_t place = 0;
    for (ptrdiff_t start = 0; start < count && !d32_isnan(best); start += span) {
        d32 rival = apply(op, best, total_by(op, from(x, start), least(span, count - start)));
        if (d32_ne(rival, best))
            best = rival, place = start;
    }
    for (; place < count - 1; place++) {
        d32 here = load_pairs(from(x, place).first);
        if (d32_isnan(here) || d32_eq(here, best))
            break;
    }
    return place;
}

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
                         active_path->dot_fold,
                         {dots->x.first + i * dots->x_step, dots->x.stride},
                         {dots->y.first + i * dots->y_step, dots->y.stride}};
}

/* For so few terms, one run of a matrix product's tile is quicker than a tree. */
static d32 short_dot(const struct plan *plan, ptrdiff_t length)
{
    d32 xs[RUN_STEPS], dot = d32_of(0);
    for (ptrdiff_t i = 0; i < length; i++)
        xs[i] = load_pairs(from(plan->x, i).first);
    active_path->one_lane->flat_tile((char *)xs, plan->y.first, plan->y.stride, length,
                                     (char *)&dot);
    return dot;
}

/* The lanes of the dots lie side by side, so that adding them up takes whole vectors. */
static void dot_batch(const struct dots *dots, ptrdiff_t start, ptrdiff_t batch,
                      d32 lanes[ROW * ROW])
{
    ptrdiff_t used = 1;
    for (ptrdiff_t i = 0; i < batch; i++) {
        struct plan plan = plan_of_dot(dots, start + i);
        if (dots->length <= RUN_STEPS) {
            lanes[i] = short_dot(&plan, dots->length);
        } else {
            d32 row[ROW];
            used = fold(&plan, 0, dots->length, row);
            scatter((char *)(lanes + i), batch * (ptrdiff_t)sizeof(d32), row, used, sizeof(d32));
        }
    }
    halve(OP_add_dd, lanes, used, 1, batch);
}

void dot_products(struct dots dots)
{
    alignas(64) d32 results[ROW * ROW];
    for (ptrdiff_t i = 0; i < dots.count; i++) {
        if (i % ROW == 0)
            dot_batch(&dots, i, least(ROW, dots.count - i), results);
        d32 dot = results[i % ROW];
        if (d32_isnonfinite(dot)) {
            struct plan plan = plan_of_dot(&dots, i);
            dot = guarded_dot(plan.x, plan.y, dots.length);
        }
        store_pairs(dots.out + i * dots.out_step, dot);
    }
}
