/* Sums run the bare kernels, and run again with guards if the result is not finite. */
#include "reduce.h"

#include <stdalign.h>

#include "../base/strided.h"

static d32 apply(enum operation op, d32 x, d32 y)
{
    run_pairs(op, adjacent(&x), adjacent(&y), &x, 1);
    return x;
}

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
    if (op == OP_add_dd && count <= ROW)
        return add_in_turn(x, count);
    return total(&(struct plan){op, x, false, tiers}, count);
}

/* With guards and scaled down, so that the order of the tree cannot make a sum overflow. */
static d32 total_without_overflow(enum operation op, struct series x, ptrdiff_t count,
                                  struct tiers *tiers)
{
    d32 scaled = total(&(struct plan){op, x, true, tiers}, count);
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

static d32 sum(enum operation op, const char *accumulator, struct series x, ptrdiff_t count,
               struct carry *carry, struct tiers *tiers)
{
    d32 before = load_pairs(accumulator);
    d32 chunk = total_by(op == OP_add ? OP_add_dd : OP_add_dd_fast, x, count, tiers);
    bool may_be_negative_zero = d32_iszero(chunk) && d32_iszero(before) && d32_signbit(before);
    if (d32_isnonfinite(chunk))
        chunk = total_without_overflow(op, x, count, tiers);
    else if (may_be_negative_zero)
        chunk = total_by(op, x, count, tiers);
    return op == OP_add ? add_with_carry(accumulator, chunk, carry) : apply(op, before, chunk);
}

/* Exponents are summed apart, so only the result can overflow, whatever the order. */
static d32 product(d32 before, struct series x, ptrdiff_t count, d32 stage[LEAF])
{
    alignas(64) d32 row[ROW];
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
    halve(OP_multiply, row, ROW, 1);
    if (d32_isnonfinite(row[0]))
        return row[0];
    return d32_rescale(true, row[0], (int)least(1000, -least(1000, -exponent)));
}

bool has_tree(enum operation op, ptrdiff_t count)
{
    return op == OP_add || op == OP_fast_add || op == OP_maximum || op == OP_minimum ||
           op == OP_fmax || op == OP_fmin || (op == OP_multiply && count >= 2 * ROW);
}

bool reduce(enum operation op, char *accumulator, struct series x, ptrdiff_t count,
            struct carry *carry)
{
    struct tiers tiers;
    if (!reserve_tiers(&tiers, count))
        return false;
    if (op == OP_add || op == OP_fast_add)
        store_pairs(accumulator, sum(op, accumulator, x, count, carry, &tiers));
    else if (op == OP_multiply)
        store_pairs(accumulator, product(load_pairs(accumulator), x, count, tiers.leaves[0]));
    else
        store_pairs(accumulator,
                    apply(op, load_pairs(accumulator), total_by(op, x, count, &tiers)));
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
    if (count <= 2 * ROW)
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
