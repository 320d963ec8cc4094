/* Loads and stores that are the same on every instruction set. None needs alignment. */
#ifndef LOOPS_LANES_H
#define LOOPS_LANES_H

#include <string.h>

D32_FN d32w load_words(const char *from)
{
    d32w words;
    memcpy(&words, from, sizeof words);
    return words;
}

D32_FN void store_words(char *to, d32w words) { memcpy(to, &words, sizeof words); }

D32_FN d32i load_ints(const char *from) { return d32w_bits(load_words(from)); }
D32_FN void store_ints(char *to, d32i ints) { store_words(to, d32w_from_bits(ints)); }

/* d32_from_double, for any number of lanes. */
D32_FN d32 load_doubles(const char *from)
{
    d32d values;
    memcpy(&values, from, sizeof values);
    d32w hi = D32_NARROW(values);
    d32d rest = values - D32_WIDEN(hi); /* exact */
    d32m tiny = d32w_below(hi, 0x1p-126f);
    if (d32m_any(tiny))
        D32_SIGNAL(UNDERFLOW, d32m_and(tiny, d32w_isnonzero(D32_NARROW(rest * 0x1p1000))));
    return d32_from_rounded_words(hi, D32_NARROW(rest));
}

/* d32_to_double, for any number of lanes. */
D32_FN void store_doubles(char *to, d32 x)
{
    d32d values = D32_WIDEN(x.hi) - D32_WIDEN(d32_neg(x).lo);
    memcpy(to, &values, sizeof values);
}

#endif
