/* One loop for each shape of operation, and from them a block loop for each row of the table.
 * The including file supplies the target, load_pairs, store_pairs and store_bools. */
#ifndef LOOPS_SHAPES_H
#define LOOPS_SHAPES_H

#include "lanes.h"
#include "loops.h"

D32_FN d32 unchanged(d32 x) { return x; }

D32_FN void store_both_words(char *hi, char *lo, d32 x)
{
    store_words(hi, x.hi);
    store_words(lo, x.lo);
}

#define STEP_P_P(f) store_pairs(at[1], f(load_pairs(at[0])))
#define STEP_P_B(f) store_bools(at[1], f(load_pairs(at[0])))
#define STEP_P_W(f) store_words(at[1], f(load_pairs(at[0])))
#define STEP_P_D(f) store_doubles(at[1], f(load_pairs(at[0])))
#define STEP_P_WW(f) store_both_words(at[1], at[2], f(load_pairs(at[0])))
#define STEP_PP_P(f) store_pairs(at[2], f(load_pairs(at[0]), load_pairs(at[1])))
#define STEP_PP_B(f) store_bools(at[2], f(load_pairs(at[0]), load_pairs(at[1])))
#define STEP_PI_P(f) store_pairs(at[2], f(load_pairs(at[0]), load_ints(at[1])))
#define STEP_PPP_P(f) store_pairs(at[3], f(load_pairs(at[0]), load_pairs(at[1]), load_pairs(at[2])))
#define STEP_D_P(f) store_pairs(at[1], f(load_doubles(at[0])))
#define STEP_W_P(f) store_pairs(at[1], f(load_words(at[0])))
#define STEP_W_I(f) store_ints(at[1], f(load_words(at[0])))
#define STEP_WW_P(f) store_pairs(at[2], f(load_words(at[0]), load_words(at[1])))
#define STEP_WW_WW(f) store_both_words(at[2], at[3], f(load_words(at[0]), load_words(at[1])))
#define STEP_WWW_WW(f) store_both_words(at[3], at[4], f(load_words(at[0]), load_words(at[1]), load_words(at[2])))

/* Local copies of the pointers and steps stay in registers across the stores. */
#define DEFINE_BLOCK(name, shape, kernel, ...) \
    static void name##_block(char *const *data, const ptrdiff_t *steps, ptrdiff_t vectors) \
    { \
        enum { operands = SHAPE_OPERANDS(shape) }; \
        char *at[operands]; \
        ptrdiff_t step[operands]; \
        for (int i = 0; i < operands; i++) \
            at[i] = data[i], step[i] = steps[i]; \
        for (; vectors > 0; vectors--) { \
            STEP_##shape(kernel); \
            for (int i = 0; i < operands; i++) \
                at[i] += step[i]; \
        } \
    }
#define BLOCK_OF_ROW(...) DEFINE_BLOCK(__VA_ARGS__, )
OPERATIONS(BLOCK_OF_ROW)

#define BLOCK_ENTRY(name, ...) name##_block,
#define PATH(label, one_lane_path) \
    { .name = label, .lanes = D32_LANES, .one_lane = &one_lane_path, .blocks = {OPERATIONS(BLOCK_ENTRY)} }

#endif
