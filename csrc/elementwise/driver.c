/* Feeds the block loops, which know only whole vectors of adjacent elements. Strided operands,
 * broadcast ones and the last few elements pass through a small buffer. */
#include "driver.h"

#include <stdint.h>

#include "../base/exceptions.h"
#include "../base/strided.h"

#define BUFFER_ELEMENTS 256
#define VECTORS_PER_TEST 128

/* Too much for a small thread's stack, beside the frames of a reduction and of a cold path. */
typedef char buffer[BUFFER_ELEMENTS * PAIR];
static _Thread_local char room_for_buffers[MAX_OPERANDS * sizeof(buffer) + CACHE_LINE];

bool reads_own_output(const struct signature *signature, char *const *data,
                      const ptrdiff_t *strides, ptrdiff_t count)
{
    for (int out = signature->inputs; out < signature->operands; out++) {
        for (int in = 0; in < signature->inputs; in++) {
            intptr_t lead = (intptr_t)data[in] - (intptr_t)data[out];
            ptrdiff_t in_span = strides[in] * (count - 1), out_span = strides[out] * (count - 1);
            bool above = lead + (in_span < 0 ? in_span : 0) >=
                         (out_span > 0 ? out_span : 0) + operand_size(signature, out);
            bool below = lead + (in_span > 0 ? in_span : 0) + operand_size(signature, in) <=
                         (out_span < 0 ? out_span : 0);
            bool stays_ahead = strides[in] == strides[out] &&
                               (strides[in] > 0 ? lead >= 0 : strides[in] < 0 && lead <= 0);
            if (!above && !below && !stays_ahead)
                return true;
        }
    }
    return false;
}

static struct special_case special_case_of(enum operation op)
{
    if (op == OP_power)
        return active_path->power_as_root;
    return active_path->near_underflow ? active_path->near_underflow[op] : (struct special_case){0};
}

/* Testing every vector for a special case would slow ordinary data, so each test chooses the block
 * for a number of them. */
static void run_block(enum operation op, char *const *data, const ptrdiff_t *steps,
                      ptrdiff_t vectors)
{
    const struct special_case special = special_case_of(op);
    block_loop *tuned = active_path->tuned_blocks[op];
    block_loop *usual = tuned ? tuned : active_path->blocks[op];
    if (!special.block) {
        usual(data, steps, vectors);
        return;
    }
    for (ptrdiff_t done = 0; done < vectors; done += VECTORS_PER_TEST) {
        char *at[MAX_OPERANDS];
        for (int i = 0; i < signatures[op].operands; i++)
            at[i] = data[i] + done * steps[i];
        block_loop *block = special.applies(at) ? special.block : usual;
        block(at, steps, least(VECTORS_PER_TEST, vectors - done));
    }
}

/* Runs elements [start, start + count): at most BUFFER_ELEMENTS, unless none is copied. */
static void run_span(enum operation op, char *const *data, const ptrdiff_t *strides,
                     ptrdiff_t start, ptrdiff_t count)
{
    const struct signature *signature = &signatures[op];
    const ptrdiff_t lanes = active_path->lanes, padding = -count & (lanes - 1);
    buffer *buffers = at_cache_line(room_for_buffers);
    char *at[MAX_OPERANDS];
    ptrdiff_t steps[MAX_OPERANDS];

    for (int i = 0; i < signature->operands; i++) {
        const ptrdiff_t size = operand_size(signature, i);
        char *first = data[i] + start * strides[i];
        at[i] = strides[i] == size && !padding ? first : buffers[i];
        steps[i] = size * lanes;
        if (at[i] == first || i >= signature->inputs)
            continue;
        if (strides[i] == 0) {
            gather(buffers[i], first, 0, lanes, size);
            steps[i] = 0;
        } else {
            /* Copies of the last element fill the vector, and signal nothing that it does not. */
            gather(buffers[i], first, strides[i], count, size);
            gather(buffers[i] + count * size, first + (count - 1) * strides[i], 0, padding, size);
        }
    }
    run_block(op, at, steps, (count + padding) / lanes);
    for (int i = signature->inputs; i < signature->operands; i++)
        if (at[i] == buffers[i])
            scatter(data[i] + start * strides[i], strides[i], buffers[i], count,
                    operand_size(signature, i));
}

static void run_vectors(enum operation op, char *const *data, const ptrdiff_t *strides,
                        ptrdiff_t count)
{
    const struct signature *signature = &signatures[op];
    bool adjacent = true;
    for (int i = 0; i < signature->operands; i++)
        adjacent &=
            strides[i] == operand_size(signature, i) || (strides[i] == 0 && i < signature->inputs);

    ptrdiff_t start = adjacent ? count & -(ptrdiff_t)active_path->lanes : 0;
    if (start > 0)
        run_span(op, data, strides, 0, start);
    partial_loop *partial = active_path->partial_vectors[op];
    if (partial && adjacent && strides[0] && strides[1] && start < count) {
        partial(data[0] + start * PAIR, data[1] + start * PAIR, count - start,
                data[2] + start * PAIR);
        return;
    }
    for (; start < count; start += BUFFER_ELEMENTS)
        run_span(op, data, strides, start, least(BUFFER_ELEMENTS, count - start));
}

static block_loop *loop_in_turn(enum operation op, char *const *data, const ptrdiff_t *strides)
{
    block_loop *running = active_path->one_lane->in_turn[op].running;
    bool feeds_next = running && data[2] == data[0] + strides[0] && strides[2] == strides[0];
    return feeds_next ? running : active_path->one_lane->blocks[op];
}

void run_quietly(enum operation op, char *const *data, const ptrdiff_t *strides, ptrdiff_t count)
{
    if (count < 4)
        active_path->one_lane->blocks[op](data, strides, count);
    else if (active_path->lanes == 1 || reads_own_output(&signatures[op], data, strides, count))
        loop_in_turn(op, data, strides)(data, strides, count);
    else
        run_vectors(op, data, strides, count);
}

void run_operation(enum operation op, char *const *data, const ptrdiff_t *strides, ptrdiff_t count)
{
    int flags = begin_quiet();
    run_quietly(op, data, strides, count);
    end_quiet_and_raise(flags);
}

int run_once(enum operation op, char *const *data)
{
    static const ptrdiff_t no_steps[MAX_OPERANDS];
    int flags = begin_quiet();
    active_path->one_lane->blocks[op](data, no_steps, 1);
    return end_quiet(flags);
}
