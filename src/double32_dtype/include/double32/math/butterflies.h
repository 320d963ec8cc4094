/* The steps of the FFT. docs/complex.md says in what order they are taken, and gives the errors.
 *
 * A transform's error is relative to its whole spectrum, so the sums are the fast ones and nothing
 * is guarded. An overflow makes a result that is not finite, which the caller looks for. */
#ifndef D32_MATH_BUTTERFLIES_H
#define D32_MATH_BUTTERFLIES_H

#include "../core/kernels.h"
#include "../reduce/product.h"
#include "butterflies_constants.h"

typedef struct {
    d32 real, imag;
} d32c;

/* The results of a butterfly. One of radix r sets the first r. */
typedef struct {
    d32c y0, y1, y2, y3, y4, y5, y6;
} d32_spectrum;

D32_FN d32c d32c_of(d32 real, d32 imag)
{
    d32c z;
    z.real = real;
    z.imag = imag;
    return z;
}

D32_FN d32_spectrum d32_spectrum_of(d32c y0)
{
    d32_spectrum y;
    y.y0 = y0;
    y.y1 = y0;
    y.y2 = y0;
    y.y3 = y0;
    y.y4 = y0;
    y.y5 = y0;
    y.y6 = y0;
    return y;
}

/* d32_loose_mul with an fma on every target. Dekker's product would give other bits near the ends
 * of the range, where no guard takes over. */
D32_FN d32 d32_fused_loose_mul(d32 x, d32 y)
{
    d32w high = d32w_mul(x.hi, y.hi);
    d32w error = d32w_fma(x.hi, y.hi, d32w_neg(high));
    return d32_pair(high, d32w_fma(x.hi, y.lo, d32w_fma(x.lo, y.hi, error)));
}

/* a + b, a - b, a + ib and a - ib, each in 22 operations. */
D32_FN d32c d32c_add(d32c a, d32c b)
{
    return d32c_of(d32_add_dd_fast(a.real, b.real), d32_add_dd_fast(a.imag, b.imag));
}

D32_FN d32c d32c_sub(d32c a, d32c b)
{
    return d32c_of(d32_sub_dd_fast(a.real, b.real), d32_sub_dd_fast(a.imag, b.imag));
}

D32_FN d32c d32c_add_i(d32c a, d32c b)
{
    return d32c_of(d32_sub_dd_fast(a.real, b.imag), d32_add_dd_fast(a.imag, b.real));
}

D32_FN d32c d32c_sub_i(d32c a, d32c b)
{
    return d32c_of(d32_add_dd_fast(a.real, b.imag), d32_sub_dd_fast(a.imag, b.real));
}

/* z times a real factor in 8 operations, as words that are not renormalized. */
D32_FN d32c d32c_scaled(d32c z, d32 factor)
{
    return d32c_of(d32_fused_loose_mul(z.real, factor), d32_fused_loose_mul(z.imag, factor));
}

/* z * w in 38 operations. */
D32_FN d32c d32c_mul(d32c z, d32c w)
{
    return d32c_add_i(d32c_scaled(z, w.real), d32c_scaled(z, w.imag));
}

/* Each butterfly is the discrete Fourier transform of its operands. */
D32_FN d32_spectrum d32_butterfly2(d32c x0, d32c x1)
{
    d32_spectrum y = d32_spectrum_of(d32c_add(x0, x1));
    y.y1 = d32c_sub(x0, x1);
    return y;
}

D32_FN d32_spectrum d32_butterfly4(d32c x0, d32c x1, d32c x2, d32c x3)
{
    d32_spectrum even = d32_butterfly2(x0, x2);
    d32_spectrum odd = d32_butterfly2(x1, x3);
    d32_spectrum y = d32_spectrum_of(d32c_add(even.y0, odd.y0));
    y.y1 = d32c_sub_i(even.y1, odd.y1);
    y.y2 = d32c_sub(even.y0, odd.y0);
    y.y3 = d32c_add_i(even.y1, odd.y1);
    return y;
}

/* With an odd radix r, operands j and r - j share a cosine, which multiplies their sum, and a sine,
 * which multiplies their difference. */
D32_FN d32_spectrum d32_butterfly3(d32c x0, d32c x1, d32c x2)
{
    d32c sum = d32c_add(x1, x2);
    d32w one_half = d32w_of(0.5f);
    d32c halved = d32c_of(d32_times_pow2(sum.real, one_half), d32_times_pow2(sum.imag, one_half));
    d32c cosines = d32c_sub(x0, halved);
    d32c sines = d32c_scaled(d32c_sub(x1, x2), d32_sin_1_of_3());
    d32_spectrum y = d32_spectrum_of(d32c_add(x0, sum));
    y.y1 = d32c_sub_i(cosines, sines);
    y.y2 = d32c_add_i(cosines, sines);
    return y;
}

/* a * p + b * q, and the same plus c * r, for real p, q and r. */
D32_FN d32c d32c_combine2(d32c a, d32 p, d32c b, d32 q)
{
    return d32c_add(d32c_scaled(a, p), d32c_scaled(b, q));
}

D32_FN d32c d32c_combine3(d32c a, d32 p, d32c b, d32 q, d32c c, d32 r)
{
    return d32c_add(d32c_combine2(a, p, b, q), d32c_scaled(c, r));
}

