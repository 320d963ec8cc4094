/* Sums run the bare kernels, and run again with guards if the result is not finite. */
#include "reduce.h"

#include <stdalign.h>

#include "../base/strided.h"

static d32 apply(enum operation op, d32 x, d32 y)
{
    run_pairs(op, adjacent(&x), adjacent(&y), &x, 1);
    return x;
}

/* One call's terms, and what they are to be combined with. */
struct reduction {
    enum operation op;
    const char *accumulator;
    struct series x;
    ptrdiff_t count;
    struct carry *carry;
    struct tiers *tiers;
};

/* Rounds only in a third word until the end. For a few terms that is quicker than a tree, too. */
static d32 add_in_turn(struct series x, ptrdiff_t count)
{
    d32_triple sum = d32t_of(load_pairs(x.first));
    for (ptrdiff_t i = 1; i < count; i++)
        sum = d32t_add(sum, d32t_of(load_pairs(from(x, i).first)));
    return d32_finish_sum(sum);
}

static d32 total_by(enum operation op, struct series x, ptrdiff_t count, struct tiers *tiers)
{
    return total(&(struct plan){op, x, false, tiers}, count);
}

/* With guards and scaled down, so that the order of the tree cannot make a sum overflow. */
static d32 total_without_overflow(const struct reduction *r)
{
    d32 scaled = total(&(struct plan){r->op, r->x, true, r->tiers}, r->count);
    return d32_ldexp(d32_canonicalize(scaled), SUM_SCALE);
}

/* NumPy feeds a cast array in chunks. Carrying a third word from one to the next keeps the error
 * from growing with their number. */
static d32 add_with_carry(const char *accumulator, d32 chunk, struct carry *carry)
{
    d32 before = load_pairs(accumulator);
    if (d32_iszero(before) && !d32_iszero(chunk)) {
        *carry = (struct carry){accumulator, chunk, 0};
        return chunk;
    }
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

/* The sum of the terms, given what the unguarded kernel made of them. */
static inline d32 guarded_sum(const struct reduction *r, d32 sum)
{
    d32 before = load_pairs(r->accumulator);
    if (d32_isnonfinite(sum))
        return total_without_overflow(r);
    bool may_be_negative_zero = d32_iszero(sum) && d32_iszero(before) && d32_signbit(before);
    return may_be_negative_zero ? total_by(r->op, r->x, r->count, r->tiers) : sum;
}

static d32 sum(const struct reduction *r)
{
    d32 terms = r->count <= ROW ? add_in_turn(r->x, r->count)
                                : total_by(OP_add_dd, r->x, r->count, r->tiers);
    return add_with_carry(r->accumulator, guarded_sum(r, terms), r->carry);
}

static d32 fast_sum(const struct reduction *r)
{
    d32 terms = total_by(OP_add_dd_fast, r->x, r->count, r->tiers);
    return apply(r->op, load_pairs(r->accumulator), guarded_sum(r, terms));
}

static d32 extreme(const struct reduction *r)
{
    return apply(r->op, load_pairs(r->accumulator), total_by(r->op, r->x, r->count, r->tiers));
}

/* Exponents are summed apart, so only the result can overflow, whatever the order. */
static d32 product(const struct reduction *r)
{
    d32 *buffer = r->tiers->leaves[0];
    alignas(64) d32 row[ROW];
    int exponents[ROW];
    int64_t exponent = 0;
    for (int lane = 0; lane < ROW; lane++)
        row[lane] = d32_of(1);
    for (ptrdiff_t done = 0; done <= r->count; done += LEAF) {
        ptrdiff_t filled = least(LEAF, r->count - done);
        gather(buffer, from(r->x, done).first, r->x.stride, filled, sizeof(d32));
        if (filled < LEAF)
            buffer[filled++] = load_pairs(r->accumulator);
        while (filled % ROW)
            buffer[filled++] = d32_of(1);
        active_path->multiply_rows((char *)buffer, filled / ROW, (char *)row, exponents);
        for (int lane = 0; lane < ROW; lane++)
            exponent += exponents[lane];
    }
    halve(OP_multiply, row, ROW, 1);
    if (d32_isnonfinite(row[0]))
        return row[0];
    return d32_rescale(true, row[0], (int)least(1000, -least(1000, -exponent)));
}

/* The operations that have an order of their own. */
static const struct {
    d32 (*run)(const struct reduction *r);
    ptrdiff_t fewest_terms; /* fewer go from left to right */
} trees[OPERATION_COUNT] = {
    [OP_add] = {sum, 1},         [OP_fast_add] = {fast_sum, 1}, [OP_multiply] = {product, 2 * ROW},
    [OP_maximum] = {extreme, 1}, [OP_minimum] = {extreme, 1},   [OP_fmax] = {extreme, 1},
    [OP_fmin] = {extreme, 1},
};

bool has_tree(enum operation op, ptrdiff_t count)
{
    return trees[op].run && count >= trees[op].fewest_terms;
}

bool reduce(enum operation op, char *accumulator, struct series x, ptrdiff_t count,
            struct carry *carry)
{
    struct tiers tiers;
    if (!reserve_tiers(&tiers, count))
        return false;
    store_pairs(accumulator,
                trees[op].run(&(struct reduction){op, accumulator, x, count, carry, &tiers}));
    release_tiers(&tiers);
    return true;
}

static ptrdiff_t find_in_turn(enum operation op, const char *pairs, ptrdiff_t count)
{
    d32 best = load_pairs(pairs);
    ptrdiff_t place = 0;
    for (ptrdiff_t i = 1; i < count && !d32_isnan(best); i++) {
        d32 rival = load_pairs(pairs + i * PAIR);
        bool wins =
            d32_isnan(rival) || (op == OP_maximum ? d32_lt(best, rival) : d32_lt(rival, best));
        best = d32_select(wins, rival, best), place = wins ? i : place;
    }
    return place;
}

ptrdiff_t find_extreme(enum operation op, const char *pairs, ptrdiff_t count)
{
    if (count <= ROW)
        return find_in_turn(op, pairs, count);
    const ptrdiff_t span = LEAF * FOLD_ROWS;
    const struct series x = {pairs, sizeof(d32)};
    d32 best = load_pairs(pairs);
    ptrdiff_t place = 0;
    struct tiers tiers;
    reserve_tiers(&tiers, span); /* so few need no memory */
    for (ptrdiff_t start = 0; start < count && !d32_isnan(best); start += span) {
        d32 rival =
            apply(op, best, total_by(op, from(x, start), least(span, count - start), &tiers));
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
