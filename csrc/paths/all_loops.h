/* Compiles every loop for the target that the including file has set up, with its loads and
 * stores from base/number.h or lanes.h. */
#ifndef PATHS_ALL_LOOPS_H
#define PATHS_ALL_LOOPS_H

#include "block_loops.h"
#include "butterfly_loops.h"
#include "decimal_loop.h"
#include "extreme_loops.h"
#include "fold_loops.h"
#include "partial_loops.h"
#include "product_loops.h"
#include "remainder_loop.h"
#include "tuned_loops.h"
#include "turn_loops.h"

#define BLOCK_ENTRY(name, ...) name##_block,
#define FOLD_ENTRY(name, kernel) [OP_##name] = name##_fold,
#define PARTIAL_ENTRY(name, function) [OP_##name] = name##_partial,
#define LEAF_ENTRY(name, kernel) [OP_##name] = name##_leaf,

#define PATH(label, one_lane_path, underflow_cases)                     \
    {                                                                   \
        .name = label,                                                  \
        .lanes = D32_LANES,                                             \
        .one_lane = &one_lane_path,                                     \
        .blocks = {OPERATIONS(BLOCK_ENTRY)},                            \
        .tuned_blocks = TUNED_BLOCKS,                                   \
        .near_underflow = underflow_cases,                              \
        .power_as_root = POWER_AS_ROOT,                                 \
        .folds = {[OP_add_dd] = add_dd_fold, FOLDS(FOLD_ENTRY)},        \
        .partial_vectors = {PARTIAL_VECTORS(PARTIAL_ENTRY)},            \
        .whole_leaves = {[OP_add_dd] = sum_leaf, EXTREMES(LEAF_ENTRY)}, \
        .in_turn = TURN_LOOPS,                                          \
        .short_dot = short_dot,                                         \
        .dot_leaf = dot_leaf,                                           \
        .divide_in_float64 = divide_in_float64,                         \
        .to_decimal = to_decimal,                                       \
        .run_butterflies = run_butterflies,                             \
        .finish_terms = finish_terms,                                   \
        .multiply_rows = multiply_rows,                                 \
        .dot_runs = dot_runs,                                           \
        .join_neighbours = join_neighbours,                             \
        .separate_words = separate_words,                               \
        .has_nonfinite = has_nonfinite,                                 \
        .tall_tile = tall_tile,                                         \
        .flat_tile = flat_tile,                                         \
        .tile_of_dots = tile_of_dots,                                   \
    }

#endif
