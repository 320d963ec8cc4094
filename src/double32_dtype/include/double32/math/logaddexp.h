/* log(exp(x) + exp(y)) = max(x, y) + log1p(exp(-|x - y|)), and the same in base 2. The sum can
 * cancel, so errors are in ulp48 of the largest of |x|, |y| and the result. */
#ifndef D32_MATH_LOGADDEXP_H
#define D32_MATH_LOGADDEXP_H

#include "../core/compare.h"
#include "../core/guards.h"
#include "../core/pair.h"
#include "../core/triple.h"
#include "../core/word.h"
#include "exp.h"
#include "exp_constants.h"
#include "log.h"
#include "log_constants.h"
#include "results.h"

/* -|x - y|. The high words can cancel, and then the low words again. */
D32_FN d32_triple d32_minus_distance(d32 x, d32 y)
{
    d32_triple difference = d32t_tighten(d32t_tighten(d32t_add(d32t_of(x), d32t_of(d32_neg(y)))));
    return d32t_flipsign(difference, d32w_neg(difference.first));
}

/* log1p(exp(x)). Requires: x <= 0. From -87 down, the result is of no use. */
D32_COLD d32_triple d32t_softplus(d32_triple x)
{
    d32_triple power = d32t_exp(d32t_select(d32w_below(x.first, 87.0f), x, d32t_of(d32_of(0.0f))));
    d32_triple sum = d32t_tighten(d32t_add_word(power, d32w_one()));
    return d32t_tighten(d32_log_sum(d32_log1p_reduce(power, sum, d32i_of(0))));
}

/* `sum` where the smaller operand counts, and otherwise the larger one. */
D32_FN d32 d32_logaddexp_result(d32 x, d32 y, d32w argument, d32 sum)
{
    d32 larger = d32_select(d32_lt(x, y), y, x);
    d32 plus_nothing = d32_pair(d32w_add(larger.hi, d32w_zero()), larger.lo); /* -0 + 0 is 0 */
    d32 result = d32_select(d32w_below(argument, 87.0f), sum, plus_nothing);
    return d32_select(d32_either_nan(x, y), d32_word(d32w_nan()), result);
}

/* Worst: 0.501 ulp48 at (0x1.e6aeccp4, 0x1p-20),
 *        (-0x1.4af4dap-4, -0x1.d44dfep-33). */
D32_FN d32 d32_logaddexp(d32 x, d32 y)
{
    d32_triple argument = d32_minus_distance(x, y);
    d32_triple sum = d32t_add(d32t_softplus(argument), d32t_of(d32_select(d32_lt(x, y), y, x)));
    return d32_logaddexp_result(x, y, argument.first, d32t_round(d32t_tighten(sum)));
}

/* Worst: 0.502 ulp48 at (-0x1.ee838p-53, -0x1.fffffcp-78),
 *        (-0x1.000002p-24, 0x1.c449eep-49). */
D32_FN d32 d32_logaddexp2(d32 x, d32 y)
{
    d32_triple argument = d32t_mul(d32_minus_distance(x, y), d32_ln2());
    d32_triple excess = d32t_mul(d32t_softplus(argument), d32_log2_e());
    d32_triple exact = d32t_select(d32_eq(x, y), d32t_of(d32_of(1.0f)), excess);
    d32_triple sum = d32t_add(exact, d32t_of(d32_select(d32_lt(x, y), y, x)));
    return d32_logaddexp_result(x, y, argument.first, d32t_round(d32t_tighten(sum)));
}

#endif
