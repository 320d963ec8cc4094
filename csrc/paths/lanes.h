/* Loads and stores for the vector paths, from those of one register. None needs alignment.
 *
 * Separating the words of pairs is quickest if it may shuffle the lanes. So the including file
 * supplies split_pairs and join_pairs, and to_lane_order and to_memory_order to shuffle other
 * operands alike. It also supplies narrow_bools, and these:
 *     exchange_in_register  element i changes places with element i ^ distance
 *     copy_first_pairs      fills a vector with `count` pairs and then zeros, and reads no more */
#ifndef PATHS_LANES_H
#define PATHS_LANES_H

#include <string.h>

#include <double32/core/pair.h>

#include "../base/compiler.h"

#define REGISTER_LANES (D32_LANES / 2)

typedef double doubles VECTOR_OF_BYTES(2 * D32_REGISTER_BYTES);

D32_FN d32 load_pairs(const char *from)
{
    d32 x;
    split_pairs(from, &x.hi.p, &x.lo.p);
    split_pairs(from + 8 * REGISTER_LANES, &x.hi.q, &x.lo.q);
    return x;
}

D32_FN void store_pairs(char *to, d32 x)
{
    join_pairs(to, x.hi.p, x.lo.p);
    join_pairs(to + 8 * REGISTER_LANES, x.hi.q, x.lo.q);
}

D32_FN d32 load_first_pairs(const char *from, ptrdiff_t count)
{
    char buffer[8 * D32_LANES];
    copy_first_pairs(buffer, from, count);
    return load_pairs(buffer);
}

D32_FN void store_first_pair(char *to, d32 x)
{
    const float words[] = {x.hi.p[0], x.lo.p[0]};
    memcpy(to, words, sizeof words);
}

D32_FN d32w exchange_lanes(d32w words, int distance)
{
    if (distance == REGISTER_LANES)
        return (d32w){words.q, words.p};
    return (d32w){exchange_in_register(words.p, distance), exchange_in_register(words.q, distance)};
}

D32_FN void store_bools(char *to, d32m truth)
{
    narrow_bools(to, truth.p);
    narrow_bools(to + REGISTER_LANES, truth.q);
}

D32_FN d32w load_words(const char *from)
{
    d32_floats p, q;
    memcpy(&p, from, sizeof p);
    memcpy(&q, from + sizeof p, sizeof q);
    return (d32w){to_lane_order(p), to_lane_order(q)};
}

D32_FN void store_words(char *to, d32w words)
{
    d32_floats p = to_memory_order(words.p), q = to_memory_order(words.q);
    memcpy(to, &p, sizeof p);
    memcpy(to + sizeof p, &q, sizeof q);
}

/* v as a float32, and what that leaves, times `scale`, as another. */
D32_FN void split_doubles(const char *from, double scale, d32_floats *hi, d32_floats *lo)
{
    doubles values;
    memcpy(&values, from, sizeof values);
    d32_floats nearest = CONVERT_LANES(values, d32_floats);
    doubles rest = values - CONVERT_LANES(nearest, doubles); /* exact */
    *hi = to_lane_order(nearest);
    *lo = to_lane_order(CONVERT_LANES(rest * scale, d32_floats));
}

D32_FN d32 load_rounded_words(const char *from, double scale)
{
    d32 x;
    split_doubles(from, scale, &x.hi.p, &x.lo.p);
    split_doubles(from + sizeof(doubles), scale, &x.hi.q, &x.lo.q);
    return x;
}

D32_FN d32_floats register_of_excess(d32_floats hi, d32_floats lo, const char *from)
{
    doubles values;
    memcpy(&values, from, sizeof values);
    doubles excess = (CONVERT_LANES(to_memory_order(hi), doubles) - values) +
                     CONVERT_LANES(to_memory_order(lo), doubles);
    return to_lane_order(CONVERT_LANES(excess * 0x1p1000, d32_floats));
}

D32_FN d32w load_excess(d32 x, const char *from)
{
    return (d32w){register_of_excess(x.hi.p, x.lo.p, from),
                  register_of_excess(x.hi.q, x.lo.q, from + sizeof(doubles))};
}

D32_FN void store_differences(char *to, d32_floats a, d32_floats b)
{
    doubles values =
        CONVERT_LANES(to_memory_order(a), doubles) - CONVERT_LANES(to_memory_order(b), doubles);
    memcpy(to, &values, sizeof values);
}

/* As d32_to_double. */
D32_FN void store_doubles(char *to, d32 x)
{
    d32w minus_lo = d32_neg(x).lo;
    store_differences(to, x.hi.p, minus_lo.p);
    store_differences(to + sizeof(doubles), x.hi.q, minus_lo.q);
}

#endif
