/* Checks the library's own multiply, divide and square root on every pair of a small format.
 *
 * Usage: cc -O2 -DBITS=6 -Isrc/double32_dtype/include tools/small_words.c -lm && ./a.out
 *
 * Words have BITS bits, so u = 2^-BITS. High words cover a binade (two for roots), and low words
 * every value down to u^2 of their limit. With so few bits each residual below is exact in double,
 * up to its last rounding. The exit status says whether the bounds of docs/accuracy.md hold. */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <double32/target/cpu/compiler.h>

#define D32_LANES 1
#define D32_AS(type, value) ((type)(value))
#define U (1.0 / (1 << BITS))

typedef float d32w;
typedef int d32i;
typedef unsigned d32u;
typedef bool d32m;

/* To BITS bits, ties to even. */
static float rounded(double v)
{
    uint64_t bits;
    memcpy(&bits, &v, sizeof bits);
    uint64_t ulp = (uint64_t)1 << (53 - BITS);
    bits = (bits + ulp / 2 - !(bits & ulp)) & -ulp;
    memcpy(&v, &bits, sizeof v);
    return (float)v;
}

D32_FN d32w d32w_add(d32w a, d32w b) { return rounded((double)a + b); }
D32_FN d32w d32w_sub(d32w a, d32w b) { return rounded((double)a - b); }
D32_FN d32w d32w_mul(d32w a, d32w b) { return rounded((double)a * b); }
D32_FN d32w d32w_div(d32w a, d32w b) { return rounded((double)a / b); }
D32_FN d32w d32w_sqrt(d32w a) { return rounded(sqrt(a)); }
D32_FN d32w d32w_neg(d32w a) { return -a; }
D32_FN d32w d32w_abs(d32w a) { return fabsf(a); }

/* The one constant in these kernels that depends on the format is 1 + 2u. */
D32_FN d32w d32w_fma(d32w a, d32w b, d32w c)
{
    return rounded(a * (b == 0x1.000002p0f ? 1 + 2 * U : b) + c);
}

union word {
    float value;
    int bits;
};

D32_FN d32i d32w_bits(d32w a) { return (union word){.value = a}.bits; }
D32_FN d32w d32w_from_bits(d32i bits) { return (union word){.bits = bits}.value; }

#include <double32/target/comparisons.h>
#include <double32/target/one_lane.h>

#include <double32/core/quotients.h>

static long list_pairs(d32 *pairs, float limit)
{
    long count = 0;
    for (float hi = 1; hi < limit; hi += (hi < 2 ? 2 : 4) * U) {
        pairs[count++] = d32_word(hi);
        for (float lo = U * U * U; lo <= 2 * U; lo += ldexpf(2 * U, ilogbf(lo)))
            for (int sign = -1; sign <= 1; sign += 2)
                if (d32w_add(hi, sign * lo) == hi)
                    pairs[count++] = d32_pair(hi, sign * lo);
    }
    return count;
}

static double value(d32 x) { return (double)x.hi + x.lo; }
static double last_place(double v) { return ldexp(2 * U * U, ilogb(v)); }

struct worst {
    double triple, excess; /* in u^3; the second is what the result has beyond a quarter ulp */
    long not_canonical;
};

/* `error` is the exact result less the first two terms. */
static void note(struct worst *worst, d32_triple terms, double result, double error)
{
    d32 pair = d32_nearest(terms);
    double moved = ((double)pair.hi - terms.first - terms.second) + pair.lo;
    worst->triple = fmax(worst->triple, fabs(error - terms.third) / (result * U * U * U));
    worst->excess =
        fmax(worst->excess, (fabs(error - moved) - last_place(result) / 4) / (result * U * U * U));
    worst->not_canonical += d32w_add(pair.hi, pair.lo) != pair.hi;
}

static bool report(const char *name, double count, struct worst worst, double bound)
{
    printf("%d bits, %.3g %s: triple within %.1f u^3, result within a quarter ulp and %.1f u^3\n",
           BITS, count, name, worst.triple, worst.excess);
    return worst.triple <= bound && worst.excess <= bound && !worst.not_canonical;
}

static bool check_roots(d32 *pairs)
{
    struct worst worst = {0};
    long count = list_pairs(pairs, 4);
    for (long i = 0; i < count; i++) {
        d32_triple terms = d32_sqrt_triple(pairs[i]);
        double x = value(pairs[i]), head = (double)terms.first + terms.second;
        note(&worst, terms, sqrt(x), fma(-head, head, x) / (sqrt(x) + head));
    }
    return report("roots", (double)count, worst, 33);
}

static bool check_products_and_quotients(d32 *pairs)
{
    struct worst worst = {0};
    double worst_product = 0;
    long count = list_pairs(pairs, 2), asymmetric = 0;
    for (long i = 0; i < count; i++) {
        for (long j = 0; j < count; j++) {
            d32 x = pairs[i], y = pairs[j];
            d32_triple terms = d32_div_triple(x, y, d32w_div(x.hi, y.hi), d32w_div(1, y.hi));
            double rest = fma(-terms.second, value(y), fma(-terms.first, value(y), value(x)));
            note(&worst, terms, value(x) / value(y), rest / value(y));

            d32 product = d32_mul_dd_commuting(x, y), other = d32_mul_dd_commuting(d32_neg(y), x);
            double error = fma(value(x), value(y), -product.hi) - product.lo;
            worst_product = fmax(worst_product, fabs(error) / (value(x) * value(y) * U * U));
            asymmetric += product.hi != -other.hi || product.lo != -other.lo;
        }
    }
    double total = (double)count * (double)count;
    printf("%d bits, %.3g products: within %.2f u^2, %ld with x y != -((-y) x)\n", BITS, total,
           worst_product, asymmetric);
    return report("quotients", total, worst, 84) && worst_product <= 4 && !asymmetric;
}

int main(void)
{
    d32 *pairs = malloc(sizeof(d32) * (2 * BITS + 3) << 2 * BITS);
    bool holds = pairs && check_roots(pairs) && (BITS > 6 || check_products_and_quotients(pairs));
    free(pairs);
    return !holds;
}
