/* Makes a block loop from a function and the letters of its operands. */
#ifndef PATHS_DEFINE_BLOCK_H
#define PATHS_DEFINE_BLOCK_H

#include "path.h"

#define VECTOR_BYTES (D32_LANES * PAIR)

#define LOAD_P(at) load_pairs(at[0])
#define LOAD_PP(at) LOAD_P(at), load_pairs(at[1])
#define LOAD_PPP(at) LOAD_PP(at), load_pairs(at[2])
#define LOAD_PI(at) LOAD_P(at), d32w_bits(load_words(at[1]))
#define LOAD_PL(at) LOAD_P(at), load_exponents(at[1])
#define LOAD_PD(at) load_difference(LOAD_P(at), at[1]), d32_of(0.0f)
#define LOAD_W(at) load_words(at[0])
#define LOAD_WW(at) LOAD_W(at), load_words(at[1])
#define LOAD_WWW(at) LOAD_WW(at), load_words(at[2])
#define LOAD_I(at) d32w_bits(LOAD_W(at))
#define LOAD_D(at) load_doubles(at[0])

#define STORE_P(to, result) store_pairs(to[0], result)
#define STORE_PP(to, result) store_couple(to[0], to[1], result)
#define STORE_PI(to, result) store_fraction_and_exponent(to[0], to[1], result)
#define STORE_W(to, result) store_words(to[0], result)
#define STORE_WW(to, result) store_both_words(to[0], to[1], result)
#define STORE_D(to, result) store_doubles(to[0], result)
#define STORE_I(to, result) store_ints(to[0], result)
#define STORE_B(to, result) store_bools(to[0], result)

/* Local copies of the pointers and steps stay in registers across the stores. */
#define DEFINE_BLOCK(name, in, out, function, ...)                                         \
    static void name##_block(char *const *data, const ptrdiff_t *steps, ptrdiff_t vectors) \
    {                                                                                      \
        enum { operands = COUNT_LETTERS(in##out) };                                        \
        char *at[operands], **results = at + COUNT_LETTERS(in);                            \
        ptrdiff_t step[operands];                                                          \
        for (int i = 0; i < operands; i++)                                                 \
            at[i] = data[i], step[i] = steps[i];                                           \
        for (; vectors > 0; vectors--) {                                                   \
            STORE_##out(results, function(LOAD_##in(at)));                                 \
            for (int i = 0; i < operands; i++)                                             \
                at[i] += step[i];                                                          \
        }                                                                                  \
    }

/* A probe, from a function that marks lanes. */
#define DEFINE_PROBE(function, in)                      \
    static bool function##_somewhere(char *const *data) \
    {                                                   \
        return d32m_any(function(LOAD_##in(data)));     \
    }

#endif