D32_FN d32_spectrum d32_butterfly5(d32c x0, d32c x1, d32c x2, d32c x3, d32c x4)
{
    d32 cos1 = d32_cos_1_of_5();
    d32 cos2 = d32_cos_2_of_5();
    d32 sin1 = d32_sin_1_of_5();
    d32 sin2 = d32_sin_2_of_5();
    d32c sum1 = d32c_add(x1, x4);
    d32c sum2 = d32c_add(x2, x3);
    d32c difference1 = d32c_sub(x1, x4);
    d32c difference2 = d32c_sub(x2, x3);
    d32_spectrum y = d32_spectrum_of(d32c_add(x0, d32c_add(sum1, sum2)));

    d32c cosines1 = d32c_add(x0, d32c_combine2(sum1, cos1, sum2, cos2));
    d32c sines1 = d32c_combine2(difference1, sin1, difference2, sin2);
    y.y1 = d32c_sub_i(cosines1, sines1);
    y.y4 = d32c_add_i(cosines1, sines1);

    d32c cosines2 = d32c_add(x0, d32c_combine2(sum1, cos2, sum2, cos1));
    d32c sines2 = d32c_combine2(difference1, sin2, difference2, d32_neg(sin1));
    y.y2 = d32c_sub_i(cosines2, sines2);
    y.y3 = d32c_add_i(cosines2, sines2);
    return y;
}

D32_FN d32_spectrum d32_butterfly7(d32c x0, d32c x1, d32c x2, d32c x3, d32c x4, d32c x5, d32c x6)
{
    d32 cos1 = d32_cos_1_of_7();
    d32 cos2 = d32_cos_2_of_7();
    d32 cos3 = d32_cos_3_of_7();
    d32 sin1 = d32_sin_1_of_7();
    d32 sin2 = d32_sin_2_of_7();
    d32 sin3 = d32_sin_3_of_7();
    d32 sin4 = d32_neg(sin3);
    d32 sin6 = d32_neg(sin1);
    d32c sum1 = d32c_add(x1, x6);
    d32c sum2 = d32c_add(x2, x5);
    d32c sum3 = d32c_add(x3, x4);
    d32c difference1 = d32c_sub(x1, x6);
    d32c difference2 = d32c_sub(x2, x5);
    d32c difference3 = d32c_sub(x3, x4);
    d32_spectrum y = d32_spectrum_of(d32c_add(d32c_add(x0, sum1), d32c_add(sum2, sum3)));

    d32c cosines1 = d32c_add(x0, d32c_combine3(sum2, cos2, sum1, cos1, sum3, cos3));
    d32c sines1 = d32c_combine3(difference3, sin3, difference1, sin1, difference2, sin2);
    y.y1 = d32c_sub_i(cosines1, sines1);
    y.y6 = d32c_add_i(cosines1, sines1);

    d32c cosines2 = d32c_add(x0, d32c_combine3(sum1, cos2, sum3, cos1, sum2, cos3));
    d32c sines2 = d32c_combine3(difference2, sin4, difference3, sin6, difference1, sin2);
    y.y2 = d32c_sub_i(cosines2, sines2);
    y.y5 = d32c_add_i(cosines2, sines2);

    d32c cosines3 = d32c_add(x0, d32c_combine3(sum3, cos2, sum2, cos1, sum1, cos3));
    d32c sines3 = d32c_combine3(difference1, sin3, difference2, sin6, difference3, sin2);
    y.y3 = d32c_sub_i(cosines3, sines3);
    y.y4 = d32c_add_i(cosines3, sines3);
    return y;
}

/* A real signal of length n = 2h is transformed as a complex one, whose parts are its even and its
 * odd terms. From terms k and h - k of that spectrum, this gives twice term k of the real signal's.
 * The twiddle is -i exp(-2 pi i k / n). */
D32_FN d32c d32_untangle(d32c z, d32c mirror, d32c twiddle)
{
    d32c conjugate = d32c_of(mirror.real, d32_neg(mirror.imag));
    return d32c_add(d32c_add(z, conjugate), d32c_mul(d32c_sub(z, conjugate), twiddle));
}

/* The way back, for k < h, with the parts of every operand but the twiddle exchanged, as they are
 * throughout an inverse transform. Only for k = 0 is the twiddle imaginary. The operands are then
 * the ends of the spectrum, whose imaginary parts NumPy ignores. */
D32_FN d32c d32_tangle(d32c z, d32c mirror, d32c twiddle)
{
    d32m is_end = d32_iszero(twiddle.real);
    d32 zero = d32_of(0.0f);
    d32c negated = d32c_of(d32_select(is_end, zero, d32_neg(mirror.real)), d32_neg(mirror.imag));
    return d32_untangle(d32c_of(d32_select(is_end, zero, z.real), z.imag), negated, twiddle);
}

/* A part of a term as a transform returns it: scaled and canonical, with every zero +0, and one NaN
 * for all that is not finite. */
D32_FN d32 d32_finish_term(d32 x, d32 scale)
{
    d32 term = d32_finish_leaf(d32_fused_loose_mul(x, scale));
    return d32_select(d32_isnonfinite(term), d32_word(d32w_nan()), term);
}

#endif
