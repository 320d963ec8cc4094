// Made from the C headers by tools/wgsl.py: change those, not this.

fn d32w_zero() -> f32 {
    return d32w_of(0.0f);
}

fn d32w_one() -> f32 {
    return d32w_of(1.0f);
}

// A shader compiler may delete code in which it can prove a word to be infinite or NaN, and the OR
// of barrier.h leaves the set bits of a constant known. Adding the bits of zero hides them all,
// because in a shader those are the barrier's unknown zero. Elsewhere the sum is a constant.
fn d32w_nonfinite(bits: i32) -> f32 {
    return d32w_from_bits(d32i_add(d32i_of(bits), d32w_bits(d32w_zero())));
}

fn d32w_infinity() -> f32 {
    return d32w_nonfinite(0x7f800000);
}

fn d32w_nan() -> f32 {
    return d32w_nonfinite(0x7fc00000);
}

fn d32m_and_not(a: bool, b: bool) -> bool {
    return d32m_and(a, d32m_not(b));
}

fn d32w_isinf(a: f32) -> bool {
    return d32w_eq(d32w_abs(a), d32w_infinity());
}

fn d32w_isfinite(a: f32) -> bool {
    return d32m_not(d32w_isnonfinite(a));
}

fn d32w_signbit(a: f32) -> bool {
    return d32i_lt(d32w_bits(a), d32i_of(0));
}

fn d32w_isodd(a: f32) -> bool {
    return d32w_signbit(d32w_from_bits(d32i_shl(d32w_bits(a), 31)));
}

// Both give b when either operand is NaN.
fn d32w_min(a: f32, b: f32) -> f32 {
    return d32w_select(d32w_lt(a, b), a, b);
}

fn d32w_max(a: f32, b: f32) -> f32 {
    return d32w_select(d32w_lt(b, a), a, b);
}

fn d32i_neg(n: i32) -> i32 {
    return d32i_sub(d32i_of(0), n);
}

fn d32i_min(a: i32, b: i32) -> i32 {
    return d32i_select(d32i_lt(a, b), a, b);
}

fn d32i_max(a: i32, b: i32) -> i32 {
    return d32i_select(d32i_lt(b, a), a, b);
}

fn d32i_clamp(n: i32, least: i32, most: i32) -> i32 {
    return d32i_min(d32i_max(n, d32i_of(least)), d32i_of(most));
}

// 2^n. Requires: -126 <= n <= 127.
fn d32w_pow2(n: i32) -> f32 {
    return d32w_from_bits(d32i_shl(d32i_add(n, d32i_of(127)), 23));
}

// floor(log2|a|), subnormals included; -151 for zero.
fn d32w_exponent(a: f32) -> i32 {
    let subnormal: bool = d32w_below(a, 0x1p-126f);
    let normal: f32 = d32w_abs(d32w_select(subnormal, d32w_mul(a, d32w_of(0x1p24f)), a));
    let bias: i32 = d32i_select(subnormal, d32i_of(127 + 24), d32i_of(127));
    return d32i_sub(d32i_shr(d32w_bits(normal), 23), bias);
}

// The same, kept where 2^n and 2^-n are both normal. Requires: a is not negative.
fn d32w_normal_exponent(a: f32) -> i32 {
    return d32i_clamp(d32i_sub(d32i_shr(d32w_bits(a), 23), d32i_of(127)), -126, 126);
}

// a * 2^n for any n, rounded once: if an early step rounds, the last one gives zero anyway.
fn d32w_scale2(a: f32, n: i32) -> f32 {
    let last: i32 = d32i_clamp(n, -126, 127);
    let middle: i32 = d32i_clamp(d32i_sub(n, last), -126, 127);
    let first: i32 = d32i_clamp(d32i_sub(d32i_sub(n, last), middle), -126, 127);
    return d32w_mul(d32w_mul(d32w_mul(a, d32w_pow2(first)), d32w_pow2(middle)), d32w_pow2(last));
}

struct d32 {
    hi: f32,
    lo: f32,
}

// Takes the words as they are.
fn d32_pair(hi: f32, lo: f32) -> d32 {
    var x: d32;
    x.hi = hi;
    x.lo = lo;
    return x;
}

fn d32_word(hi: f32) -> d32 {
    return d32_pair(hi, d32w_zero());
}

fn d32_of(value: f32) -> d32 {
    return d32_word(d32w_of(value));
}

fn d32_largest() -> d32 {
    return d32_pair(d32w_of(0x1.fffffep127f), d32w_of(0x1.fffffep102f));
}

// The results of a function that has two.
struct d32_couple {
    first: d32,
    second: d32,
}

fn d32_both(first: d32, second: d32) -> d32_couple {
    var results: d32_couple;
    results.first = first;
    results.second = second;
    return results;
}

fn d32_select(condition: bool, x: d32, y: d32) -> d32 {
    return d32_pair(d32w_select(condition, x.hi, y.hi), d32w_select(condition, x.lo, y.lo));
}

// x, for a step whose result is kept only where `counts`. Elsewhere a single lane gets 1, so that
// a shader is not put in doubt by what it discards; a vector does not spend the select.
fn d32_where_it_counts(counts: bool, x: d32) -> d32 {
    if 1 > 1 {
        return x;
    }
    return d32_select(counts, x, d32_of(1.0f));
}

fn d32_isnan(x: d32) -> bool {
    return d32w_isnan(x.hi);
}

fn d32_isinf(x: d32) -> bool {
    return d32w_isinf(x.hi);
}

fn d32_isfinite(x: d32) -> bool {
    return d32w_isfinite(x.hi);
}

fn d32_isnonfinite(x: d32) -> bool {
    return d32w_isnonfinite(x.hi);
}

fn d32_iszero(x: d32) -> bool {
    return d32w_iszero(x.hi);
}

fn d32_signbit(x: d32) -> bool {
    return d32w_signbit(x.hi);
}

// Makes a zero low word +0, as an infinity's must be. Shader compilers would delete lo + 0.
fn d32_with_plain_zero(x: d32) -> d32 {
    return d32_pair(x.hi, d32w_select(d32w_isnonzero(x.lo), x.lo, d32w_zero()));
}

fn d32_positive(x: d32) -> d32 {
    return x;
}

fn d32_neg(x: d32) -> d32 {
    return d32_with_plain_zero(d32_pair(d32w_neg(x.hi), d32w_neg(x.lo)));
}

// x, negated where `sign` has its sign bit set. A zero low word may change sign.
fn d32_flipsign(x: d32, sign: f32) -> d32 {
    return d32_pair(d32w_flipsign(x.hi, sign), d32w_flipsign(x.lo, sign));
}

fn d32_copysign(x: d32, sign: d32) -> d32 {
    return d32_with_plain_zero(d32_flipsign(x, d32w_flipsign(x.hi, sign.hi)));
}

fn d32_abs(x: d32) -> d32 {
    return d32_copysign(x, d32_of(0.0f));
}

// Kernels end in a sum, and -0 + 0 is +0. This gives the -0 back where `leading`, the same
// operation on the high words, has it. Requires: x is zero where leading is -0.
fn d32_keep_negative_zero(x: d32, leading: f32) -> d32 {
    let negative_zero: bool = d32i_eq(d32w_bits(leading), d32i_of(~0x7fffffff));
    return d32_pair(d32w_select(negative_zero, leading, x.hi), x.lo);
}

// The same in one operation. Requires: x is negative or zero where leading has its sign bit.
fn d32_keep_sign(x: d32, leading: f32) -> d32 {
    return d32_pair(d32w_orsign(x.hi, leading), x.lo);
}

// a + b in 6 operations (Knuth's 2Sum).
// Requires: no step overflows. One can even if a + b does not, when |b| is FLT_MAX.
fn d32_two_sum(a: f32, b: f32) -> d32 {
    let sum: f32 = d32w_add(a, b);
    let b_part: f32 = d32w_sub(sum, a);
    let a_part: f32 = d32w_sub_aside(sum, b_part);
    return d32_pair(sum, d32w_add_aside(d32w_sub_aside(a, a_part), d32w_sub_aside(b, b_part)));
}

// a - b in 6 operations: two_sum(a, -b) but for the sign of a zero.
fn d32_two_diff(a: f32, b: f32) -> d32 {
    let difference: f32 = d32w_sub(a, b);
    let b_part: f32 = d32w_sub(a, difference);
    let a_part: f32 = d32w_add_aside(difference, b_part);
    let error: f32 = d32w_add_aside(d32w_sub_aside(a, a_part), d32w_sub_aside(b_part, b));
    return d32_pair(difference, error);
}

// a + b in 3 operations (Dekker's Fast2Sum).
// Requires: a is a multiple of ulp(b), as when |a| >= |b| or a is zero.
fn d32_fast_two_sum(a: f32, b: f32) -> d32 {
    let sum: f32 = d32w_add(a, b);
    return d32_pair(sum, d32w_sub(b, d32w_sub(sum, a)));
}

fn d32_renormalize(x: d32) -> d32 {
    return d32_fast_two_sum(x.hi, x.lo);
}

// a as two short words (Veltkamp). With a split constant factor = 2^s + 1, hi has 24 - s bits and
// lo has s - 1. Requires: factor * a is finite.
fn d32_split(a: f32, factor: f32) -> d32 {
    let scaled: f32 = d32w_mul(factor, a);
    let hi: f32 = d32w_sub(scaled, d32w_sub(scaled, a));
    return d32_pair(hi, d32w_sub(a, hi));
}

// a * b in 17 operations and no fma (Dekker).
// Requires: as two_prod and split; a product under 2^127, since the halves can round up; and halves
//           of at most 12 bits, so the factor is 4097 or 8193. The first overflows later.
fn d32_two_prod_dekker(a: f32, b: f32, factor: f32) -> d32 {
    let x: d32 = d32_split(a, factor);
    let y: d32 = d32_split(b, factor);
    let product: f32 = d32w_mul(a, b);
    let head: f32 = d32w_sub(d32w_mul(x.hi, y.hi), product);
    let cross: f32 = d32w_add(d32w_add(head, d32w_mul(x.hi, y.lo)), d32w_mul(x.lo, y.hi));
    return d32_pair(product, d32w_add(cross, d32w_mul(x.lo, y.lo)));
}

// a * b in 2 operations.
// Requires: the product is finite, and zero or at least 2^-102.
fn d32_two_prod(a: f32, b: f32) -> d32 {
    if !d32_has_fma() {
        return d32_two_prod_dekker(a, b, d32w_of(4097.0f));
    }
    let product: f32 = d32w_mul(a, b);
    return d32_pair(product, d32w_fma(a, b, d32w_neg(product)));
}

// Exact; every NaN becomes the one NaN.
fn d32_from_float(a: f32) -> d32 {
    return d32_word(d32w_select(d32w_isnan(a), d32w_nan(), a));
}

// The same, but a NaN keeps its sign, as it does in NumPy's casts.
fn d32_widen(a: f32) -> d32 {
    return d32_keep_sign(d32_from_float(a), a);
}

// Exact.
fn d32_from_int(n: i32) -> d32 {
    let low: i32 = d32i_and(n, d32i_of(0xffff));
    return d32_fast_two_sum(d32w_from_int(d32i_sub(n, low)), d32w_from_int(low));
}

// The nearest float32.
fn d32_to_float(x: d32) -> f32 {
    return x.hi;
}

// The canonical pair for a + b: exact for any two words, unless the sum overflows.
fn d32_from_words(a: f32, b: f32) -> d32 {
    let swap: bool = d32w_lt(d32w_abs(a), d32w_abs(b));
    let sum: d32 = d32_fast_two_sum(d32w_select(swap, b, a), d32w_select(swap, a, b));
    let finite: bool = d32_isfinite(sum);
    if d32_is_cold(d32m_any(d32m_not(finite))) {
    }
    let signed_sum: d32 = d32_pair(d32w_select(d32w_iszero(b), a, sum.hi), sum.lo);
    return d32_select(finite, signed_sum, d32_from_float(sum.hi));
}

fn d32_canonicalize(x: d32) -> d32 {
    return d32_from_words(x.hi, x.lo);
}

// The NaN may have either sign, since negation and copysign set it.
fn d32_iscanonical(x: d32) -> bool {
    let finite: bool = d32m_and(d32_isfinite(x), d32w_eq(d32w_add(x.hi, x.lo), x.hi));
    let the_nan: bool = d32i_eq(d32w_bits(d32w_abs(x.hi)), d32w_bits(d32w_nan()));
    return d32m_or(finite, d32m_and(d32m_or(d32_isinf(x), the_nan), d32w_iszero(x.lo)));
}

// x rounded to odd: x.hi if that is exact or odd, and otherwise its neighbour on the side of
// x.lo. Rounding this to 22 bits or fewer rounds x correctly (Boldo and Melquiond).
// FLT_MAX is odd, so a finite x stays finite.
fn d32_to_odd_hi(x: d32) -> f32 {
    let step_inward: i32 = d32i_shr(d32w_bits(d32w_flipsign(x.lo, x.hi)), 31);
    let odd: i32 = d32i_or(d32i_add(d32w_bits(x.hi), step_inward), d32i_of(1));
    return d32w_select(d32w_isnonzero(x.lo), d32w_from_bits(odd), x.hi);
}

// The exact sum of the high words plus that of the low words, as two words.
fn d32_merge_loosely(high: d32, low: d32) -> d32 {
    let head: d32 = d32_fast_two_sum(high.hi, d32w_add_aside(high.lo, low.hi));
    return d32_pair(head.hi, d32w_add_aside(low.lo, head.lo));
}

fn d32_merge_sums(high: d32, low: d32) -> d32 {
    return d32_renormalize(d32_merge_loosely(high, low));
}

// x + y and x - y in 20 operations.
// Error:  relative, at most 3u^2 / (1 - 4u), even under cancellation.
// Worst:  2.999999u^2 at (1, 0x1.fffffep-25) + (-0x1.fffffep-2, -0x1.fffffcp-50).
// Source: JMP, Algorithm 6, Theorem 3.1.
fn d32_add_dd(x: d32, y: d32) -> d32 {
    return d32_merge_sums(d32_two_sum(x.hi, y.hi), d32_two_sum(x.lo, y.lo));
}

fn d32_sub_dd(x: d32, y: d32) -> d32 {
    return d32_merge_sums(d32_two_diff(x.hi, y.hi), d32_two_diff(x.lo, y.lo));
}

// x + y and x - y in 11 operations.
// Error: at most 3u^2 (|x| + |y|) to first order, from the two roundings of terms that are at
//        most u and 2u times |x| + |y|. Under cancellation there is no relative bound.
fn d32_add_dd_fast(x: d32, y: d32) -> d32 {
    let high: d32 = d32_two_sum(x.hi, y.hi);
    return d32_fast_two_sum(high.hi, d32w_add(d32w_add(x.lo, y.lo), high.lo));
}

fn d32_sub_dd_fast(x: d32, y: d32) -> d32 {
    let high: d32 = d32_two_diff(x.hi, y.hi);
    return d32_fast_two_sum(high.hi, d32w_add(d32w_sub(x.lo, y.lo), high.lo));
}

// x * y - x.hi * y.hi, and the same without x.lo * y.lo.
fn d32_cross_terms(x: d32, y: d32) -> f32 {
    return d32w_fma(x.lo, y.hi, d32w_fma(x.hi, y.lo, d32w_mul(x.lo, y.lo)));
}

fn d32_cross_terms_fast(x: d32, y: d32) -> f32 {
    return d32w_fma(x.lo, y.hi, d32w_mul(x.hi, y.lo));
}

// x * y in 9 operations. Swapping the operands changes a quarter of the results.
// Error:  relative, at most 4u^2.
// Source: JMP, Algorithm 12; the bound is MR's.
fn d32_mul_dd(x: d32, y: d32) -> d32 {
    let high: d32 = d32_two_prod(x.hi, y.hi);
    return d32_fast_two_sum(high.hi, d32w_add(high.lo, d32_cross_terms(x, y)));
}

// x * y in 8 operations, without x.lo * y.lo.
// Error:  relative, at most 5u^2.
// Worst:  4.999u^2 at (0x1.000862p0, 0x1.ffe922p-25) * (0x1.000006p0, 0x1.fffffep-25).
// Source: JMP, Algorithm 11; the bound is MR's.
fn d32_mul_dd_fast(x: d32, y: d32) -> d32 {
    let high: d32 = d32_two_prod(x.hi, y.hi);
    return d32_fast_two_sum(high.hi, d32w_add(high.lo, d32_cross_terms_fast(x, y)));
}

// x * y from its cross terms summed in both orders, so that x * y == y * x, in 12 operations.
// Error: that of mul_dd or mul_dd_fast. Rounding is monotonic, so the mean of the two sums lies
//        between them, and the result between those for (x, y) and (y, x).
fn d32_mul_commuting(x: d32, y: d32, cross: f32, swapped_cross: f32) -> d32 {
    let high: d32 = d32_two_prod(x.hi, y.hi);
    let low: f32 = d32w_fma(d32w_add(cross, swapped_cross), d32w_of(0.5f), high.lo);
    return d32_fast_two_sum(high.hi, low);
}

fn d32_mul_dd_commuting(x: d32, y: d32) -> d32 {
    return d32_mul_commuting(x, y, d32_cross_terms(x, y), d32_cross_terms(y, x));
}

// x * y + z in 56 operations. Every term of order u M is added exactly, so the only rounding of
// order u^2 M is the last sum, of a term that is at most 2u M.
// Requires: M = max(|x.hi * y.hi|, |z.hi|) lies in [2^-77, 2^126].
// Error:    at most 2u^2 (1 + 80u) M; docs/accuracy.md has the proof.
fn d32_fma_dd(x: d32, y: d32, z: d32) -> d32 {
    let high: d32 = d32_two_prod(x.hi, y.hi);
    let left: d32 = d32_two_prod(x.hi, y.lo);
    let right: d32 = d32_two_prod(x.lo, y.hi);
    let lead: d32 = d32_two_sum(high.hi, z.hi);
    let with_high: d32 = d32_two_sum(lead.lo, high.lo);
    let with_left: d32 = d32_two_sum(with_high.hi, left.hi);
    let with_right: d32 = d32_two_sum(with_left.hi, right.hi);
    let middle: d32 = d32_two_sum(with_right.hi, z.lo);
    let sum_errors: f32 = d32w_add(d32w_add(with_high.lo, with_left.lo), d32w_add(with_right.lo, middle.lo));
    let product_errors: f32 = d32w_fma(x.lo, y.lo, d32w_add(left.lo, right.lo));
    let head: d32 = d32_two_sum(lead.hi, middle.hi);
    return d32_two_sum(head.hi, d32w_add(head.lo, d32w_add(sum_errors, product_errors)));
}

// x * y in 4 operations, as two words that are not renormalized.
fn d32_loose_mul(x: d32, y: d32) -> d32 {
    let high: d32 = d32_two_prod(x.hi, y.hi);
    return d32_pair(high.hi, d32w_fma(x.hi, y.lo, d32w_fma(x.lo, y.hi, high.lo)));
}

// x * power, for a power of two. Exact while both words stay in range.
fn d32_times_pow2(x: d32, power: f32) -> d32 {
    return d32_pair(d32w_mul(x.hi, power), d32w_mul(x.lo, power));
}

// x * 2^n. Exact while both words stay in range.
fn d32_scale2(x: d32, n: i32) -> d32 {
    return d32_pair(d32w_scale2(x.hi, n), d32w_scale2(x.lo, n));
}

// The terms fall in size, but may overlap.
struct d32_triple {
    first: f32,
    second: f32,
    third: f32,
}

fn d32_terms(first: f32, second: f32, third: f32) -> d32_triple {
    var sum: d32_triple;
    sum.first = first;
    sum.second = second;
    sum.third = third;
    return sum;
}

// The first two words as a canonical pair.
fn d32t_head(a: d32_triple) -> d32 {
    return d32_fast_two_sum(a.first, a.second);
}

fn d32t_of(x: d32) -> d32_triple {
    return d32_terms(x.hi, x.lo, d32w_zero());
}

fn d32t_constant(first: f32, second: f32, third: f32) -> d32_triple {
    return d32_terms(d32w_of(first), d32w_of(second), d32w_of(third));
}

fn d32t_select(condition: bool, a: d32_triple, b: d32_triple) -> d32_triple {
    return d32_terms(d32w_select(condition, a.first, b.first), d32w_select(condition, a.second, b.second), d32w_select(condition, a.third, b.third));
}

fn d32t_flipsign(a: d32_triple, sign: f32) -> d32_triple {
    return d32_terms(d32w_flipsign(a.first, sign), d32w_flipsign(a.second, sign), d32w_flipsign(a.third, sign));
}

fn d32t_neg(a: d32_triple) -> d32_triple {
    return d32_terms(d32w_neg(a.first), d32w_neg(a.second), d32w_neg(a.third));
}

fn d32t_times_pow2(a: d32_triple, power: f32) -> d32_triple {
    return d32_terms(d32w_mul(a.first, power), d32w_mul(a.second, power), d32w_mul(a.third, power));
}

// The same sum with less overlap, as is needed after cancellation.
fn d32t_tighten(a: d32_triple) -> d32_triple {
    let tail: d32 = d32_two_sum(a.second, a.third);
    let head: d32 = d32_fast_two_sum(a.first, tail.hi);
    return d32_terms(head.hi, head.lo, tail.lo);
}

fn d32t_add(a: d32_triple, b: d32_triple) -> d32_triple {
    let high: d32 = d32_two_sum(a.first, b.first);
    let low: d32 = d32_two_sum(a.second, b.second);
    let middle: d32 = d32_two_sum(high.lo, low.hi);
    let errors: f32 = d32w_add(d32w_add(a.third, b.third), low.lo);
    return d32_terms(high.hi, middle.hi, d32w_add(errors, middle.lo));
}

fn d32t_add_word(a: d32_triple, b: f32) -> d32_triple {
    let high: d32 = d32_two_sum(a.first, b);
    let middle: d32 = d32_two_sum(high.lo, a.second);
    return d32_terms(high.hi, middle.hi, d32w_add(a.third, middle.lo));
}

// a + b, where b is so much the smaller that its low word belongs with the third.
fn d32t_add_small(a: d32_triple, b: d32) -> d32_triple {
    let high: d32 = d32_fast_two_sum(a.first, b.hi);
    let middle: d32 = d32_two_sum(high.lo, a.second);
    return d32_terms(high.hi, middle.hi, d32w_add(d32w_add(a.third, b.lo), middle.lo));
}

fn d32t_mul_word(a: d32_triple, b: f32) -> d32_triple {
    let high: d32 = d32_two_prod(a.first, b);
    let low: d32 = d32_two_prod(a.second, b);
    let middle: d32 = d32_two_sum(high.lo, low.hi);
    return d32_terms(high.hi, middle.hi, d32w_add(d32w_fma(a.third, b, low.lo), middle.lo));
}

fn d32t_mul(a: d32_triple, b: d32_triple) -> d32_triple {
    let lead: d32_triple = d32t_mul_word(a, b.first);
    let cross: d32 = d32_two_prod(a.first, b.second);
    let middle: d32 = d32_two_sum(lead.second, cross.hi);
    let low: f32 = d32w_fma(a.first, b.third, d32w_fma(a.second, b.second, cross.lo));
    return d32_terms(lead.first, middle.hi, d32w_add(d32w_add(lead.third, low), middle.lo));
}

fn d32t_square(x: d32) -> d32_triple {
    let high: d32 = d32_two_prod(x.hi, x.hi);
    let cross: d32 = d32_two_prod(d32w_add(x.hi, x.hi), x.lo);
    let middle: d32 = d32_two_sum(high.lo, cross.hi);
    return d32_terms(high.hi, middle.hi, d32w_add(d32w_fma(x.lo, x.lo, cross.lo), middle.lo));
}

// The sum as two words, with one rounding. They are the nearest pair unless d32_near_tie.
fn d32_two_words(sum: d32_triple) -> d32 {
    let head: d32 = d32t_head(sum);
    return d32_pair(head.hi, d32w_add(head.lo, sum.third));
}

// x.hi, or its neighbour if x.lo reaches about half way there.
fn d32_rival_hi(x: d32) -> f32 {
    return d32w_fma(x.lo, d32w_of(0x1.000002p0f), x.hi);
}

// Also true if x.lo is not finite.
fn d32_near_tie(x: d32) -> bool {
    return d32w_ne(d32_rival_hi(x), x.hi);
}

// The pair nearest to the sum. A low word past half an ulp of the high one is rounded twice as
// coarsely as it need be, which would cost 1 / (1 - 2^-24) half an ulp48; so this also tries the
// next high word, and keeps the one that leaves less.
fn d32_nearest(sum: d32_triple) -> d32 {
    let head: d32 = d32t_head(sum);
    let tail: d32 = d32_fast_two_sum(head.lo, sum.third);
    let words: d32 = d32_pair(head.hi, tail.hi);
    let rival: f32 = d32_rival_hi(words);
    let left: f32 = d32w_add(d32w_sub(tail.hi, d32w_sub(rival, head.hi)), tail.lo);
    let better: bool = d32w_lt(d32w_abs(left), d32w_abs(words.lo));
    return d32_renormalize(d32_select(better, d32_pair(rival, left), words));
}

// (x - quotient * y) / y, from a rounded residual. Needed even when y.lo is zero.
fn d32_div_correction(x: d32, y: d32, quotient: d32) -> f32 {
    let residual: d32 = d32_sub_dd(x, d32_mul_dd(quotient, y));
    return d32w_div(d32w_add(residual.hi, residual.lo), y.hi);
}

// x / y, corrected once.
// Error: measured, 7.95 ulp48.
fn d32_div_dd(x: d32, y: d32) -> d32 {
    let leading: f32 = d32w_div(x.hi, y.hi);
    return d32_fast_two_sum(leading, d32_div_correction(x, y, d32_word(leading)));
}

fn d32_inv_dd(y: d32) -> d32 {
    return d32_div_dd(d32_of(1.0f), y);
}

// x / y, corrected twice.
// Error: measured, 3.96 ulp48.
fn d32_div_dd_refined(x: d32, y: d32) -> d32 {
    let quotient: d32 = d32_div_dd(x, y);
    return d32_add_dd(quotient, d32_word(d32_div_correction(x, y, quotient)));
}

// x / y to 84u^3, from an exact residual.
// Requires: first = x.hi / y.hi and inverse = 1 / y.hi.
fn d32_div_triple(x: d32, y: d32, first: f32, inverse: f32) -> d32_triple {
    let remainder: f32 = d32w_fnma(first, y.hi, x.hi);
    let partial: d32 = d32_fast_two_sum(remainder, x.lo);
    let cross: d32 = d32_two_prod(first, y.lo);
    let residual: d32 = d32_two_diff(partial.hi, cross.hi);
    let second: f32 = d32w_mul(residual.hi, inverse);
    let errors: f32 = d32w_fnma(second, y.lo, d32w_sub(partial.lo, cross.lo));
    let rest: f32 = d32w_add(d32w_add(d32w_fnma(second, y.hi, residual.hi), residual.lo), errors);
    return d32_terms(first, second, d32w_mul(rest, inverse));
}

// A low word under about 2^-40 of the second term is the division's own noise. Kept, it would
// make 16777241 / 41 truncate to 409200.
fn d32_drop_noise(quotient: d32, second: f32) -> d32 {
    let real: bool = d32w_ne(d32w_fma(quotient.lo, d32w_of(0x1p16f), second), second);
    return d32_pair(quotient.hi, d32w_select(real, quotient.lo, d32w_zero()));
}

// x / y, all but correctly rounded.
// Error: at most 0.2501 ulp48, where the nearest pair has 0.25; see docs/accuracy.md.
fn d32_div_dd_nearest(x: d32, y: d32) -> d32 {
    let quotient: d32_triple = d32_div_triple(x, y, d32w_div(x.hi, y.hi), d32w_div(d32w_one(), y.hi));
    return d32_drop_noise(d32_nearest(quotient), quotient.second);
}

// sqrt(x), corrected once from a rounded residual. Requires: x > 0.
// Error: measured, 1.72 ulp48.
fn d32_sqrt_dd(x: d32) -> d32 {
    let root: f32 = d32w_sqrt(x.hi);
    let residual: d32 = d32_sub_dd(x, d32_two_prod(root, root));
    let correction: f32 = d32w_div(d32w_add(residual.hi, residual.lo), d32w_add(root, root));
    return d32_fast_two_sum(root, correction);
}

// sqrt(x) to 33u^3, from an exact residual. Requires: x > 0.
fn d32_sqrt_triple(x: d32) -> d32_triple {
    let first: f32 = d32w_sqrt(x.hi);
    let slope: f32 = d32w_div(d32w_of(0.5f), first);
    let remainder: f32 = d32w_fnma(first, first, x.hi);
    let residual: d32 = d32_fast_two_sum(remainder, x.lo);
    let second: f32 = d32w_mul(residual.hi, slope);
    let linear: f32 = d32w_fnma(second, d32w_add(first, first), residual.hi);
    let rest: f32 = d32w_fnma(second, second, d32w_add(linear, residual.lo));
    return d32_terms(first, second, d32w_mul(rest, slope));
}

// sqrt(x), all but correctly rounded. Requires: x > 0.
// Error: as d32_div_dd_nearest.
fn d32_sqrt_dd_nearest(x: d32) -> d32 {
    return d32_nearest(d32_sqrt_triple(x));
}

// The heads divide as pairs do, and the third words enter to first order.
fn d32t_div(a: d32_triple, b: d32_triple) -> d32_triple {
    let x: d32 = d32t_head(a);
    let y: d32 = d32t_head(b);
    let inverse: f32 = d32w_div(d32w_one(), y.hi);
    let heads: d32_triple = d32_div_triple(x, y, d32w_div(x.hi, y.hi), inverse);
    let thirds: f32 = d32w_fnma(heads.first, b.third, a.third);
    return d32_terms(heads.first, heads.second, d32w_fma(thirds, inverse, heads.third));
}

// Zero gives zero.
fn d32t_sqrt(a: d32_triple) -> d32_triple {
    let x: d32 = d32t_head(a);
    let head: d32_triple = d32_sqrt_triple(x);
    let third: f32 = d32w_fma(a.third, d32w_div(d32w_of(0.5f), head.first), head.third);
    return d32t_select(d32_iszero(x), d32t_of(d32_of(0.0f)), d32_terms(head.first, head.second, third));
}

fn d32_eq(x: d32, y: d32) -> bool {
    return d32m_and(d32w_eq(x.hi, y.hi), d32w_eq(x.lo, y.lo));
}

fn d32_equals(x: d32, value: f32) -> bool {
    return d32_eq(x, d32_of(value));
}

fn d32_ne(x: d32, y: d32) -> bool {
    return d32m_not(d32_eq(x, y));
}

fn d32_lt(x: d32, y: d32) -> bool {
    return d32m_or(d32w_lt(x.hi, y.hi), d32m_and(d32w_eq(x.hi, y.hi), d32w_lt(x.lo, y.lo)));
}

fn d32_le(x: d32, y: d32) -> bool {
    return d32m_or(d32w_lt(x.hi, y.hi), d32m_and(d32w_eq(x.hi, y.hi), d32w_le(x.lo, y.lo)));
}

fn d32_gt(x: d32, y: d32) -> bool {
    return d32_lt(y, x);
}

fn d32_ge(x: d32, y: d32) -> bool {
    return d32_le(y, x);
}

// Any value but zero is true, even NaN.
fn d32_logical_and(x: d32, y: d32) -> bool {
    return d32m_not(d32m_or(d32_iszero(x), d32_iszero(y)));
}

fn d32_logical_or(x: d32, y: d32) -> bool {
    return d32m_not(d32m_and(d32_iszero(x), d32_iszero(y)));
}

fn d32_logical_xor(x: d32, y: d32) -> bool {
    return d32m_and_not(d32_logical_or(x, y), d32_logical_and(x, y));
}

// NaN if either is.
fn d32_maximum(x: d32, y: d32) -> d32 {
    return d32_select(d32m_or(d32_lt(x, y), d32_isnan(y)), y, x);
}

fn d32_minimum(x: d32, y: d32) -> d32 {
    return d32_select(d32m_or(d32_lt(y, x), d32_isnan(y)), y, x);
}

fn d32_clip(x: d32, least: d32, most: d32) -> d32 {
    return d32_minimum(d32_maximum(x, least), most);
}

// NaN only if both are.
fn d32_fmax(x: d32, y: d32) -> d32 {
    return d32_select(d32m_or(d32_lt(x, y), d32_isnan(x)), y, x);
}

fn d32_fmin(x: d32, y: d32) -> d32 {
    return d32_select(d32m_or(d32_lt(y, x), d32_isnan(x)), y, x);
}

// From 2^23 up, a float32 has no fraction.
fn d32w_rint(a: f32) -> f32 {
    let shift: f32 = d32w_of(0x1p23f);
    let rounded: f32 = d32w_flipsign(d32w_sub(d32w_add(d32w_abs(a), shift), shift), a);
    return d32w_select(d32w_below(a, 0x1p23f), rounded, a);
}

fn d32w_floor(a: f32) -> f32 {
    let nearest: f32 = d32w_rint(a);
    return d32w_select(d32w_lt(a, nearest), d32w_sub(nearest, d32w_one()), nearest);
}

fn d32_isinteger(x: d32) -> bool {
    return d32m_and(d32w_eq(d32w_rint(x.hi), x.hi), d32w_eq(d32w_rint(x.lo), x.lo));
}

// x rounded, given each word rounded. The low word counts only if the high one was an integer.
fn d32_join_rounded(x: d32, hi: f32, lo: f32) -> d32 {
    let sum: d32 = d32_fast_two_sum(hi, d32w_select(d32w_eq(hi, x.hi), lo, d32w_zero()));
    return d32_select(d32_isfinite(x), d32_keep_sign(sum, x.hi), x);
}

fn d32_floor(x: d32) -> d32 {
    return d32_join_rounded(x, d32w_floor(x.hi), d32w_floor(x.lo));
}

fn d32_ceil(x: d32) -> d32 {
    return d32_neg(d32_floor(d32_neg(x)));
}

fn d32_trunc(x: d32) -> d32 {
    return d32_copysign(d32_floor(d32_abs(x)), x);
}

// Ties to even. A tie in lo needs no care, because a canonical hi is then even.
fn d32_rint(x: d32) -> d32 {
    let nearest: f32 = d32w_rint(x.hi);
    let fraction: f32 = d32w_sub(x.hi, nearest);
    let past_tie: bool = d32m_and(d32w_eq(d32w_abs(fraction), d32w_of(0.5f)), d32w_lt(d32w_zero(), d32w_flipsign(x.lo, fraction)));
    let hi: f32 = d32w_select(past_tie, d32w_add(x.hi, fraction), nearest);
    return d32_join_rounded(x, hi, d32w_rint(x.lo));
}

// x * 2^n as the nearest pair, for finite x and |n| < 2^30. Signals only for `lanes`.
fn d32_rescale(lanes: bool, x: d32, n: i32) -> d32 {
    let words: d32 = d32_scale2(x, n);
    let normal: d32 = d32_keep_sign(d32_renormalize(words), x.hi);
    let small: bool = d32m_and(d32w_below(words.hi, 0x1p-125f), d32w_isnonzero(x.hi));
    if !d32m_any(d32m_or(small, d32_isinf(words))) {
        return normal;
    }
    let quanta: d32 = d32_scale2(x, d32i_add(n, d32i_of(149)));
    let whole: d32 = d32_rint(quanta);
    let subnormal: d32 = d32_word(d32w_scale2(whole.hi, d32i_of(-149)));
    let huge: bool = d32_isinf(words);
    let tiny: bool = d32m_and(d32w_below(quanta.hi, 0x1p23f), d32w_isnonzero(x.hi));
    let inexact: bool = d32m_or(d32_ne(whole, quanta), d32_iszero(whole));
    return d32_select(huge, d32_word(words.hi), d32_select(tiny, subnormal, normal));
}

// x / 2^exponent(x.hi), so that 1 <= |hi| < 2. It loses only what lies 2^-149 below hi.
fn d32_significand(x: d32) -> d32 {
    return d32_scale2(x, d32i_neg(d32w_exponent(x.hi)));
}

// Puts the float32 result `word` in the lanes where IEEE 754 fixes the answer. A NaN there that
// came from no NaN operand is an invalid operation.
fn d32_special(lanes: bool, word: f32, nan_operand: bool, others: d32) -> d32 {
    return d32_select(lanes, d32_from_float(word), others);
}

fn d32_both_finite(x: d32, y: d32) -> bool {
    return d32m_and(d32_isfinite(x), d32_isfinite(y));
}

fn d32_either_nan(x: d32, y: d32) -> bool {
    return d32m_or(d32_isnan(x), d32_isnan(y));
}

// A step can overflow although the sum is finite, as in (FLT_MAX, -2^102) + 2^103.
fn d32_add_rare(x: d32, y: d32, sum: d32) -> d32 {
    let finite: bool = d32_both_finite(x, y);
    let retry: bool = d32m_and_not(finite, d32_isfinite(sum));
    let result: d32 = d32_special(d32m_not(finite), d32w_add(x.hi, y.hi), d32_either_nan(x, y), sum);
    if !d32m_any(retry) {
        return result;
    }
    let quarter: f32 = d32w_of(0.25f);
    let scaled: d32 = d32_add_dd(d32_times_pow2(x, quarter), d32_times_pow2(y, quarter));
    return d32_select(retry, d32_rescale(retry, scaled, d32i_of(2)), result);
}

fn d32_guard_sum(x: d32, y: d32, sum: d32) -> d32 {
    if d32_is_cold(d32m_any(d32_isnonfinite(sum))) {
        return d32_add_rare(x, y, sum);
    }
    return sum;
}

fn d32_add(x: d32, y: d32) -> d32 {
    return d32_guard_sum(x, y, d32_keep_sign(d32_add_dd(x, y), d32w_add(x.hi, y.hi)));
}

fn d32_sub(x: d32, y: d32) -> d32 {
    return d32_guard_sum(x, d32_neg(y), d32_keep_sign(d32_sub_dd(x, y), d32w_sub(x.hi, y.hi)));
}

// The fast kernels can cancel to zero when the high words do not.
fn d32_add_fast(x: d32, y: d32) -> d32 {
    let sum: d32 = d32_keep_negative_zero(d32_add_dd_fast(x, y), d32w_add(x.hi, y.hi));
    return d32_guard_sum(x, y, sum);
}

fn d32_sub_fast(x: d32, y: d32) -> d32 {
    let difference: d32 = d32_keep_negative_zero(d32_sub_dd_fast(x, y), d32w_sub(x.hi, y.hi));
    return d32_guard_sum(x, d32_neg(y), difference);
}

// The product overflowed, or is so small that its error terms underflow.
fn d32_mul_rare(rare: bool, x: d32, y: d32, product: d32) -> d32 {
    let finite: bool = d32_both_finite(x, y);
    let retry: bool = d32m_and(rare, finite);
    let result: d32 = d32_special(d32m_not(finite), d32w_mul(x.hi, y.hi), d32_either_nan(x, y), product);
    if !d32m_any(retry) {
        return result;
    }
    let scaled: d32 = d32_mul_dd_commuting(d32_significand(x), d32_significand(y));
    let exponent: i32 = d32i_add(d32w_exponent(x.hi), d32w_exponent(y.hi));
    return d32_select(retry, d32_rescale(retry, scaled, exponent), result);
}

fn d32_guard_product(x: d32, y: d32, unsigned_product: d32) -> d32 {
    let product: d32 = d32_keep_sign(unsigned_product, d32w_mul(x.hi, y.hi));
    let tiny: bool = d32m_and(d32w_below(unsigned_product.hi, 0x1p-98f), d32w_isnonzero(d32w_min_abs(x.hi, y.hi)));
    let rare: bool = d32m_or(tiny, d32_isnonfinite(unsigned_product));
    if d32_is_cold(d32m_any(rare)) {
        return d32_mul_rare(rare, x, y, product);
    }
    return product;
}

// x * y == y * x and (-x) * y == -(x * y), always.
fn d32_mul(x: d32, y: d32) -> d32 {
    return d32_guard_product(x, y, d32_mul_dd_commuting(x, y));
}

fn d32_mul_fast(x: d32, y: d32) -> d32 {
    let product: d32 = d32_mul_commuting(x, y, d32_cross_terms_fast(x, y), d32_cross_terms_fast(y, x));
    return d32_guard_product(x, y, product);
}

fn d32_square(x: d32) -> d32 {
    return d32_guard_product(x, x, d32_mul_dd(x, x));
}

// Whether neither is zero, infinite or NaN.
fn d32_both_ordinary(x: d32, y: d32) -> bool {
    return d32m_and_not(d32_both_finite(x, y), d32m_or(d32_iszero(x), d32_iszero(y)));
}

// d32_special for a quotient, where `word` is x.hi / y.hi.
fn d32_div_special(lanes: bool, x: d32, y: d32, word: f32, others: d32) -> d32 {
    return d32_special(lanes, word, d32_either_nan(x, y), others);
}

// The numerator or the quotient is tiny, or a step overflowed: 1 / y.hi for a tiny divisor, or
// x.hi / y.hi for 2^127 / (0.5, 2^-25), which is finite. Or the quotient is next to a tie.
fn d32_div_rare(tiny: bool, x: d32, y: d32) -> d32 {
    let word: f32 = d32w_div(x.hi, y.hi);
    let quotient: d32 = d32_keep_sign(d32_div_dd_nearest(d32_select(tiny, d32_of(0.0f), x), y), word);
    let rare: bool = d32m_or(tiny, d32_isnonfinite(quotient));
    let ordinary: bool = d32_both_ordinary(x, y);
    let retry: bool = d32m_and(rare, ordinary);
    let result: d32 = d32_div_special(d32m_and_not(rare, ordinary), x, y, word, quotient);
    if !d32m_any(retry) {
        return result;
    }
    let scaled: d32 = d32_div_dd_nearest(d32_significand(x), d32_significand(y));
    let exponent: i32 = d32i_sub(d32w_exponent(x.hi), d32w_exponent(y.hi));
    return d32_select(retry, d32_rescale(retry, scaled, exponent), result);
}

// The lanes in which the residual would underflow. `leading` is x.hi / y.hi.
fn d32_is_tiny_division(x: d32, leading: f32) -> bool {
    let small: bool = d32w_lt(d32w_min_abs(x.hi, leading), d32w_of(0x1p-88f));
    return d32m_and(small, d32w_isnonzero(x.hi));
}

// Takes x.hi / y.hi and 1 / y.hi, so that a loop can start them early.
fn d32_finish_div(x: d32, y: d32, leading: f32, inverse: f32) -> d32 {
    let tiny: bool = d32_is_tiny_division(x, leading);
    let terms: d32_triple = d32_div_triple(x, y, leading, inverse);
    let words: d32 = d32_two_words(terms);
    var quotient: d32 = d32_keep_sign(d32_drop_noise(words, terms.second), leading);
    var rare: bool = d32m_or(tiny, d32_near_tie(words));
    if d32m_any(d32m_and_not(rare, tiny)) {
        quotient = d32_keep_sign(d32_drop_noise(d32_nearest(terms), terms.second), leading);
        rare = d32_isnonfinite(quotient);
    }
    if d32_is_cold(d32m_any(rare)) {
        if (1 > 1) & !d32m_any(d32m_and(rare, d32_both_ordinary(x, y))) {
            return d32_div_special(rare, x, y, leading, quotient);
        }
        return d32_div_rare(tiny, x, y);
    }
    return quotient;
}

// Exact for x / 1, and for integers below 2^48 that divide evenly.
fn d32_div(x: d32, y: d32) -> d32 {
    return d32_finish_div(x, y, d32w_div(x.hi, y.hi), d32w_div(d32w_one(), y.hi));
}

fn d32_inv(y: d32) -> d32 {
    return d32_div(d32_of(1.0f), y);
}

fn d32_sqrt_rare(rare: bool, x: d32, root: d32) -> d32 {
    let tiny: bool = d32m_and(d32w_lt(d32w_zero(), x.hi), d32w_below(x.hi, 0x1p-88f));
    let result: d32 = d32_special(d32m_and_not(rare, tiny), d32w_sqrt(x.hi), d32_isnan(x), root);
    if !d32m_any(tiny) {
        return result;
    }
    let scaled: d32 = d32_sqrt_dd_nearest(d32_times_pow2(x, d32w_of(0x1p64f)));
    return d32_select(tiny, d32_times_pow2(scaled, d32w_of(0x1p-32f)), result);
}

fn d32_sqrt(x: d32) -> d32 {
    if (1 == 1) & d32m_any(d32_iszero(x)) {
        return x;
    }
    let root: d32 = d32_select(d32_iszero(x), x, d32_sqrt_dd_nearest(x));
    let ordinary: bool = d32m_and(d32w_le(d32w_of(0x1p-88f), x.hi), d32w_lt(x.hi, d32w_infinity()));
    let rare: bool = d32m_not(d32m_or(ordinary, d32_iszero(x)));
    if d32_is_cold(d32m_any(rare)) {
        return d32_sqrt_rare(rare, x, root);
    }
    return root;
}

// Brings the larger of x * y and z next to 1.
fn d32_fma_rare(rare: bool, x: d32, y: d32, z: d32, sum: d32) -> d32 {
    let finite: bool = d32m_and(d32_both_finite(x, y), d32_isfinite(z));
    let retry: bool = d32m_and(rare, finite);
    let nan_operand: bool = d32m_or(d32_either_nan(x, y), d32_isnan(z));
    let result: d32 = d32_special(d32m_not(finite), d32w_fma(x.hi, y.hi, z.hi), nan_operand, sum);
    if !d32m_any(retry) {
        return result;
    }
    let of_zero: i32 = d32i_of(-1000);
    let of_factors: i32 = d32i_add(d32w_exponent(x.hi), d32w_exponent(y.hi));
    let of_product: i32 = d32i_select(d32m_or(d32_iszero(x), d32_iszero(y)), of_zero, of_factors);
    let exponent: i32 = d32i_max(of_product, d32i_select(d32_iszero(z), of_zero, d32w_exponent(z.hi)));
    let scaled: d32 = d32_fma_dd(d32_scale2(d32_significand(x), d32i_sub(of_product, exponent)), d32_significand(y), d32_scale2(z, d32i_neg(exponent)));
    return d32_select(retry, d32_rescale(retry, scaled, exponent), result);
}

// x * y + z, with the bound of d32_fma_dd for any M.
fn d32_fma(x: d32, y: d32, z: d32) -> d32 {
    let product: f32 = d32w_mul(x.hi, y.hi);
    let sum: d32 = d32_keep_negative_zero(d32_fma_dd(x, y, z), d32w_add(product, z.hi));
    let all_zero: bool = d32m_and(d32m_or(d32_iszero(x), d32_iszero(y)), d32_iszero(z));
    let tiny: bool = d32m_and(d32w_below(product, 0x1p-77f), d32w_below(z.hi, 0x1p-77f));
    let rare: bool = d32m_or(d32m_and_not(tiny, all_zero), d32_isnonfinite(sum));
    if d32_is_cold(d32m_any(rare)) {
        return d32_fma_rare(rare, x, y, z, sum);
    }
    return sum;
}

// -1, 0, 1 or NaN.
fn d32_sign(x: d32) -> d32 {
    let unit: f32 = d32w_select(d32_iszero(x), d32w_zero(), d32w_orsign(d32w_one(), x.hi));
    return d32_word(d32w_select(d32_isnan(x), d32w_nan(), unit));
}

fn d32_heaviside(x: d32, at_zero: d32) -> d32 {
    let step: f32 = d32w_select(d32_signbit(x), d32w_zero(), d32w_one());
    return d32_select(d32_iszero(x), at_zero, d32_word(d32w_select(d32_isnan(x), d32w_nan(), step)));
}

// The fraction and the whole part, both exact and with the sign of x.
fn d32_modf(x: d32) -> d32_couple {
    let whole: d32 = d32_trunc(x);
    let of_nonfinite: d32 = d32_select(d32_isnan(x), x, d32_of(0.0f));
    return d32_both(d32_copysign(d32_select(d32_isnonfinite(x), of_nonfinite, d32_sub_dd(x, whole)), x), whole);
}

// Whether hi is a power of two that lo pulls into the binade below.
fn d32_is_below_binade(x: d32) -> bool {
    let power_of_two: bool = d32i_eq(d32i_shl(d32w_bits(x.hi), 9), d32i_of(0));
    return d32m_and(power_of_two, d32w_lt(d32w_flipsign(x.lo, x.hi), d32w_zero()));
}

// log2 of ulp48(x), or of the quantum.
fn d32_ulp_exponent(x: d32, below_binade: bool) -> i32 {
    return d32i_max(d32i_sub(d32w_exponent(x.hi), d32i_select(below_binade, d32i_of(48), d32i_of(47))), d32i_of(-149));
}

struct d32_fraction_and_exponent {
    fraction: d32,
    exponent: i32,
}

// 1/2 <= |fraction| < 1. It drops only what lies 2^-149 below hi.
fn d32_frexp(x: d32) -> d32_fraction_and_exponent {
    let of_hi: i32 = d32w_exponent(x.hi);
    let doubled: d32 = d32_scale2(x, d32i_neg(of_hi));
    let below: bool = d32_is_below_binade(doubled);
    let plain: bool = d32m_or(d32_iszero(x), d32_isnonfinite(x));
    let exponent: i32 = d32i_select(below, of_hi, d32i_add(of_hi, d32i_of(1)));
    var parts: d32_fraction_and_exponent;
    parts.fraction = d32_select(plain, x, d32_scale2(x, d32i_neg(exponent)));
    parts.exponent = d32i_select(plain, d32i_of(0), exponent);
    return parts;
}

// x * 2^n, as the nearest pair.
fn d32_ldexp(x: d32, n: i32) -> d32 {
    return d32_select(d32_isnonfinite(x), x, d32_rescale(d32_isfinite(x), x, d32i_clamp(n, -1000, 1000)));
}

// ulp48(x), or the quantum, with the sign of a nonzero x.
fn d32_spacing(x: d32) -> d32 {
    let ulp: f32 = d32w_scale2(d32w_one(), d32_ulp_exponent(x, d32_is_below_binade(x)));
    let at_end: bool = d32_eq(d32_abs(x), d32_largest());
    let step: f32 = d32w_select(at_end, d32w_infinity(), ulp);
    return d32_word(d32w_select(d32_isnonfinite(x), d32w_nan(), d32w_orsign(step, d32w_add(x.hi, d32w_zero()))));
}

// The next multiple of ulp48, or of the quantum, on the side of `direction`, for a finite x.
fn d32_next_multiple(x: d32, direction: f32) -> d32 {
    let ahead: d32 = d32_flipsign(x, direction);
    let on_edge: bool = d32_is_below_binade(d32_pair(ahead.hi, d32w_select(d32w_iszero(x.lo), d32w_one(), ahead.lo)));
    let exponent: i32 = d32_ulp_exponent(x, on_edge);
    let steps: f32 = d32w_floor(d32w_scale2(ahead.lo, d32i_neg(exponent)));
    let just_short: bool = d32m_and(d32w_iszero(steps), d32w_lt(ahead.lo, d32w_zero()));
    let lo: f32 = d32w_scale2(d32w_select(just_short, steps, d32w_add(steps, d32w_one())), exponent);
    let next: d32 = d32_flipsign(d32_fast_two_sum(ahead.hi, lo), direction);
    return d32_select(d32_iszero(next), d32_copysign(next, x), next);
}

// Never past y. The step next to infinity is the largest value.
fn d32_nextafter(x: d32, y: d32) -> d32 {
    let up: bool = d32_lt(x, y);
    let next: d32 = d32_next_multiple(x, d32w_select(up, d32w_one(), d32w_of(-1.0f)));
    let from_largest: bool = d32_eq(d32_abs(x), d32_largest());
    let at_edge: d32 = d32_copysign(d32_select(from_largest, d32_word(d32w_infinity()), d32_largest()), x);
    let step: d32 = d32_select(d32_isnonfinite(next), at_edge, next);
    let short_of_y: bool = d32m_or(d32m_and(up, d32_le(step, y)), d32m_and(d32_gt(x, y), d32_ge(step, y)));
    let result: d32 = d32_select(d32_either_nan(x, y), d32_word(d32w_nan()), d32_select(short_of_y, step, y));
    return result;
}

fn d32_fault_if(found: bool, fault: i32) -> i32 {
    return d32i_select(found, d32i_of(fault), d32i_of(0));
}

// The word in [1, 2) with the low 23 bits of `noise` for a fraction.
fn d32_probe_word(noise: i32) -> f32 {
    return d32w_from_bits(d32i_or(d32i_and(noise, d32i_of(0x7fffff)), d32w_bits(d32w_one())));
}

// a * 2^23, for a in [1, 2).
fn d32_probe_digits(a: f32) -> i32 {
    return d32i_sub(d32w_bits(a), d32i_of(0x3f000000));
}

// Whether a / b or sqrt(a) is not the nearest float32, for 1 <= b <= a < 2. The residuals are
// small integers, so arithmetic modulo 2^32 finds them exactly.
fn d32_probe_division(a: f32, b: f32) -> bool {
    let dividend: i32 = d32i_shl(d32_probe_digits(a), 23);
    let divisor: i32 = d32_probe_digits(b);
    let root: i32 = d32_probe_digits(d32w_sqrt(a));
    let left: i32 = d32i_sub(dividend, d32i_mul(d32_probe_digits(d32w_div(a, b)), divisor));
    let over: i32 = d32i_sub(dividend, d32i_mul(root, root));
    return d32m_or(d32i_lt(divisor, d32i_shl(d32i_max(left, d32i_neg(left)), 1)), d32i_lt(root, d32i_max(over, d32i_neg(over))));
}

// Whether the error term of a * b is not exact, for a and b in [1, 2).
fn d32_probe_product(a: f32, b: f32) -> bool {
    let product: d32 = d32_two_prod(a, b);
    let digits: i32 = d32_probe_digits(d32_probe_word(d32w_bits(product.hi)));
    let rounded: i32 = d32i_shl(d32i_select(d32w_below(product.hi, 2.0f), digits, d32i_shl(digits, 1)), 23);
    let error: i32 = d32i_sub(d32i_mul(d32_probe_digits(a), d32_probe_digits(b)), rounded);
    return d32w_ne(d32w_mul(product.lo, d32w_of(0x1p46f)), d32w_from_int(error));
}

// Whether a product reaches a later sum without being rounded. Most compilers fuse only a product
// that has one use, which the first probe finds. Some also fuse one that has several, as the high
// word of two_prod has, and then count its error twice.
fn d32_probe_contraction(one: f32) -> bool {
    let a: f32 = d32w_mul(one, d32w_of(0x1.0008p0f));
    let excess: f32 = d32w_sub(d32w_mul(a, a), one);
    let b: f32 = d32w_mul(one, d32w_of(0x1.0004p0f));
    let square: d32 = d32_two_prod(b, b);
    return d32m_or(d32w_ne(excess, d32w_of(0x1p-12f)), d32w_ne(d32_fast_two_sum(square.hi, square.lo).lo, square.lo));
}

// Zero if all is well, and otherwise the D32_FAULT bits. Pass a 1.0f that the compiler cannot
// see, such as a kernel argument, so that it is the machine that answers.
fn d32_self_check(one: f32) -> i32 {
    let quarter_ulp: f32 = d32w_mul(one, d32w_of(0x1p-25f));
    let next: f32 = d32w_mul(one, d32w_of(0x1.000002p0f));
    let nearest: bool = d32m_and(d32w_eq(d32w_add(one, quarter_ulp), one), d32w_eq(d32w_sub(next, quarter_ulp), next));
    let deleted: bool = d32w_iszero(d32_two_sum(one, quarter_ulp).lo);
    let near_tie: f32 = d32w_fma(next, d32w_of(0x1.fffffcp-25f), next);
    let unfused: bool = d32m_or(d32w_iszero(d32_two_prod(next, next).lo), d32m_and(nearest, d32w_ne(near_tie, next)));
    let subnormal: f32 = d32w_mul(quarter_ulp, d32w_of(0x1p-110f));
    let lifted: f32 = d32w_mul(d32w_add(subnormal, subnormal), d32w_div(one, quarter_ulp));
    let flushed: bool = d32m_or(d32w_eq(subnormal, d32w_zero()), d32w_iszero(lifted));
    var faults: i32 = d32i_or(d32i_or(d32_fault_if(deleted, 1), d32_fault_if(unfused, 2)), d32i_or(d32_fault_if(flushed, 4), d32_fault_if(d32m_not(nearest), 8)));
    let contracted: bool = d32m_and(d32m_and_not(nearest, deleted), d32_probe_contraction(one));
    faults = d32i_or(faults, d32_fault_if(contracted, 32));
    var noise: i32 = d32w_bits(next);
    for (var probe: i32 = 0; probe < 64; probe++) {
        let a: f32 = d32_probe_word(noise);
        noise = d32i_mul(noise, d32i_of(1664525));
        let b: f32 = d32_probe_word(noise);
        let wrong: bool = d32m_and(nearest, d32_probe_division(d32w_max(a, b), d32w_min(a, b)));
        faults = d32i_or(faults, d32_fault_if(wrong, 16));
        faults = d32i_or(faults, d32_fault_if(d32_probe_product(a, b), 2));
    }
    return faults;
}

fn d32w_software_fma(a: f32, b: f32, c: f32) -> f32 {
    let product: d32 = d32_two_prod_dekker(a, b, d32w_of(4097.0f));
    let sum: d32 = d32_two_sum(c, product.hi);
    let fused: f32 = d32w_add(sum.hi, d32_to_odd_hi(d32_two_sum(sum.lo, product.lo)));
    return d32w_select(d32m_or(d32w_iszero(product.lo), d32w_isnonfinite(fused)), sum.hi, fused);
}

// A sum of a few products, as four words that are not renormalized. The two kinds of cross term
// stay apart until its end, so that swapping x and y changes no bit.
struct d32_run {
    hi: f32,
    lo: f32,
    left: f32,
    right: f32,
}

// x * y in 4 operations: what d32_continue_run makes of a run of zeros.
fn d32_start_run(x: d32, y: d32) -> d32_run {
    let high: d32 = d32_two_prod(x.hi, y.hi);
    var run: d32_run;
    run.hi = high.hi;
    run.lo = high.lo;
    run.left = d32w_mul(x.lo, y.hi);
    run.right = d32w_mul(x.hi, y.lo);
    return run;
}

// run + x * y in 10 operations: a two_sum whose one error term takes in the product's. The low
// word grows with each call, and the error with it; docs/accuracy.md has the bound.
fn d32_continue_run(run: d32_run, x: d32, y: d32) -> d32_run {
    let total: f32 = d32w_add(run.hi, d32w_mul(x.hi, y.hi));
    let minus_part: f32 = d32w_sub(run.hi, total);
    let sum_error: f32 = d32w_sub(run.hi, d32w_add(total, minus_part));
    let product_error: f32 = d32w_fma(x.hi, y.hi, minus_part);
    var next: d32_run;
    next.hi = total;
    next.lo = d32w_add_aside(run.lo, d32w_add(sum_error, product_error));
    next.left = d32w_fma(x.lo, y.hi, run.left);
    next.right = d32w_fma(x.hi, y.lo, run.right);
    return next;
}

fn d32_finish_run(run: d32_run) -> d32 {
    return d32_pair(run.hi, d32w_add(run.lo, d32w_add(run.left, run.right)));
}

// a + b in 8 operations, for words that are not renormalized.
fn d32_join_runs(a: d32, b: d32) -> d32 {
    let high: d32 = d32_two_sum(a.hi, b.hi);
    return d32_pair(high.hi, d32w_add(d32w_add(a.lo, b.lo), high.lo));
}

// The canonical pair for the joined runs of a leaf. Each zero in it is +0, so that filling a leaf
// up with zero terms changes no bit.
fn d32_finish_leaf(sum: d32) -> d32 {
    let pair: d32 = d32_with_plain_zero(d32_two_sum(sum.hi, sum.lo));
    return d32_pair(d32w_select(d32_iszero(pair), d32w_zero(), pair.hi), pair.lo);
}

// A tree of add_dd that renormalizes only at its root, in 13 to 15 operations a node.
// Error: level k rounds a word of at most (k + 1) u S, where S is the sum of the magnitudes, and
//        the root one of at most u S; so four levels cost at most 15u^2 S to first order.
fn d32_start_sum(x: d32, y: d32) -> d32_triple {
    let high: d32 = d32_two_sum(x.hi, y.hi);
    let low: d32 = d32_two_sum(x.lo, y.lo);
    return d32_terms(high.hi, d32w_add(high.lo, low.hi), low.lo);
}

fn d32_continue_sum(a: d32_triple, b: d32_triple) -> d32_triple {
    let sum: d32_triple = d32_start_sum(d32_pair(a.first, a.second), d32_pair(b.first, b.second));
    return d32_terms(sum.first, sum.second, d32w_add(d32w_add(a.third, b.third), sum.third));
}

fn d32_finish_sum(sum: d32_triple) -> d32 {
    let head: d32 = d32_two_sum(sum.first, sum.second);
    return d32_two_sum(head.hi, d32w_add(head.lo, sum.third));
}

fn d32t_loose_pair(a: d32_triple) -> d32 {
    return d32_pair(a.first, d32w_add(a.second, a.third));
}

fn d32_loose_square(x: d32) -> d32 {
    let high: d32 = d32_two_prod(x.hi, x.hi);
    return d32_pair(high.hi, d32w_fma(d32w_add(x.hi, x.hi), x.lo, high.lo));
}

// (hi + lo) + sum * x, for a sum of one word.
// Requires: |sum * x| < |hi| / 2, so that the difference below is exact.
fn d32_horner_start(sum: f32, x: d32, hi: f32, lo: f32) -> d32 {
    let lead: f32 = d32w_fma(sum, x.hi, d32w_of(hi));
    let error: f32 = d32w_fma(sum, x.hi, d32w_sub(d32w_of(hi), lead));
    return d32_pair(lead, d32w_add(error, d32w_fma(sum, x.lo, d32w_of(lo))));
}

fn d32_horner(sum: d32, x: d32, hi: f32, lo: f32) -> d32 {
    let step: d32 = d32_horner_start(sum.hi, x, hi, lo);
    return d32_pair(step.hi, d32w_fma(sum.lo, x.hi, step.lo));
}

// (hi + lo) + sum * x, for a coefficient of any size.
fn d32_horner_any(sum: d32, x: d32, hi: f32, lo: f32) -> d32 {
    let product: d32 = d32_loose_mul(sum, x);
    let lead: d32 = d32_two_sum(hi, product.hi);
    return d32_pair(lead.hi, d32w_add(lead.lo, d32w_add(product.lo, lo)));
}

// A piecewise polynomial has 32 pieces, each in powers of the distance h from a point, its knot.
// This is the last step: scale * (value + h slope + h^2 rest), for a scale that is a power of two.
// A large scale keeps the product from underflowing next to a zero of the function.
fn d32_piece_sum(value: d32_triple, slope: d32_triple, rest: d32, h: d32, scale: f32) -> d32_triple {
    let secant: d32_triple = d32t_add(slope, d32t_of(d32_loose_mul(rest, h)));
    let rise: d32_triple = d32t_mul(secant, d32t_of(d32_times_pow2(h, scale)));
    return d32t_add(d32t_times_pow2(value, scale), rise);
}

// Eight knots to a binade: a positive word rounded to 4 bits, with ties toward zero.
fn d32_nearest_knot(a: f32) -> f32 {
    return d32w_from_bits(d32i_and(d32i_add(d32w_bits(a), d32i_of(0x7ffff)), d32i_of(~0xfffff)));
}

fn d32_piece_of_knot(knot: f32) -> i32 {
    return d32i_shr(d32w_bits(knot), 20);
}

// x - knot, exactly if x is a pair. Requires: the difference of the first word is exact.
fn d32_from_knot(x: d32_triple, knot: f32) -> d32 {
    let head: d32 = d32_fast_two_sum(d32w_sub(x.first, knot), x.second);
    return d32_fast_two_sum(head.hi, d32w_add(head.lo, x.third));
}

// r + r^3 * factor
fn d32_odd_series(r: d32_triple, square: d32, factor: d32) -> d32_triple {
    return d32t_add_small(r, d32_loose_mul(d32_loose_mul(square, d32t_loose_pair(r)), factor));
}

// The integer nearest to a * b, as a word and as an int. Requires: it is below 2^22.
struct d32_integer {
    word: f32,
    value: i32,
}

fn d32_nearest_integer(a: f32, b: f32) -> d32_integer {
    let shift: f32 = d32w_of(0x1.8p23f);
    let shifted: f32 = d32w_fma(a, d32w_of(b), shift);
    var n: d32_integer;
    n.word = d32w_sub(shifted, shift);
    n.value = d32i_sub(d32w_bits(shifted), d32w_bits(shift));
    return n;
}

// x - n * step, to about 2^-71 |x|.
// Requires: n is an integer near x / step, so that the first difference is exact.
fn d32t_reduce(x: d32_triple, n: f32, step: d32_triple) -> d32_triple {
    let middle: d32 = d32_two_prod(n, step.second);
    let low: d32 = d32_two_diff(x.second, middle.hi);
    let head: d32 = d32_fast_two_sum(d32w_fnma(n, step.first, x.first), low.hi);
    let thirds: f32 = d32w_sub(d32w_fnma(n, step.third, x.third), middle.lo);
    return d32_terms(head.hi, head.lo, d32w_add(thirds, low.lo));
}

// sin(2 pi / 3)
fn d32_sin_1_of_3() -> d32 {
    return d32_pair(d32w_of(0x1.bb67aep-1f), d32w_of(0x1.0b0996p-26f));
}

// cos(2 pi / 5)
fn d32_cos_1_of_5() -> d32 {
    return d32_pair(d32w_of(0x1.3c6ef4p-2f), d32w_of(-0x1.1a02d6p-27f));
}

// sin(2 pi / 5)
fn d32_sin_1_of_5() -> d32 {
    return d32_pair(d32w_of(0x1.e6f0e2p-1f), d32w_of(-0x1.97756p-26f));
}

// cos(4 pi / 5)
fn d32_cos_2_of_5() -> d32 {
    return d32_pair(d32w_of(-0x1.9e377ap-1f), d32w_of(0x1.1a02d6p-27f));
}

// sin(4 pi / 5)
fn d32_sin_2_of_5() -> d32 {
    return d32_pair(d32w_of(0x1.2cf23p-1f), d32w_of(0x1.1d5698p-27f));
}

// cos(2 pi / 7)
fn d32_cos_1_of_7() -> d32 {
    return d32_pair(d32w_of(0x1.3f3a0ep-1f), d32w_of(0x1.45f6e8p-28f));
}

// sin(2 pi / 7)
fn d32_sin_1_of_7() -> d32 {
    return d32_pair(d32w_of(0x1.904c38p-1f), d32w_of(-0x1.5f4436p-26f));
}

// cos(4 pi / 7)
fn d32_cos_2_of_7() -> d32 {
    return d32_pair(d32w_of(-0x1.c7b90ep-3f), d32w_of(-0x1.8122c2p-30f));
}

// sin(4 pi / 7)
fn d32_sin_2_of_7() -> d32 {
    return d32_pair(d32w_of(0x1.f329cp-1f), d32w_of(0x1.563a5ap-27f));
}

// cos(6 pi / 7)
fn d32_cos_3_of_7() -> d32 {
    return d32_pair(d32w_of(-0x1.cd4bcap-1f), d32w_of(-0x1.396b8ep-26f));
}

// sin(6 pi / 7)
fn d32_sin_3_of_7() -> d32 {
    return d32_pair(d32w_of(0x1.bc4c04p-2f), d32w_of(0x1.ae3578p-27f));
}

struct d32c {
    real: d32,
    imag: d32,
}

// The results of a butterfly. One of radix r sets the first r.
struct d32_spectrum {
    y0: d32c,
    y1: d32c,
    y2: d32c,
    y3: d32c,
    y4: d32c,
    y5: d32c,
    y6: d32c,
}

fn d32c_of(real: d32, imag: d32) -> d32c {
    var z: d32c;
    z.real = real;
    z.imag = imag;
    return z;
}

fn d32_spectrum_of(y0: d32c) -> d32_spectrum {
    var y: d32_spectrum;
    y.y0 = y0;
    y.y1 = y0;
    y.y2 = y0;
    y.y3 = y0;
    y.y4 = y0;
    y.y5 = y0;
    y.y6 = y0;
    return y;
}

// d32_loose_mul with an fma on every target. Dekker's product would give other bits near the ends
// of the range, where no guard takes over.
fn d32_fused_loose_mul(x: d32, y: d32) -> d32 {
    let high: f32 = d32w_mul(x.hi, y.hi);
    let error: f32 = d32w_fma(x.hi, y.hi, d32w_neg(high));
    return d32_pair(high, d32w_fma(x.hi, y.lo, d32w_fma(x.lo, y.hi, error)));
}

// a + b, a - b, a + ib and a - ib, each in 22 operations.
fn d32c_add(a: d32c, b: d32c) -> d32c {
    return d32c_of(d32_add_dd_fast(a.real, b.real), d32_add_dd_fast(a.imag, b.imag));
}

fn d32c_sub(a: d32c, b: d32c) -> d32c {
    return d32c_of(d32_sub_dd_fast(a.real, b.real), d32_sub_dd_fast(a.imag, b.imag));
}

fn d32c_add_i(a: d32c, b: d32c) -> d32c {
    return d32c_of(d32_sub_dd_fast(a.real, b.imag), d32_add_dd_fast(a.imag, b.real));
}

fn d32c_sub_i(a: d32c, b: d32c) -> d32c {
    return d32c_of(d32_add_dd_fast(a.real, b.imag), d32_sub_dd_fast(a.imag, b.real));
}

// z times a real factor in 8 operations, as words that are not renormalized.
fn d32c_scaled(z: d32c, factor: d32) -> d32c {
    return d32c_of(d32_fused_loose_mul(z.real, factor), d32_fused_loose_mul(z.imag, factor));
}

// z * w in 38 operations.
fn d32c_mul(z: d32c, w: d32c) -> d32c {
    return d32c_add_i(d32c_scaled(z, w.real), d32c_scaled(z, w.imag));
}

// Each butterfly is the discrete Fourier transform of its operands.
fn d32_butterfly2(x0: d32c, x1: d32c) -> d32_spectrum {
    var y: d32_spectrum = d32_spectrum_of(d32c_add(x0, x1));
    y.y1 = d32c_sub(x0, x1);
    return y;
}

fn d32_butterfly4(x0: d32c, x1: d32c, x2: d32c, x3: d32c) -> d32_spectrum {
    let even: d32_spectrum = d32_butterfly2(x0, x2);
    let odd: d32_spectrum = d32_butterfly2(x1, x3);
    var y: d32_spectrum = d32_spectrum_of(d32c_add(even.y0, odd.y0));
    y.y1 = d32c_sub_i(even.y1, odd.y1);
    y.y2 = d32c_sub(even.y0, odd.y0);
    y.y3 = d32c_add_i(even.y1, odd.y1);
    return y;
}

// With an odd radix r, operands j and r - j share a cosine, which multiplies their sum, and a sine,
// which multiplies their difference.
fn d32_butterfly3(x0: d32c, x1: d32c, x2: d32c) -> d32_spectrum {
    let sum: d32c = d32c_add(x1, x2);
    let one_half: f32 = d32w_of(0.5f);
    let halved: d32c = d32c_of(d32_times_pow2(sum.real, one_half), d32_times_pow2(sum.imag, one_half));
    let cosines: d32c = d32c_sub(x0, halved);
    let sines: d32c = d32c_scaled(d32c_sub(x1, x2), d32_sin_1_of_3());
    var y: d32_spectrum = d32_spectrum_of(d32c_add(x0, sum));
    y.y1 = d32c_sub_i(cosines, sines);
    y.y2 = d32c_add_i(cosines, sines);
    return y;
}

// a * p + b * q, and the same plus c * r, for real p, q and r.
fn d32c_combine2(a: d32c, p: d32, b: d32c, q: d32) -> d32c {
    return d32c_add(d32c_scaled(a, p), d32c_scaled(b, q));
}

fn d32c_combine3(a: d32c, p: d32, b: d32c, q: d32, c: d32c, r: d32) -> d32c {
    return d32c_add(d32c_combine2(a, p, b, q), d32c_scaled(c, r));
}

fn d32_butterfly5(x0: d32c, x1: d32c, x2: d32c, x3: d32c, x4: d32c) -> d32_spectrum {
    let cos1: d32 = d32_cos_1_of_5();
    let cos2: d32 = d32_cos_2_of_5();
    let sin1: d32 = d32_sin_1_of_5();
    let sin2: d32 = d32_sin_2_of_5();
    let sum1: d32c = d32c_add(x1, x4);
    let sum2: d32c = d32c_add(x2, x3);
    let difference1: d32c = d32c_sub(x1, x4);
    let difference2: d32c = d32c_sub(x2, x3);
    var y: d32_spectrum = d32_spectrum_of(d32c_add(x0, d32c_add(sum1, sum2)));
    let cosines1: d32c = d32c_add(x0, d32c_combine2(sum1, cos1, sum2, cos2));
    let sines1: d32c = d32c_combine2(difference1, sin1, difference2, sin2);
    y.y1 = d32c_sub_i(cosines1, sines1);
    y.y4 = d32c_add_i(cosines1, sines1);
    let cosines2: d32c = d32c_add(x0, d32c_combine2(sum1, cos2, sum2, cos1));
    let sines2: d32c = d32c_combine2(difference1, sin2, difference2, d32_neg(sin1));
    y.y2 = d32c_sub_i(cosines2, sines2);
    y.y3 = d32c_add_i(cosines2, sines2);
    return y;
}

fn d32_butterfly7(x0: d32c, x1: d32c, x2: d32c, x3: d32c, x4: d32c, x5: d32c, x6: d32c) -> d32_spectrum {
    let cos1: d32 = d32_cos_1_of_7();
    let cos2: d32 = d32_cos_2_of_7();
    let cos3: d32 = d32_cos_3_of_7();
    let sin1: d32 = d32_sin_1_of_7();
    let sin2: d32 = d32_sin_2_of_7();
    let sin3: d32 = d32_sin_3_of_7();
    let sin4: d32 = d32_neg(sin3);
    let sin6: d32 = d32_neg(sin1);
    let sum1: d32c = d32c_add(x1, x6);
    let sum2: d32c = d32c_add(x2, x5);
    let sum3: d32c = d32c_add(x3, x4);
    let difference1: d32c = d32c_sub(x1, x6);
    let difference2: d32c = d32c_sub(x2, x5);
    let difference3: d32c = d32c_sub(x3, x4);
    var y: d32_spectrum = d32_spectrum_of(d32c_add(d32c_add(x0, sum1), d32c_add(sum2, sum3)));
    let cosines1: d32c = d32c_add(x0, d32c_combine3(sum2, cos2, sum1, cos1, sum3, cos3));
    let sines1: d32c = d32c_combine3(difference3, sin3, difference1, sin1, difference2, sin2);
    y.y1 = d32c_sub_i(cosines1, sines1);
    y.y6 = d32c_add_i(cosines1, sines1);
    let cosines2: d32c = d32c_add(x0, d32c_combine3(sum1, cos2, sum3, cos1, sum2, cos3));
    let sines2: d32c = d32c_combine3(difference2, sin4, difference3, sin6, difference1, sin2);
    y.y2 = d32c_sub_i(cosines2, sines2);
    y.y5 = d32c_add_i(cosines2, sines2);
    let cosines3: d32c = d32c_add(x0, d32c_combine3(sum3, cos2, sum2, cos1, sum1, cos3));
    let sines3: d32c = d32c_combine3(difference1, sin3, difference2, sin6, difference3, sin2);
    y.y3 = d32c_sub_i(cosines3, sines3);
    y.y4 = d32c_add_i(cosines3, sines3);
    return y;
}

// A real signal of length n = 2h is transformed as a complex one, whose parts are its even and its
// odd terms. From terms k and h - k of that spectrum, this gives twice term k of the real signal's.
// The twiddle is -i exp(-2 pi i k / n).
fn d32_untangle(z: d32c, mirror: d32c, twiddle: d32c) -> d32c {
    let conjugate: d32c = d32c_of(mirror.real, d32_neg(mirror.imag));
    return d32c_add(d32c_add(z, conjugate), d32c_mul(d32c_sub(z, conjugate), twiddle));
}

// The way back, for k < h, with the parts of every operand but the twiddle exchanged, as they are
// throughout an inverse transform. Only for k = 0 is the twiddle imaginary. The operands are then
// the ends of the spectrum, whose imaginary parts NumPy ignores.
fn d32_tangle(z: d32c, mirror: d32c, twiddle: d32c) -> d32c {
    let is_end: bool = d32_iszero(twiddle.real);
    let zero: d32 = d32_of(0.0f);
    let negated: d32c = d32c_of(d32_select(is_end, zero, d32_neg(mirror.real)), d32_neg(mirror.imag));
    return d32_untangle(d32c_of(d32_select(is_end, zero, z.real), z.imag), negated, twiddle);
}

// A part of a term as a transform returns it: scaled and canonical, with every zero +0, and one NaN
// for all that is not finite.
fn d32_finish_term(x: d32, scale: d32) -> d32 {
    let term: d32 = d32_finish_leaf(d32_fused_loose_mul(x, scale));
    return d32_select(d32_isnonfinite(term), d32_word(d32w_nan()), term);
}

fn d32t_round(a: d32_triple) -> d32 {
    return d32_renormalize(d32_two_words(a));
}

// Two words, with the low one on a grid of half an ulp48. A low word can be as small as it
// likes, so this is what makes log10(1000) 3, and not 3 and a trace of error.
fn d32t_snap(a: d32_triple) -> d32 {
    let words: d32 = d32_two_words(a);
    let scaled: f32 = d32w_mul(words.hi, d32w_of(0x1.fffffep-26f));
    let limit: f32 = d32w_from_bits(d32i_and(d32w_bits(scaled), d32i_of(0x7f800000)));
    let shift: f32 = d32w_orsign(limit, words.lo);
    let snapped: f32 = d32w_sub(d32w_add(words.lo, shift), shift);
    return d32_pair(words.hi, d32w_select(d32w_lt(d32w_abs(words.lo), limit), snapped, words.lo));
}

// The canonical pair for words * power, for a power of two and a finite result.
fn d32_round_scaled(words: d32, power: f32) -> d32 {
    return d32_renormalize(d32_times_pow2(words, power));
}

// f(x) for an odd f = x + cubic * x^3 + ..., given f(|x|) for |x| >= 2^-14.
fn d32_round_odd(x: d32, cubic: f32, magnitude: d32_triple) -> d32 {
    let cube: f32 = d32w_mul(d32w_mul(x.hi, x.hi), d32w_mul(x.hi, d32w_of(cubic)));
    let series: d32_triple = d32_terms(x.hi, x.lo, cube);
    let small: bool = d32w_below(x.hi, 0x1p-14f);
    return d32_keep_sign(d32t_round(d32t_select(small, series, d32t_flipsign(magnitude, x.hi))), x.hi);
}

// NaN in the lanes that lie outside the domain, or whose operand x is NaN.
fn d32_undefined(lanes: bool, x: d32, others: d32) -> d32 {
    if d32_is_cold(d32m_any(lanes)) {
        return d32_special(lanes, d32w_nan(), d32_isnan(x), others);
    }
    return others;
}

// An exact infinity, from finite operands.
fn d32_pole(lanes: bool, sign: f32, others: d32) -> d32 {
    return d32_select(lanes, d32_word(d32w_orsign(d32w_infinity(), sign)), others);
}

// pi
fn d32_pi() -> d32_triple {
    return d32t_constant(0x1.921fb6p1f, -0x1.777a5cp-24f, -0x1.ee59dap-49f);
}

// pi / 180
fn d32_radians_per_degree() -> d32_triple {
    return d32t_constant(0x1.1df46ap-6f, 0x1.294e9cp-33f, 0x1.15c1d8p-58f);
}

// 180 / pi
fn d32_degrees_per_radian() -> d32_triple {
    return d32t_constant(0x1.ca5dc2p5f, -0x1.670f82p-21f, -0x1.1e7ab4p-49f);
}

// 1 / (2 pi) in base 4096, with digits of either sign.
fn d32_turn_digits(j: i32) -> f32 {
    let row0 = select(vec4f(0.0f, 0x1.46p9f, -0x1.9fp8f, -0x1.238p9f),
                      vec4f(0x1.c88p9f, 0x1.54p6f, -0x1.604p10f, 0x1.3ap7f), (j & 4) != 0);
    let row1 = select(vec4f(0x1.7dp10f, 0x1.f54p10f, -0x1.648p9f, 0x1.c0cp10f),
                      vec4f(0x1.b64p10f, -0x1.6a8p10f, 0x1.93cp10f, 0x1.0ep8f), (j & 4) != 0);
    let row2 = select(vec4f(0x1.04p10f, 0x1.fe4p10f, 0x1.164p10f, -0x1.51p8f),
                      vec4f(0x1.ebcp10f, -0x1.d4p7f, -0x1.e48p10f, -0x1.b7p9f), (j & 4) != 0);
    let row3 = select(vec4f(-0x1.1c4p10f, -0x1.bdcp10f, 0x1.ba8p9f, -0x1.2p10f),
                      vec4f(0x1.92p8f, 0x1.2fp10f, -0x1.5f8p10f, 0x1.d18p10f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_sin_table_0(j: i32) -> f32 {
    let row0 = select(vec4f(0.0f, 0x1.917a6cp-4f, 0x1.8f8b84p-3f, 0x1.294062p-2f),
                      vec4f(0x1.87de2ap-2f, 0x1.e2b5d4p-2f, 0x1.1c73b4p-1f, 0x1.44cf32p-1f), (j & 4) != 0);
    let row1 = select(vec4f(0x1.6a09e6p-1f, 0x1.8bc806p-1f, 0x1.a9b662p-1f, 0x1.c38b3p-1f),
                      vec4f(0x1.d906bcp-1f, 0x1.e9f416p-1f, 0x1.f6297cp-1f, 0x1.fd88dap-1f), (j & 4) != 0);
    let row2 = select(vec4f(0x1p0f, 0x1.fd88dap-1f, 0x1.f6297cp-1f, 0x1.e9f416p-1f),
                      vec4f(0x1.d906bcp-1f, 0x1.c38b3p-1f, 0x1.a9b662p-1f, 0x1.8bc806p-1f), (j & 4) != 0);
    let row3 = select(vec4f(0x1.6a09e6p-1f, 0x1.44cf32p-1f, 0x1.1c73b4p-1f, 0x1.e2b5d4p-2f),
                      vec4f(0x1.87de2ap-2f, 0x1.294062p-2f, 0x1.8f8b84p-3f, 0x1.917a6cp-4f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_sin_table_1(j: i32) -> f32 {
    let row0 = select(vec4f(0.0f, -0x1.eb25eap-31f, -0x1.cb2cfap-30f, 0x1.dab3ep-27f),
                      vec4f(0x1.abaa58p-28f, -0x1.fe4272p-28f, -0x1.9465cep-27f, 0x1.424776p-27f), (j & 4) != 0);
    let row1 = select(vec4f(0x1.9fcef4p-27f, 0x1.62a2e8p-26f, 0x1.21d434p-26f, -0x1.cfe84ap-26f),
                      vec4f(0x1.e651a8p-26f, -0x1.273a44p-26f, 0x1.feeb96p-26f, 0x1.e89292p-28f), (j & 4) != 0);
    let row2 = select(vec4f(0.0f, 0x1.e89292p-28f, 0x1.feeb96p-26f, -0x1.273a44p-26f),
                      vec4f(0x1.e651a8p-26f, -0x1.cfe84ap-26f, 0x1.21d434p-26f, 0x1.62a2e8p-26f), (j & 4) != 0);
    let row3 = select(vec4f(0x1.9fcef4p-27f, 0x1.424776p-27f, -0x1.9465cep-27f, -0x1.fe4272p-28f),
                      vec4f(0x1.abaa58p-28f, 0x1.dab3ep-27f, -0x1.cb2cfap-30f, -0x1.eb25eap-31f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_sin_table_2(j: i32) -> f32 {
    let row0 = select(vec4f(0.0f, -0x1.e2718ep-60f, -0x1.49b466p-55f, 0x1.6a2d72p-52f),
                      vec4f(0x1.68d312p-53f, 0x1.8f06c4p-53f, 0x1.b25dd2p-55f, -0x1.e7f896p-53f), (j & 4) != 0);
    let row1 = select(vec4f(-0x1.b7ba68p-52f, 0x1.69d0f6p-54f, 0x1.819f64p-52f, 0x1.a47d3ap-54f),
                      vec4f(0x1.8a2bf4p-51f, -0x1.689f4ep-51f, 0x1.562172p-56f, 0x1.9e0828p-53f), (j & 4) != 0);
    let row2 = select(vec4f(0.0f, 0x1.9e0828p-53f, 0x1.562172p-56f, -0x1.689f4ep-51f),
                      vec4f(0x1.8a2bf4p-51f, 0x1.a47d3ap-54f, 0x1.819f64p-52f, 0x1.69d0f6p-54f), (j & 4) != 0);
    let row3 = select(vec4f(-0x1.b7ba68p-52f, -0x1.e7f896p-53f, 0x1.b25dd2p-55f, 0x1.8f06c4p-53f),
                      vec4f(0x1.68d312p-53f, 0x1.6a2d72p-52f, -0x1.49b466p-55f, -0x1.e2718ep-60f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

// sin(j pi / 32), for j modulo 32.
fn d32_sin_table(j: i32) -> d32_triple {
    return d32_terms(d32_sin_table_0(j), d32_sin_table_1(j), d32_sin_table_2(j));
}

fn d32_cos_table_0(j: i32) -> f32 {
    let row0 = select(vec4f(0x1p0f, 0x1.fd88dap-1f, 0x1.f6297cp-1f, 0x1.e9f416p-1f),
                      vec4f(0x1.d906bcp-1f, 0x1.c38b3p-1f, 0x1.a9b662p-1f, 0x1.8bc806p-1f), (j & 4) != 0);
    let row1 = select(vec4f(0x1.6a09e6p-1f, 0x1.44cf32p-1f, 0x1.1c73b4p-1f, 0x1.e2b5d4p-2f),
                      vec4f(0x1.87de2ap-2f, 0x1.294062p-2f, 0x1.8f8b84p-3f, 0x1.917a6cp-4f), (j & 4) != 0);
    let row2 = select(vec4f(0.0f, -0x1.917a6cp-4f, -0x1.8f8b84p-3f, -0x1.294062p-2f),
                      vec4f(-0x1.87de2ap-2f, -0x1.e2b5d4p-2f, -0x1.1c73b4p-1f, -0x1.44cf32p-1f), (j & 4) != 0);
    let row3 = select(vec4f(-0x1.6a09e6p-1f, -0x1.8bc806p-1f, -0x1.a9b662p-1f, -0x1.c38b3p-1f),
                      vec4f(-0x1.d906bcp-1f, -0x1.e9f416p-1f, -0x1.f6297cp-1f, -0x1.fd88dap-1f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_cos_table_1(j: i32) -> f32 {
    let row0 = select(vec4f(0.0f, 0x1.e89292p-28f, 0x1.feeb96p-26f, -0x1.273a44p-26f),
                      vec4f(0x1.e651a8p-26f, -0x1.cfe84ap-26f, 0x1.21d434p-26f, 0x1.62a2e8p-26f), (j & 4) != 0);
    let row1 = select(vec4f(0x1.9fcef4p-27f, 0x1.424776p-27f, -0x1.9465cep-27f, -0x1.fe4272p-28f),
                      vec4f(0x1.abaa58p-28f, 0x1.dab3ep-27f, -0x1.cb2cfap-30f, -0x1.eb25eap-31f), (j & 4) != 0);
    let row2 = select(vec4f(0.0f, 0x1.eb25eap-31f, 0x1.cb2cfap-30f, -0x1.dab3ep-27f),
                      vec4f(-0x1.abaa58p-28f, 0x1.fe4272p-28f, 0x1.9465cep-27f, -0x1.424776p-27f), (j & 4) != 0);
    let row3 = select(vec4f(-0x1.9fcef4p-27f, -0x1.62a2e8p-26f, -0x1.21d434p-26f, 0x1.cfe84ap-26f),
                      vec4f(-0x1.e651a8p-26f, 0x1.273a44p-26f, -0x1.feeb96p-26f, -0x1.e89292p-28f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_cos_table_2(j: i32) -> f32 {
    let row0 = select(vec4f(0.0f, 0x1.9e0828p-53f, 0x1.562172p-56f, -0x1.689f4ep-51f),
                      vec4f(0x1.8a2bf4p-51f, 0x1.a47d3ap-54f, 0x1.819f64p-52f, 0x1.69d0f6p-54f), (j & 4) != 0);
    let row1 = select(vec4f(-0x1.b7ba68p-52f, -0x1.e7f896p-53f, 0x1.b25dd2p-55f, 0x1.8f06c4p-53f),
                      vec4f(0x1.68d312p-53f, 0x1.6a2d72p-52f, -0x1.49b466p-55f, -0x1.e2718ep-60f), (j & 4) != 0);
    let row2 = select(vec4f(0.0f, 0x1.e2718ep-60f, 0x1.49b466p-55f, -0x1.6a2d72p-52f),
                      vec4f(-0x1.68d312p-53f, -0x1.8f06c4p-53f, -0x1.b25dd2p-55f, 0x1.e7f896p-53f), (j & 4) != 0);
    let row3 = select(vec4f(0x1.b7ba68p-52f, -0x1.69d0f6p-54f, -0x1.819f64p-52f, -0x1.a47d3ap-54f),
                      vec4f(-0x1.8a2bf4p-51f, 0x1.689f4ep-51f, -0x1.562172p-56f, -0x1.9e0828p-53f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

// cos(j pi / 32), for j modulo 32.
fn d32_cos_table(j: i32) -> d32_triple {
    return d32_terms(d32_cos_table_0(j), d32_cos_table_1(j), d32_cos_table_2(j));
}

// (sin(r) - r) / r^3, for x = r^2 on [0, 0.00281], to 2^-50.0.
fn d32_sin_polynomial(x: d32) -> d32 {
    var tail: f32 = d32w_of(0x1.71d964p-19f);
    tail = d32w_fma(tail, x.hi, d32w_of(-0x1.a01a02p-13f));
    var sum: d32 = d32_horner_start(tail, x, 0x1.111112p-7f, -0x1.dddde8p-32f);
    sum = d32_horner(sum, x, -0x1.555556p-3f, 0x1.555556p-28f);
    return sum;
}

// (cos(r) - 1) / r^2, for x = r^2 on [0, 0.00281], to 2^-50.6.
fn d32_cos_polynomial(x: d32) -> d32 {
    var tail: f32 = d32w_of(0x1.a0135ap-16f);
    tail = d32w_fma(tail, x.hi, d32w_of(-0x1.6c16c2p-10f));
    var sum: d32 = d32_horner_start(tail, x, 0x1.555556p-5f, -0x1.55557p-30f);
    sum = d32_horner(sum, x, -0x1p-1f, 0x1.3d2aa6p-63f);
    return sum;
}

// (tan(r) - r) / r^3, for x = r^2 on [0, 0.00281], to 2^-46.6.
fn d32_tan_polynomial(x: d32) -> d32 {
    var tail: f32 = d32w_of(0x1.234254p-7f);
    tail = d32w_fma(tail, x.hi, d32w_of(0x1.664f06p-6f));
    tail = d32w_fma(tail, x.hi, d32w_of(0x1.ba1ba2p-5f));
    var sum: d32 = d32_horner_start(tail, x, 0x1.111112p-3f, -0x1.ddde4p-28f);
    sum = d32_horner(sum, x, 0x1.555556p-2f, -0x1.555556p-27f);
    return sum;
}

fn d32_times_constant_rare(rare: bool, x: d32, factor: d32_triple, product: d32) -> d32 {
    let scaled: d32 = d32_renormalize(d32t_snap(d32t_mul(d32t_of(d32_significand(x)), factor)));
    let retry: bool = d32m_and(rare, d32_isfinite(x));
    let result: d32 = d32_select(retry, d32_rescale(retry, scaled, d32w_exponent(x.hi)), product);
    return d32_select(d32_isnonfinite(x), d32_from_float(x.hi), result);
}

// Requires: 2^-7 < factor < 2^7.
fn d32_times_constant(x: d32, factor: d32_triple) -> d32 {
    let product: d32 = d32_keep_sign(d32_renormalize(d32t_snap(d32t_mul(d32t_of(x), factor))), x.hi);
    let tiny: bool = d32m_and(d32w_below(x.hi, 0x1p-80f), d32w_isnonzero(x.hi));
    let rare: bool = d32m_or(tiny, d32m_not(d32w_below(x.hi, 0x1p120f)));
    if d32_is_cold(d32m_any(rare)) {
        return d32_times_constant_rare(rare, x, factor, product);
    }
    return product;
}

// Worst: 0.375 ulp48 at (0x1.3ad31ap6, 0x1.28c47cp-54).
fn d32_deg2rad(x: d32) -> d32 {
    return d32_times_constant(x, d32_radians_per_degree());
}

// Worst: 0.375 ulp48 at (-0x1.fffff2p-22, -0x1.19d69cp-47).
fn d32_rad2deg(x: d32) -> d32 {
    return d32_times_constant(x, d32_degrees_per_radian());
}

// 1 / sqrt(2)
fn d32_sqrt_half() -> d32_triple {
    return d32t_constant(0x1.6a09e6p-1f, 0x1.9fcef4p-27f, -0x1.b7ba68p-52f);
}

fn d32_erf_c0_0(j: i32) -> f32 {
    let row0 = select(vec4f(0.0f, 0x1.ac45e4p-3f, 0x1.9dd0d2p-2f, 0x1.25b8a8p-1f),
                      vec4f(0x1.6c1c98p-1f, 0x1.a1551ap-1f, 0x1.c6dad2p-1f, 0x1.df85eap-1f), (j & 4) != 0);
    let row1 = select(vec4f(0x1.eea556p-1f, 0x1.f74a6ep-1f, 0x1.fbe61ep-1f, 0x1.fe308p-1f),
                      vec4f(0x1.ff4048p-1f, 0x1.ffb5bep-1f, 0x1.ffe514p-1f, 0x1.fff6dep-1f), (j & 4) != 0);
    let row2 = select(vec4f(0x1.fffd1ap-1f, 0x1.ffff24p-1f, 0x1.ffffc4p-1f, 0x1.fffffp-1f),
                      vec4f(0x1.fffffcp-1f, 0x1p0f, 0x1p0f, 0x1p0f), (j & 4) != 0);
    let row3 = select(vec4f(0x1p0f, 0x1p0f, 0x1p0f, 0x1p0f),
                      vec4f(0x1p0f, 0x1p0f, 0x1p0f, 0x1p0f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_erf_c0_1(j: i32) -> f32 {
    let row0 = select(vec4f(0.0f, -0x1.003b5cp-28f, 0x1.6e43e8p-27f, 0x1.16dbbp-26f),
                      vec4f(-0x1.4c5e34p-26f, 0x1.6aaebp-29f, 0x1.053d8cp-26f, 0x1.1b6312p-26f), (j & 4) != 0);
    let row1 = select(vec4f(-0x1.1d90a4p-26f, -0x1.971f2p-27f, 0x1.de99eep-26f, -0x1.a95f86p-26f),
                      vec4f(-0x1.3f9ccap-26f, -0x1.300322p-30f, 0x1.77b832p-26f, 0x1.d126a6p-26f), (j & 4) != 0);
    let row2 = select(vec4f(0x1.8826cp-26f, 0x1.b510eep-28f, -0x1.d24c26p-26f, 0x1.cfcf48p-28f),
                      vec4f(0x1.78b8f2p-28f, -0x1.b9823cp-26f, -0x1.74b17ap-28f, -0x1.25c354p-30f), (j & 4) != 0);
    let row3 = select(vec4f(-0x1.b05cfep-33f, -0x1.2906ccp-35f, -0x1.7cef42p-38f, -0x1.c7fa0cp-41f),
                      vec4f(-0x1.fd5f08p-44f, -0x1.097f8p-46f, -0x1.0242p-49f, -0x1.d4c8p-53f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_erf_c0_2(j: i32) -> f32 {
    let row0 = select(vec4f(0.0f, 0x1.949p-53f, -0x1.d168p-52f, -0x1.356p-54f),
                      vec4f(-0x1.276p-54f, -0x1.cb5p-54f, 0x1.e548p-53f, -0x1.3ee4p-52f), (j & 4) != 0);
    let row1 = select(vec4f(-0x1.386p-55f, 0x1.b868p-52f, -0x1.6ea2p-51f, -0x1.8a8p-57f),
                      vec4f(0x1.0f8ap-51f, 0x1.5p-62f, 0x1.bc64p-51f, -0x1.91a8p-53f), (j & 4) != 0);
    let row2 = select(vec4f(-0x1.a116p-51f, -0x1.36p-55f, -0x1.8b4p-55f, -0x1.6748p-53f),
                      vec4f(-0x1.3d1p-54f, -0x1.449cp-52f, 0x1.70ap-55f, -0x1.64ep-55f), (j & 4) != 0);
    let row3 = select(vec4f(-0x1.74p-60f, 0x1.bp-61f, -0x1.ep-63f, -0x1p-66f),
                      vec4f(0.0f, 0.0f, 0.0f, 0.0f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_erf_c1_0(j: i32) -> f32 {
    let row0 = select(vec4f(0x1.20dd76p0f, 0x1.16e2d8p0f, 0x1.f5f0cep-1f, 0x1.a5074ep-1f),
                      vec4f(0x1.492e42p-1f, 0x1.dfca26p-2f, 0x1.45e99cp-2f, 0x1.9cb5bep-3f), (j & 4) != 0);
    let row1 = select(vec4f(0x1.e72372p-4f, 0x1.0bf97ep-4f, 0x1.12ceb4p-5f, 0x1.06ae14p-6f),
                      vec4f(0x1.d4143ap-8f, 0x1.84ba3p-9f, 0x1.2ce898p-10f, 0x1.b23a5ap-12f), (j & 4) != 0);
    let row2 = select(vec4f(0x1.2408eap-13f, 0x1.6e2368p-15f, 0x1.abe09ep-17f, 0x1.d21398p-19f),
                      vec4f(0x1.d9371ep-21f, 0x1.bfd756p-23f, 0x1.8b0cfcp-25f, 0x1.44d26ep-27f), (j & 4) != 0);
    let row3 = select(vec4f(0x1.f1e352p-30f, 0x1.63ac6cp-32f, 0x1.d9a88p-35f, 0x1.25f9eep-37f),
                      vec4f(0x1.5422fp-40f, 0x1.6ed2f2p-43f, 0x1.70bebp-46f, 0x1.5982p-49f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_erf_c1_1(j: i32) -> f32 {
    let row0 = select(vec4f(-0x1.f7ac92p-25f, -0x1.ed864ep-25f, -0x1.43ab3cp-27f, 0x1.0abb1p-28f),
                      vec4f(0x1.af1a58p-26f, 0x1.eb77f2p-27f, -0x1.a24376p-29f, -0x1.56c9dep-28f), (j & 4) != 0);
    let row1 = select(vec4f(0x1.ae092ap-30f, 0x1.2be54cp-29f, -0x1.000c88p-30f, -0x1.3cb36ap-32f),
                      vec4f(0x1.3bfd2ep-33f, 0x1.29435p-39f, 0x1.01248ap-35f, 0x1.1f20f8p-39f), (j & 4) != 0);
    let row2 = select(vec4f(-0x1.17336ap-39f, -0x1.1ec058p-42f, 0x1.228968p-42f, -0x1.52658p-47f),
                      vec4f(0x1.7fbf8p-48f, -0x1.4b874p-48f, 0x1.c0b1p-50f, -0x1.aecp-55f), (j & 4) != 0);
    let row3 = select(vec4f(0x1.dap-57f, -0x1.62p-57f, 0x1.e8p-60f, 0x1p-66f),
                      vec4f(-0x1.8p-65f, 0.0f, 0.0f, 0.0f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_erf_c1_2(j: i32) -> f32 {
    let row0 = select(vec4f(-0x1.aa7ep-51f, -0x1.eep-51f, 0x1.8fd8p-52f, 0x1.a71p-54f),
                      vec4f(0x1.4ccp-51f, -0x1.f224p-52f, 0x1.0a3p-54f, -0x1.9bp-57f), (j & 4) != 0);
    let row1 = select(vec4f(-0x1.0ep-56f, 0x1.9b8p-55f, 0x1.20ep-55f, -0x1.24p-60f),
                      vec4f(-0x1.aap-59f, -0x1p-65f, -0x1.acp-60f, 0x1.8p-64f), (j & 4) != 0);
    let row2 = select(vec4f(-0x1.8p-64f, 0.0f, -0x1p-66f, 0.0f),
                      vec4f(0.0f, 0.0f, 0.0f, 0.0f), (j & 4) != 0);
    let row3 = select(vec4f(0.0f, 0.0f, 0.0f, 0.0f),
                      vec4f(0.0f, 0.0f, 0.0f, 0.0f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_erf_c2_0(j: i32) -> f32 {
    let row0 = select(vec4f(0.0f, -0x1.a25442p-3f, -0x1.78749ap-2f, -0x1.d9a838p-2f),
                      vec4f(-0x1.edc564p-2f, -0x1.c1cd84p-2f, -0x1.6ea6dp-2f, -0x1.0ed744p-2f), (j & 4) != 0);
    let row1 = select(vec4f(-0x1.6d5a96p-3f, -0x1.c43506p-4f, -0x1.01a1c8p-4f, -0x1.0ee384p-5f),
                      vec4f(-0x1.074b6p-6f, -0x1.d9c2eap-8f, -0x1.8af148p-9f, -0x1.315108p-10f), (j & 4) != 0);
    let row2 = select(vec4f(-0x1.b60d5ep-12f, -0x1.23c436p-13f, -0x1.690586p-15f, -0x1.9f1974p-17f),
                      vec4f(-0x1.bba3acp-19f, -0x1.b8d7f8p-21f, -0x1.976564p-23f, -0x1.5e32dep-25f), (j & 4) != 0);
    let row3 = select(vec4f(-0x1.180fdep-27f, -0x1.a0ce0ep-30f, -0x1.20a2aep-32f, -0x1.741052p-35f),
                      vec4f(-0x1.be6ddap-38f, -0x1.f2a6c2p-41f, -0x1.034614p-43f, -0x1.f610ep-47f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_erf_c2_1(j: i32) -> f32 {
    let row0 = select(vec4f(0.0f, -0x1.1bb68ap-28f, -0x1.0d3f94p-28f, 0x1.a7db1cp-30f),
                      vec4f(-0x1.0d4f0ap-28f, -0x1.0cc072p-27f, 0x1.75a2f8p-27f, -0x1.fc2e1ap-29f), (j & 4) != 0);
    let row1 = select(vec4f(0x1.7af24p-30f, 0x1.8bda1ep-30f, -0x1.1fe882p-30f, -0x1.3966fap-31f),
                      vec4f(-0x1.f1be6ap-31f, -0x1.0b525p-33f, -0x1.45ffd4p-36f, 0x1.3d8732p-35f), (j & 4) != 0);
    let row2 = select(vec4f(-0x1.2e9978p-37f, -0x1.86dfb4p-38f, 0x1.ab703cp-42f, 0x1.65ac64p-42f),
                      vec4f(-0x1.33e12p-45f, -0x1.34bcp-51f, -0x1.8eb5p-48f, -0x1.ebe4p-51f), (j & 4) != 0);
    let row3 = select(vec4f(-0x1.0558p-53f, 0x1.fc8p-57f, -0x1.28p-57f, 0x1.74p-60f),
                      vec4f(-0x1.8p-65f, 0x1p-66f, 0.0f, 0.0f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_erf_c3_0(j: i32) -> f32 {
    let row0 = select(vec4f(-0x1.812746p-2f, -0x1.59b3dap-2f, -0x1.e106c6p-3f, -0x1.9c41d2p-4f),
                      vec4f(0x1.b6e85ap-6f, 0x1.e4c998p-4f, 0x1.4cb3dp-3f, 0x1.5066cep-3f), (j & 4) != 0);
    let row1 = select(vec4f(0x1.1c2a02p-3f, 0x1.a3687cp-4f, 0x1.143d1cp-4f, 0x1.48b128p-5f),
                      vec4f(0x1.63ef62p-6f, 0x1.608986p-7f, 0x1.407fbep-8f, 0x1.0c2434p-9f), (j & 4) != 0);
    let row2 = select(vec4f(0x1.9db74cp-11f, 0x1.26bfp-12f, 0x1.84523p-14f, 0x1.d982bep-16f),
                      vec4f(0x1.0b6a7cp-17f, 0x1.17f93ep-19f, 0x1.0fdac6p-21f, 0x1.e9e05cp-24f), (j & 4) != 0);
    let row3 = select(vec4f(0x1.99b866p-26f, 0x1.3e380ep-28f, 0x1.cb2a2ep-31f, 0x1.33cde4p-33f),
                      vec4f(0x1.7f8a1p-36f, 0x1.bc42bap-39f, 0x1.de74cp-42f, 0x1.df2da8p-45f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_erf_c3_1(j: i32) -> f32 {
    let row0 = select(vec4f(-0x1.606accp-27f, -0x1.1c3956p-27f, 0x1.c5c0d8p-28f, 0x1.4ff596p-31f),
                      vec4f(-0x1.c1661p-31f, -0x1.44c3cap-29f, -0x1.eabcb8p-28f, -0x1.5ec9e2p-29f), (j & 4) != 0);
    let row1 = select(vec4f(0x1.7d6ffcp-28f, 0x1.eafc08p-32f, 0x1.bd3918p-30f, -0x1.c52688p-35f),
                      vec4f(-0x1.7de742p-34f, -0x1.9240d4p-32f, -0x1.ce1a56p-33f, -0x1.aca1d8p-34f), (j & 4) != 0);
    let row2 = select(vec4f(-0x1.c5a79ep-36f, 0x1.0d0cdep-37f, -0x1.7778c8p-42f, -0x1.7c899cp-41f),
                      vec4f(-0x1.e24d6cp-42f, 0x1.427fb8p-45f, -0x1.4f2edp-46f, -0x1.8f82p-49f), (j & 4) != 0);
    let row3 = select(vec4f(0x1.3fbcp-52f, -0x1.836p-55f, 0x1.13p-57f, 0x1.c3p-58f),
                      vec4f(-0x1.c8p-61f, 0.0f, 0x1p-66f, 0.0f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_erf_c4_0(j: i32) -> f32 {
    let row0 = select(vec4f(0.0f, 0x1.988648p-4f, 0x1.5529acp-3f, 0x1.75bebcp-3f),
                      vec4f(0x1.349b5ep-3f, 0x1.747e32p-4f, 0x1.ca5084p-6f, -0x1.419fa2p-6f), (j & 4) != 0);
    let row1 = select(vec4f(-0x1.6d5a96p-5f, -0x1.9647a4p-5f, -0x1.5a3166p-5f, -0x1.f155b4p-6f),
                      vec4f(-0x1.38a984p-6f, -0x1.5eb1c8p-7f, -0x1.62d4c6p-8f, -0x1.463012p-9f), (j & 4) != 0);
    let row2 = select(vec4f(-0x1.11c85cp-10f, -0x1.a51fb6p-12f, -0x1.298f8ep-13f, -0x1.8320fcp-15f),
                      vec4f(-0x1.d06f58p-17f, -0x1.013b04p-18f, -0x1.07600cp-20f, -0x1.f2f6fap-23f), (j & 4) != 0);
    let row3 = select(vec4f(-0x1.b598ccp-25f, -0x1.638bc4p-27f, -0x1.0bc6ecp-29f, -0x1.760fe8p-32f),
                      vec4f(-0x1.e4cb4ap-35f, -0x1.2391e2p-37f, -0x1.459c82p-40f, -0x1.51b18p-43f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_erf_c4_1(j: i32) -> f32 {
    let row0 = select(vec4f(0.0f, 0x1.fd0b0ap-29f, -0x1.98091ep-30f, 0x1.b18302p-31f),
                      vec4f(0x1.5429ccp-28f, -0x1.02d8b2p-30f, -0x1.d2fffp-31f, 0x1.e92316p-31f), (j & 4) != 0);
    let row1 = select(vec4f(0x1.7ae55cp-32f, 0x1.e9cf9cp-30f, 0x1.be8e48p-30f, -0x1.cfb1p-31f),
                      vec4f(0x1.b0efc6p-31f, -0x1.33de7ap-32f, -0x1.a936bap-33f, 0x1.3b3b6cp-34f), (j & 4) != 0);
    let row2 = select(vec4f(0x1.c2dc0ep-35f, 0x1.e9c7ap-37f, 0x1.7407fcp-38f, -0x1.20eedp-41f),
                      vec4f(-0x1.823136p-43f, -0x1.5ee894p-44f, -0x1.4d4a8p-45f, -0x1.f3278p-49f), (j & 4) != 0);
    let row3 = select(vec4f(0x1.76d5p-50f, -0x1.f1d4p-52f, -0x1.e7ap-54f, 0x1.3dp-58f),
                      vec4f(-0x1.cp-60f, 0x1.ap-62f, 0x1p-65f, 0.0f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_erf_c5_0(j: i32) -> f32 {
    let row0 = select(vec4f(0x1.ce2f22p-4f, 0x1.803428p-4f, 0x1.7488b8p-5f, -0x1.6410acp-7f),
                      vec4f(-0x1.b42a18p-5f, -0x1.1d1fp-4f, -0x1.f65d16p-5f, -0x1.3f4176p-5f), (j & 4) != 0);
    let row1 = select(vec4f(-0x1.e72372p-7f, 0x1.698106p-9f, 0x1.779b1ep-7f, 0x1.aa2c08p-7f),
                      vec4f(0x1.5d3b18p-7f, 0x1.d854f8p-8f, 0x1.146c4cp-8f, 0x1.1e84dp-9f), (j & 4) != 0);
    let row2 = select(vec4f(0x1.0a7b56p-10f, 0x1.c08254p-12f, 0x1.577578p-13f, 0x1.e0a1ccp-15f),
                      vec4f(0x1.3436bep-16f, 0x1.6b245ep-18f, 0x1.89ca7ap-20f, 0x1.899dcep-22f), (j & 4) != 0);
    let row3 = select(vec4f(0x1.6b1bb4p-24f, 0x1.357542p-26f, 0x1.e7ba66p-29f, 0x1.63a72p-31f),
                      vec4f(0x1.e044dp-34f, 0x1.2c6c3cp-36f, 0x1.5c5f08p-39f, 0x1.7699ap-42f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_erf_c5_1(j: i32) -> f32 {
    let row0 = select(vec4f(-0x1.fcb904p-30f, -0x1.c64324p-29f, 0x1.6100c4p-30f, -0x1.bb57e4p-32f),
                      vec4f(-0x1.8b8ae6p-31f, -0x1.f35dd2p-34f, 0x1.35bf44p-37f, -0x1.b6f3eep-32f), (j & 4) != 0);
    let row1 = select(vec4f(-0x1.6cfacap-32f, -0x1.5ad612p-36f, 0x1.b2968ep-33f, -0x1.1ba132p-32f),
                      vec4f(-0x1.8741f6p-34f, -0x1.6ecd3p-33f, -0x1.8fc4c2p-33f, 0x1.dee5c2p-34f), (j & 4) != 0);
    let row2 = select(vec4f(-0x1.a589f6p-35f, -0x1.626e98p-37f, -0x1.085b0ep-38f, -0x1.5dd75ep-40f),
                      vec4f(-0x1.d68512p-41f, 0x1.53878ep-43f, -0x1.a876fp-46f, 0x1.3f84cp-47f), (j & 4) != 0);
    let row3 = select(vec4f(0x1.7496p-49f, -0x1.29b4p-52f, 0x1.c13p-54f, -0x1.004p-56f),
                      vec4f(0x1.32p-59f, 0x1.8p-63f, 0x1p-65f, 0.0f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_erf_c6_0(j: i32) -> f32 {
    let row0 = select(vec4f(0.0f, -0x1.09e7bcp-5f, -0x1.9a7946p-5f, -0x1.7df88ap-5f),
                      vec4f(-0x1.b8477ap-6f, -0x1.476542p-9f, 0x1.fd1c6cp-7f, 0x1.6d1d72p-6f), (j & 4) != 0);
    let row1 = select(vec4f(0x1.3ca3d8p-6f, 0x1.7e8756p-7f, 0x1.0d099cp-8f, -0x1.bbf7e2p-11f),
                      vec4f(-0x1.7cae0ep-9f, -0x1.89771ap-9f, -0x1.267f3cp-9f, -0x1.6b4188p-10f), (j & 4) != 0);
    let row2 = select(vec4f(-0x1.82f236p-11f, -0x1.6c3dcp-12f, -0x1.330aacp-13f, -0x1.d38422p-15f),
                      vec4f(-0x1.4357b6p-16f, -0x1.980776p-18f, -0x1.d73aa6p-20f, -0x1.f34b8p-22f), (j & 4) != 0);
    let row3 = select(vec4f(-0x1.e650e6p-24f, -0x1.b41f38p-26f, -0x1.68934cp-28f, -0x1.1324fcp-30f),
                      vec4f(-0x1.83ea56p-33f, -0x1.f9a3d2p-36f, -0x1.30e3eap-38f, -0x1.54616ap-41f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_erf_c6_1(j: i32) -> f32 {
    let row0 = select(vec4f(0.0f, -0x1.a5b642p-30f, 0x1.215762p-31f, 0x1.fbbfdep-30f),
                      vec4f(0x1.136646p-31f, -0x1.a28f7ep-35f, -0x1.7c819ap-35f, 0x1.292e48p-32f), (j & 4) != 0);
    let row1 = select(vec4f(-0x1.909908p-31f, -0x1.bb26aep-36f, 0x1.20ee7p-33f, -0x1.2ef25ep-36f),
                      vec4f(0x1.3f373cp-34f, 0x1.04fb52p-35f, 0x1.a15ac4p-36f, 0x1.b5791ap-35f), (j & 4) != 0);
    let row2 = select(vec4f(0x1.77cde2p-37f, 0x1.aa8428p-39f, 0x1.38aaeep-38f, -0x1.eb9144p-43f),
                      vec4f(0x1.3c297p-41f, 0x1.9f57fcp-44f, 0x1.202cdp-46f, -0x1.21524p-47f), (j & 4) != 0);
    let row3 = select(vec4f(0x1.3ab4p-52f, 0x1.0056p-51f, 0x1.2b8p-57f, 0x1.fep-59f),
                      vec4f(0x1.57p-58f, -0x1.ap-61f, 0x1p-64f, 0x1p-66f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_erf_c7_0(j: i32) -> f32 {
    let row0 = select(vec4f(-0x1.b82c48p-6f, -0x1.516abcp-6f, -0x1.65c16p-8f, 0x1.4a53ap-7f),
                      vec4f(0x1.2e0a8ap-6f, 0x1.1a815p-6f, 0x1.3accb8p-7f, 0x1.e37fdep-11f), (j & 4) != 0);
    let row1 = select(vec4f(-0x1.36d68p-8f, -0x1.9be704p-8f, -0x1.42fcfp-8f, -0x1.54796ep-9f),
                      vec4f(-0x1.5f849p-11f, 0x1.88cdp-12f, 0x1.64f8cep-11f, 0x1.36ee3cp-11f), (j & 4) != 0);
    let row2 = select(vec4f(0x1.998bc6p-12f, 0x1.c1dd7cp-13f, 0x1.ac99b6p-14f, 0x1.696d6ep-15f),
                      vec4f(0x1.110d54p-16f, 0x1.749092p-18f, 0x1.cd9b3p-20f, 0x1.04bba6p-21f), (j & 4) != 0);
    let row3 = select(vec4f(0x1.0d642ep-23f, 0x1.fe60c8p-26f, 0x1.bc212ep-28f, 0x1.639968p-30f),
                      vec4f(0x1.065078p-32f, 0x1.64f39p-35f, 0x1.c07114p-38f, 0x1.044768p-40f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_erf_c8_0(j: i32) -> f32 {
    let row0 = select(vec4f(0.0f, 0x1.038ce4p-7f, 0x1.709a4ap-7f, 0x1.18f342p-7f),
                      vec4f(0x1.2db3cep-9f, -0x1.cb89ap-9f, -0x1.8b435cp-8f, -0x1.4cc91p-8f), (j & 4) != 0);
    let row1 = select(vec4f(-0x1.35aecp-9f, 0x1.3a8e48p-13f, 0x1.76feeep-10f, 0x1.8eae1cp-10f),
                      vec4f(0x1.060326p-10f, 0x1.b3267p-12f, 0x1.22a164p-15f, -0x1.f78732p-14f), (j & 4) != 0);
    let row2 = select(vec4f(-0x1.1aa628p-13f, -0x1.94c3d8p-14f, -0x1.cc15dcp-15f, -0x1.bb6e58p-16f),
                      vec4f(-0x1.75669ep-17f, -0x1.17500ap-18f, -0x1.770fbp-20f, -0x1.c739ccp-22f), (j & 4) != 0);
    let row3 = select(vec4f(-0x1.f5efd2p-24f, -0x1.f8aa6ap-26f, -0x1.d00a5cp-28f, -0x1.871ea6p-30f),
                      vec4f(-0x1.2ebf4ep-32f, -0x1.af1796p-35f, -0x1.1aac1p-37f, -0x1.55c9ccp-40f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_erf_c9_0(j: i32) -> f32 {
    let row0 = select(vec4f(0x1.55200ep-8f, 0x1.e008p-9f, 0x1.098306p-13f, -0x1.8b9e52p-9f),
                      vec4f(-0x1.0329d2p-8f, -0x1.570642p-9f, -0x1.7dc404p-12f, 0x1.533e74p-10f), (j & 4) != 0);
    let row1 = select(vec4f(0x1.bebfbap-10f, 0x1.31439ep-10f, 0x1.7d8d54p-12f, -0x1.8dd158p-13f),
                      vec4f(-0x1.81d132p-12f, -0x1.37afbp-12f, -0x1.408054p-13f, -0x1.54dd64p-15f), (j & 4) != 0);
    let row2 = select(vec4f(0x1.caa632p-17f, 0x1.bd6388p-16f, 0x1.648684p-16f, 0x1.a57f88p-17f),
                      vec4f(0x1.9b1b5p-18f, 0x1.59610ap-19f, 0x1.ff0014p-21f, 0x1.514206p-22f), (j & 4) != 0);
    let row3 = select(vec4f(0x1.909932p-24f, 0x1.aec57cp-26f, 0x1.a5360ap-28f, 0x1.77c8bcp-30f),
                      vec4f(0x1.32b442p-32f, 0x1.cafde2p-35f, 0x1.3b6d4cp-37f, 0x1.8ebf9ap-40f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_erf_c10_0(j: i32) -> f32 {
    let row0 = select(vec4f(0.0f, -0x1.93cf7ep-10f, -0x1.067afep-9f, -0x1.35755cp-10f),
                      vec4f(0x1.813d7p-13f, 0x1.23186cp-10f, 0x1.2d811ep-10f, 0x1.2608b4p-11f), (j & 4) != 0);
    let row1 = select(vec4f(-0x1.7e8a76p-14f, -0x1.b6ae78p-12f, -0x1.98466ep-12f, -0x1.913e68p-13f),
                      vec4f(-0x1.918352p-17f, 0x1.297ba2p-14f, 0x1.35933p-14f, 0x1.71425cp-15f), (j & 4) != 0);
    let row2 = select(vec4f(0x1.071dc4p-16f, 0x1.dacd54p-23f, -0x1.335bc8p-18f, -0x1.1c3c2ep-18f),
                      vec4f(-0x1.5dace2p-19f, -0x1.57d0bp-20f, -0x1.1edccap-21f, -0x1.a1d3a2p-23f), (j & 4) != 0);
    let row3 = select(vec4f(-0x1.0de3c8p-24f, -0x1.38694cp-26f, -0x1.464e1p-28f, -0x1.35162p-30f),
                      vec4f(-0x1.0a89fap-32f, -0x1.a3c11ap-35f, -0x1.2e86b6p-37f, -0x1.8feb98p-40f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

// scale * erf(x), at h from the knot of piece j, to 2^-51.1.
fn d32_erf_piece(j: i32, h: d32, scale: f32) -> d32_triple {
    var tail: f32 = d32_erf_c10_0(j);
    tail = d32w_fma(tail, h.hi, d32_erf_c9_0(j));
    tail = d32w_fma(tail, h.hi, d32_erf_c8_0(j));
    tail = d32w_fma(tail, h.hi, d32_erf_c7_0(j));
    var sum: d32 = d32_word(tail);
    sum = d32_horner_any(sum, h, d32_erf_c6_0(j), d32_erf_c6_1(j));
    sum = d32_horner_any(sum, h, d32_erf_c5_0(j), d32_erf_c5_1(j));
    sum = d32_horner_any(sum, h, d32_erf_c4_0(j), d32_erf_c4_1(j));
    sum = d32_horner_any(sum, h, d32_erf_c3_0(j), d32_erf_c3_1(j));
    sum = d32_horner_any(sum, h, d32_erf_c2_0(j), d32_erf_c2_1(j));
    let slope: d32_triple = d32_terms(d32_erf_c1_0(j), d32_erf_c1_1(j), d32_erf_c1_2(j));
    let value: d32_triple = d32_terms(d32_erf_c0_0(j), d32_erf_c0_1(j), d32_erf_c0_2(j));
    return d32_piece_sum(value, slope, sum, h, scale);
}

fn d32_erfcx_c0_0(j: i32) -> f32 {
    let row0 = select(vec4f(0x1.b5d878p-2f, 0x1.78a692p-2f, 0x1.494dbp-2f, 0x1.23cfc2p-2f),
                      vec4f(0x1.058672p-2f, 0x1.d94446p-3f, 0x1.afbb4p-3f, 0x1.8c9eb6p-3f), (j & 4) != 0);
    let row1 = select(vec4f(0x1.6e9828p-3f, 0x1.3e0a9ap-3f, 0x1.18932cp-3f, 0x1.f5b2ap-4f),
                      vec4f(0x1.c5723ap-4f, 0x1.9d8a9p-4f, 0x1.7c0348p-4f, 0x1.5f75c4p-4f), (j & 4) != 0);
    let row2 = select(vec4f(0x1.46dc6cp-4f, 0x1.1ea8c4p-4f, 0x1.fe6cc4p-5f, 0x1.cbe832p-5f),
                      vec4f(0x1.a273c6p-5f, 0x1.7fd46cp-5f, 0x1.627bccp-5f, 0x1.494bb2p-5f), (j & 4) != 0);
    let row3 = select(vec4f(0x1p0f, 0x1.bf16fp-1f, 0x1.8a6adcp-1f, 0x1.5f28aep-1f),
                      vec4f(0x1.3b3bc4p-1f, 0x1.1d16b6p-1f, 0x1.038d54p-1f, 0x1.db747ep-2f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_erfcx_c0_1(j: i32) -> f32 {
    let row0 = select(vec4f(0x1.f2ad64p-31f, 0x1.38767ap-30f, -0x1.754a5ep-32f, 0x1.e3b8fcp-27f),
                      vec4f(-0x1.2b4e22p-28f, 0x1.ac4f26p-28f, -0x1.891978p-28f, 0x1.1fe4fap-28f), (j & 4) != 0);
    let row1 = select(vec4f(-0x1.6eb16ap-30f, -0x1.7c45bcp-29f, -0x1.ee3d58p-32f, 0x1.273d32p-30f),
                      vec4f(-0x1.6bc2e6p-32f, -0x1.baf61ap-29f, 0x1.2275c8p-30f, 0x1.74b8b8p-31f), (j & 4) != 0);
    let row2 = select(vec4f(-0x1.bfc26p-34f, 0x1.368b28p-37f, 0x1.41f2a8p-30f, -0x1.9a3b7p-35f),
                      vec4f(-0x1.037126p-30f, 0x1.782194p-31f, 0x1.3e5a56p-32f, 0x1.9c524ap-30f), (j & 4) != 0);
    let row3 = select(vec4f(0.0f, -0x1.f4e0a6p-26f, 0x1.b45d52p-26f, -0x1.c35b54p-29f),
                      vec4f(-0x1.b3a786p-28f, -0x1.fd8542p-27f, 0x1.d47b06p-26f, 0x1.c81358p-27f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_erfcx_c0_2(j: i32) -> f32 {
    let row0 = select(vec4f(0x1.82p-58f, 0x1.4p-63f, -0x1.8c8p-57f, 0x1.3bp-57f),
                      vec4f(-0x1.09ep-53f, 0x1.cbp-55f, -0x1.4cf8p-53f, 0x1.a448p-53f), (j & 4) != 0);
    let row1 = select(vec4f(0x1.9cp-56f, 0x1.f9cp-54f, 0x1.098p-57f, -0x1.3f8p-55f),
                      vec4f(-0x1.0ep-59f, -0x1.15bp-54f, 0x1.72cp-56f, 0x1.2fp-57f), (j & 4) != 0);
    let row2 = select(vec4f(-0x1.9cp-59f, -0x1.cp-63f, -0x1.e36p-55f, -0x1.ecp-60f),
                      vec4f(-0x1.2dcp-56f, -0x1.678p-56f, 0x1.c58p-57f, -0x1.54p-58f), (j & 4) != 0);
    let row3 = select(vec4f(0.0f, -0x1.41fp-53f, 0x1.e4cp-53f, -0x1.2ap-57f),
                      vec4f(-0x1.355p-53f, -0x1.befp-53f, 0x1.c27cp-52f, 0x1.2aa4p-52f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_erfcx_c1_0(j: i32) -> f32 {
    let row0 = select(vec4f(-0x1.17c4e4p-2f, -0x1.abaacep-3f, -0x1.4f1988p-3f, -0x1.0c3d54p-3f),
                      vec4f(-0x1.b57034p-4f, -0x1.6a70d2p-4f, -0x1.3086d8p-4f, -0x1.030578p-4f), (j & 4) != 0);
    let row1 = select(vec4f(-0x1.bd6ae4p-5f, -0x1.5285d2p-5f, -0x1.094922p-5f, -0x1.aa3eb6p-6f),
                      vec4f(-0x1.5d8434p-6f, -0x1.238ca8p-6f, -0x1.ed7f66p-7f, -0x1.a6e2dp-7f), (j & 4) != 0);
    let row2 = select(vec4f(-0x1.6e4b46p-7f, -0x1.1a5882p-7f, -0x1.c0466ap-8f, -0x1.6c55c8p-8f),
                      vec4f(-0x1.2ddd3ep-8f, -0x1.fc477cp-9f, -0x1.b1be48p-9f, -0x1.76712p-9f), (j & 4) != 0);
    let row3 = select(vec4f(-0x1.20dd76p0f, -0x1.d1f52ep-1f, -0x1.7c857cp-1f, -0x1.3a5c68p-1f),
                      vec4f(-0x1.067f26p-1f, -0x1.babd0ep-2f, -0x1.78cdd6p-2f, -0x1.4369f6p-2f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_erfcx_c1_1(j: i32) -> f32 {
    let row0 = select(vec4f(0x1.d07f6p-31f, 0x1.015d3ep-29f, -0x1.1132bep-29f, 0x1.eee6eep-29f),
                      vec4f(-0x1.dfa7eep-29f, -0x1.766e82p-29f, 0x1.fca6f6p-33f, -0x1.330098p-32f), (j & 4) != 0);
    let row1 = select(vec4f(-0x1.a2962ep-30f, -0x1.d63dfp-30f, -0x1.cdd0c6p-31f, -0x1.528dfp-31f),
                      vec4f(-0x1.2fa9e8p-31f, 0x1.c8d808p-31f, -0x1.b3a14p-32f, 0x1.b10be6p-32f), (j & 4) != 0);
    let row2 = select(vec4f(0x1.b720dcp-32f, 0x1.c63b08p-34f, 0x1.8a20aap-34f, -0x1.5a5b5cp-35f),
                      vec4f(0x1.4ec80ap-33f, 0x1.725334p-34f, 0x1.5bb01p-35f, 0x1.d24c2cp-35f), (j & 4) != 0);
    let row3 = select(vec4f(0x1.f7ac92p-25f, -0x1.1bbe0ap-27f, 0x1.930f9cp-27f, 0x1.8a112ap-27f),
                      vec4f(-0x1.f642f4p-28f, -0x1.3c6894p-28f, 0x1.5c235cp-27f, -0x1.95edc2p-34f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_erfcx_c1_2(j: i32) -> f32 {
    let row0 = select(vec4f(-0x1.bp-61f, 0x1.2fp-57f, 0x1.a2cp-56f, 0x1.5p-57f),
                      vec4f(-0x1.412p-55f, -0x1.0cp-56f, -0x1.5ap-59f, -0x1.c5p-57f), (j & 4) != 0);
    let row1 = select(vec4f(0x1.f68p-57f, 0x1.da6p-55f, -0x1.b6cp-56f, 0x1.6ap-59f),
                      vec4f(0x1.7cp-56f, -0x1.bcp-57f, 0x1.05p-58f, 0x1.2a8p-57f), (j & 4) != 0);
    let row2 = select(vec4f(0x1.acp-59f, 0x1.2p-62f, 0x1.ep-59f, -0x1.2p-60f),
                      vec4f(-0x1.7p-61f, 0x1.88p-59f, -0x1.6p-60f, 0x1.64p-60f), (j & 4) != 0);
    let row3 = select(vec4f(0x1.7758p-51f, 0x1.842p-53f, -0x1.358p-53f, -0x1.33e8p-53f),
                      vec4f(0x1.4bbp-54f, 0x1.ad18p-53f, 0x1.91c8p-52f, 0x1.98p-61f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_erfcx_c2_0(j: i32) -> f32 {
    let row0 = select(vec4f(0x1.3c2728p-3f, 0x1.b56f46p-4f, 0x1.37ea28p-4f, 0x1.c8d0cep-5f),
                      vec4f(0x1.5672bap-5f, 0x1.061568p-5f, 0x1.98958ap-6f, 0x1.43b98cp-6f), (j & 4) != 0);
    let row1 = select(vec4f(0x1.043fe2p-6f, 0x1.5d5812p-7f, 0x1.e9413p-8f, 0x1.62c12cp-8f),
                      vec4f(0x1.08cf82p-8f, 0x1.95252cp-9f, 0x1.3c7764p-9f, 0x1.f75ef8p-10f), (j & 4) != 0);
    let row2 = select(vec4f(0x1.96a3dep-10f, 0x1.14108ep-10f, 0x1.876374p-11f, 0x1.1f3dfp-11f),
                      vec4f(0x1.b1c892p-12f, 0x1.4f67f4p-12f, 0x1.0898f8p-12f, 0x1.a8b734p-13f), (j & 4) != 0);
    let row3 = select(vec4f(0x1p0f, 0x1.84d84ap-1f, 0x1.2b497ep-1f, 0x1.d28c0ep-2f),
                      vec4f(0x1.6ff862p-2f, 0x1.257742p-2f, 0x1.d90094p-3f, 0x1.80ef9p-3f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_erfcx_c2_1(j: i32) -> f32 {
    let row0 = select(vec4f(0x1.e19664p-30f, -0x1.1081a8p-32f, -0x1.c87568p-29f, 0x1.e1f022p-30f),
                      vec4f(-0x1.5ec21ap-33f, -0x1.e3b4bp-30f, 0x1.ea3928p-32f, -0x1.4df1f8p-32f), (j & 4) != 0);
    let row1 = select(vec4f(-0x1.59cfc6p-32f, -0x1.9990e2p-32f, -0x1.730e2cp-34f, 0x1.6beeaep-33f),
                      vec4f(0x1.6f3424p-33f, -0x1.b34408p-35f, 0x1.503e8cp-34f, -0x1.7c134ap-36f), (j & 4) != 0);
    let row2 = select(vec4f(0x1.1f56d4p-36f, 0x1.62a6ecp-36f, -0x1.6be186p-40f, 0x1.bc65ecp-36f),
                      vec4f(0x1.c3cec4p-39f, 0x1.cf313ep-38f, -0x1.94f206p-37f, 0x1.4e75e6p-40f), (j & 4) != 0);
    let row3 = select(vec4f(0x1.5e4p-56f, -0x1.869c86p-26f, -0x1.940ba4p-30f, 0x1.177cd4p-30f),
                      vec4f(-0x1.57648p-27f, 0x1.f9a0fap-31f, -0x1.47bdb6p-29f, -0x1.75660ep-28f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_erfcx_c3_0(j: i32) -> f32 {
    let row0 = select(vec4f(-0x1.44838p-4f, -0x1.9b635ap-5f, -0x1.0dc51ep-5f, -0x1.6cb53p-6f),
                      vec4f(-0x1.fa9d3ap-7f, -0x1.6883fap-7f, -0x1.063208p-7f, -0x1.84e9acp-8f), (j & 4) != 0);
    let row1 = select(vec4f(-0x1.259062p-8f, -0x1.5e5d7ep-9f, -0x1.b8b638p-10f, -0x1.218edap-10f),
                      vec4f(-0x1.8abc1ap-11f, -0x1.15976ep-11f, -0x1.9106a8p-12f, -0x1.28788p-12f), (j & 4) != 0);
    let row2 = select(vec4f(-0x1.bf507p-13f, -0x1.0bfde8p-13f, -0x1.53c132p-14f, -0x1.c2c908p-15f),
                      vec4f(-0x1.3672fp-15f, -0x1.b92edep-16f, -0x1.41e75p-16f, -0x1.e08bfp-17f), (j & 4) != 0);
    let row3 = select(vec4f(-0x1.812746p-1f, -0x1.163c18p-1f, -0x1.97997ap-2f, -0x1.2e82dcp-2f),
                      vec4f(-0x1.c6ad7ap-3f, -0x1.59c35cp-3f, -0x1.09e77ep-3f, -0x1.9d5868p-4f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_erfcx_c3_1(j: i32) -> f32 {
    let row0 = select(vec4f(0x1.dbe22cp-30f, -0x1.8c421cp-30f, 0x1.ad7f1cp-30f, 0x1.b77f3p-34f),
                      vec4f(-0x1.92a99p-32f, 0x1.b99992p-33f, 0x1.2fecb6p-32f, 0x1.9e331ap-33f), (j & 4) != 0);
    let row1 = select(vec4f(0x1.15df76p-34f, -0x1.3113p-34f, -0x1.39040ap-37f, 0x1.9ea1c8p-35f),
                      vec4f(0x1.e3e9ccp-37f, 0x1.12e88ep-38f, 0x1.94368p-39f, 0x1.e30202p-37f), (j & 4) != 0);
    let row2 = select(vec4f(-0x1.dc3f8ap-38f, 0x1.ecaa54p-40f, 0x1.28f74cp-40f, 0x1.a2e586p-40f),
                      vec4f(-0x1.30206p-40f, 0x1.25726cp-42f, -0x1.65bfbp-41f, 0x1.8a96bp-42f), (j & 4) != 0);
    let row3 = select(vec4f(-0x1.606f46p-26f, -0x1.7f2188p-26f, -0x1.a66048p-27f, 0x1.ee444ep-32f),
                      vec4f(-0x1.bcdefcp-29f, -0x1.bdfd44p-33f, 0x1.7e3fc6p-28f, -0x1.bc16ap-29f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_erfcx_c4_0(j: i32) -> f32 {
    let row0 = select(vec4f(0x1.33cadp-5f, 0x1.68a25ap-6f, 0x1.b65944p-7f, 0x1.13648ap-7f),
                      vec4f(0x1.649072p-8f, 0x1.da5956p-9f, 0x1.435c04p-9f, 0x1.c2c73p-10f), (j & 4) != 0);
    let row1 = select(vec4f(0x1.409cc2p-10f, 0x1.563214p-11f, 0x1.8457bcp-12f, 0x1.d00786p-13f),
                      vec4f(0x1.219f2cp-13f, 0x1.774f48p-14f, 0x1.f64cdap-15f, 0x1.59b292p-15f), (j & 4) != 0);
    let row2 = select(vec4f(0x1.e7af6ep-16f, 0x1.0254d2p-16f, 0x1.254382p-17f, 0x1.601318p-18f),
                      vec4f(0x1.baa1dap-19f, 0x1.21338ap-19f, 0x1.8682d2p-20f, 0x1.0f30b6p-20f), (j & 4) != 0);
    let row3 = select(vec4f(0x1p-1f, 0x1.6210c6p-2f, 0x1.f0ac9ep-3f, 0x1.611afcp-3f),
                      vec4f(0x1.fc9a06p-4f, 0x1.72d46ap-4f, 0x1.1192f6p-4f, 0x1.9831c2p-5f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_erfcx_c4_1(j: i32) -> f32 {
    let row0 = select(vec4f(0x1.deb32cp-30f, 0x1.98fec6p-32f, 0x1.e69b82p-32f, 0x1.1ff368p-35f),
                      vec4f(0x1.5a3334p-36f, -0x1.3c1158p-34f, 0x1.c40f22p-34f, -0x1.46c68cp-37f), (j & 4) != 0);
    let row1 = select(vec4f(0x1.da46ccp-35f, -0x1.25003ep-36f, -0x1.f7316ep-40f, -0x1.a2e3c2p-42f),
                      vec4f(0x1.9a8e34p-40f, 0x1.36dbb4p-41f, -0x1.fc2b22p-42f, 0x1.2d898ap-40f), (j & 4) != 0);
    let row2 = select(vec4f(0x1.df6398p-41f, 0x1.8b7cd6p-41f, -0x1.f8f5c2p-42f, 0x1.17305cp-44f),
                      vec4f(-0x1.3e039p-46f, 0x1.685c9cp-44f, 0x1.8557p-48f, -0x1.8fbedp-46f), (j & 4) != 0);
    let row3 = select(vec4f(-0x1.9b1p-44f, 0x1.25fc6cp-29f, -0x1.9c19cp-28f, -0x1.ae8b78p-29f),
                      vec4f(-0x1.1e00ecp-29f, 0x1.367e1p-29f, -0x1.0a5e32p-30f, 0x1.909ffep-30f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_erfcx_c5_0(j: i32) -> f32 {
    let row0 = select(vec4f(-0x1.10fcf2p-6f, -0x1.299636p-7f, -0x1.513ed8p-8f, -0x1.8bf716p-9f),
                      vec4f(-0x1.e028e8p-10f, -0x1.2bd252p-10f, -0x1.809ce8p-11f, -0x1.f99e42p-12f), (j & 4) != 0);
    let row1 = select(vec4f(-0x1.53decap-12f, -0x1.460abep-13f, -0x1.4f2982p-14f, -0x1.6d54b2p-15f),
                      vec4f(-0x1.a2a81ep-16f, -0x1.f4e46ep-17f, -0x1.370d06p-17f, -0x1.8f23fep-18f), (j & 4) != 0);
    let row2 = select(vec4f(-0x1.078bfep-18f, -0x1.ee9dcep-20f, -0x1.f7735p-21f, -0x1.11b748p-21f),
                      vec4f(-0x1.3a555ep-22f, -0x1.79e922p-23f, -0x1.d868ccp-24f, -0x1.3156aep-24f), (j & 4) != 0);
    let row3 = select(vec4f(-0x1.341f6cp-2f, -0x1.99c4ep-3f, -0x1.146986p-3f, -0x1.7a1614p-4f),
                      vec4f(-0x1.060594p-4f, -0x1.6fce5ep-5f, -0x1.054d68p-5f, -0x1.779dd2p-6f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_erfcx_c5_1(j: i32) -> f32 {
    let row0 = select(vec4f(0x1.494948p-32f, -0x1.e7437ep-32f, 0x1.117cc6p-33f, -0x1.78c96p-34f),
                      vec4f(-0x1.6ce35ap-35f, 0x1.e8c392p-37f, -0x1.652a5cp-36f, 0x1.88480ep-41f), (j & 4) != 0);
    let row1 = select(vec4f(0x1.705fbp-38f, 0x1.89ee7cp-41f, -0x1.dcf134p-43f, 0x1.34da28p-40f),
                      vec4f(0x1.6f2f92p-41f, 0x1.9a0bacp-42f, -0x1.32957ap-43f, -0x1.acbe92p-43f), (j & 4) != 0);
    let row2 = select(vec4f(0x1.837p-50f, 0x1.a9c018p-45f, -0x1.d6c71p-46f, -0x1.cd993p-46f),
                      vec4f(0x1.9f8b8p-48f, 0x1.ee41p-50f, -0x1.04998p-49f, -0x1.7eb7p-49f), (j & 4) != 0);
    let row3 = select(vec4f(0x1.01b2aep-28f, -0x1.30b12p-28f, 0x1.02c7fep-29f, -0x1.f14e98p-30f),
                      vec4f(-0x1.05356ap-32f, 0x1.bd9c9p-34f, -0x1.513f34p-32f, -0x1.49a0a4p-31f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_erfcx_c6_0(j: i32) -> f32 {
    let row0 = select(vec4f(0x1.c8cb96p-8f, 0x1.d1b696p-9f, 0x1.ee705ep-10f, 0x1.106bd6p-10f),
                      vec4f(0x1.369ffap-11f, 0x1.6d7744p-12f, 0x1.ba8a68p-13f, 0x1.131bb2p-13f), (j & 4) != 0);
    let row1 = select(vec4f(0x1.5e7392p-14f, 0x1.2f839ep-15f, 0x1.1ba136p-16f, 0x1.1ad6a4p-17f),
                      vec4f(0x1.2a4116p-18f, 0x1.4a17e2p-19f, 0x1.7d0e04p-20f, 0x1.c871a2p-21f), (j & 4) != 0);
    let row2 = select(vec4f(0x1.1a6f6ap-21f, 0x1.d6522p-23f, 0x1.adc5f8p-24f, 0x1.a7aa3ap-25f),
                      vec4f(0x1.bcbee2p-26f, 0x1.ec3b26p-27f, 0x1.1cf2p-27f, 0x1.56f43ep-28f), (j & 4) != 0);
    let row3 = select(vec4f(0x1.555556p-3f, 0x1.b5f0ap-4f, 0x1.1d0c28p-4f, 0x1.78492p-5f),
                      vec4f(0x1.f7745p-6f, 0x1.552fe8p-6f, 0x1.d43a7cp-7f, 0x1.452648p-7f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_erfcx_c6_1(j: i32) -> f32 {
    let row0 = select(vec4f(-0x1.9028dp-33f, -0x1.8ae05cp-36f, 0x1.1dc9c2p-35f, -0x1.a5e15cp-37f),
                      vec4f(0x1.0fa224p-39f, -0x1.22d7bp-39f, -0x1.48eae2p-40f, -0x1.371246p-38f), (j & 4) != 0);
    let row1 = select(vec4f(0x1.b6a298p-45f, 0x1.766c5cp-40f, 0x1.450b88p-43f, -0x1.5d9856p-42f),
                      vec4f(-0x1.74870ep-43f, -0x1.4c9cep-45f, -0x1.5a6p-50f, -0x1.2dadbp-46f), (j & 4) != 0);
    let row2 = select(vec4f(0x1.d2378p-48f, -0x1.f705p-48f, 0x1.a3a4p-50f, 0x1.0944p-51f),
                      vec4f(0x1.95f4p-51f, 0x1.9de8p-53f, -0x1.12a8p-52f, 0x1.833p-54f), (j & 4) != 0);
    let row3 = select(vec4f(-0x1.61ee2cp-28f, 0x1.37ecd6p-31f, -0x1.3d0ab4p-31f, -0x1.5d27e4p-31f),
                      vec4f(-0x1.8e3eccp-31f, -0x1.fe0ccap-31f, 0x1.edfdb6p-33f, 0x1.ada0c4p-32f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_erfcx_c7_0(j: i32) -> f32 {
    let row0 = select(vec4f(-0x1.6af2b8p-9f, -0x1.5b8b28p-10f, -0x1.5b0a3ep-11f, -0x1.68381cp-12f),
                      vec4f(-0x1.8381c2p-13f, -0x1.aed796p-14f, -0x1.edd3d2p-15f, -0x1.23128cp-15f), (j & 4) != 0);
    let row1 = select(vec4f(-0x1.6025fep-16f, -0x1.146a6ap-17f, -0x1.d725a4p-19f, -0x1.aef7d6p-20f),
                      vec4f(-0x1.a31876p-21f, -0x1.add714p-22f, -0x1.cde452p-23f, -0x1.028f1p-23f), (j & 4) != 0);
    let row2 = select(vec4f(-0x1.2c2edap-24f, -0x1.bc406ap-26f, -0x1.6ce4d4p-27f, -0x1.4668d4p-28f),
                      vec4f(-0x1.3971e2p-29f, -0x1.3f896p-30f, -0x1.56caaep-31f, -0x1.804696p-32f), (j & 4) != 0);
    let row3 = select(vec4f(-0x1.6023f6p-4f, -0x1.b5068ap-5f, -0x1.132da4p-5f, -0x1.5f7732p-6f),
                      vec4f(-0x1.c70ffep-7f, -0x1.2a7f4p-7f, -0x1.8c97ccp-8f, -0x1.0ab378p-8f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_erfcx_c8_0(j: i32) -> f32 {
    let row0 = select(vec4f(0x1.1357a6p-10f, 0x1.f0fda8p-12f, 0x1.d45004p-13f, 0x1.cb4beep-14f),
                      vec4f(0x1.d37b4p-15f, 0x1.ec76e4p-16f, 0x1.0bcb7cp-16f, 0x1.2bfb36p-17f), (j & 4) != 0);
    let row1 = select(vec4f(0x1.596ea2p-18f, 0x1.ed2858p-20f, 0x1.806b5p-21f, 0x1.435436p-22f),
                      vec4f(0x1.2289f6p-23f, 0x1.149c7ap-24f, 0x1.1512fep-25f, 0x1.22463ep-26f), (j & 4) != 0);
    let row2 = select(vec4f(0x1.3c899ap-27f, 0x1.a0ea9ap-29f, 0x1.342b3ep-30f, 0x1.f4be8p-32f),
                      vec4f(0x1.b82c6p-33f, 0x1.9d8b5ep-34f, 0x1.9b409ap-35f, 0x1.ad8c94p-36f), (j & 4) != 0);
    let row3 = select(vec4f(0x1.5556f4p-5f, 0x1.9aa01ap-6f, 0x1.f54cc4p-7f, 0x1.3662b2p-7f),
                      vec4f(0x1.85b036p-8f, 0x1.efd026p-9f, 0x1.3f817ep-9f, 0x1.a0ef7p-10f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_erfcx_c9_0(j: i32) -> f32 {
    let row0 = select(vec4f(-0x1.8f971p-12f, -0x1.572e8ep-13f, -0x1.31e74ap-14f, -0x1.1c2028p-15f),
                      vec4f(-0x1.1234e8p-16f, -0x1.123e54p-17f, -0x1.1b893ep-18f, -0x1.2e5622p-19f), (j & 4) != 0);
    let row1 = select(vec4f(-0x1.49c29ap-20f, -0x1.b27096p-22f, -0x1.363b5cp-23f, -0x1.e07ff8p-25f),
                      vec4f(-0x1.8f6f7ap-26f, -0x1.615b24p-27f, -0x1.4a3756p-28f, -0x1.43f53cp-29f), (j & 4) != 0);
    let row2 = select(vec4f(-0x1.4966dp-30f, -0x1.880d22p-32f, -0x1.04ad58p-33f, -0x1.809766p-35f),
                      vec4f(-0x1.356642p-36f, -0x1.0bd82ap-37f, -0x1.edc30ap-39f, -0x1.e078d2p-40f), (j & 4) != 0);
    let row3 = select(vec4f(-0x1.38b938p-6f, -0x1.6e45dep-7f, -0x1.b23336p-8f, -0x1.05140cp-8f),
                      vec4f(-0x1.3e5bfcp-9f, -0x1.897878p-10f, -0x1.ecaf68p-11f, -0x1.386018p-11f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_erfcx_c10_0(j: i32) -> f32 {
    let row0 = select(vec4f(0x1.f9c198p-14f, 0x1.c737acp-15f, 0x1.80f65cp-16f, 0x1.538b2p-17f),
                      vec4f(0x1.378034p-18f, 0x1.2878f2p-19f, 0x1.240524p-20f, 0x1.28ff6ep-21f), (j & 4) != 0);
    let row1 = select(vec4f(0x1.0e64fap-22f, 0x1.74dc0cp-24f, 0x1.e9968ap-26f, 0x1.5e2412p-27f),
                      vec4f(0x1.0df172p-28f, 0x1.bcb564p-30f, 0x1.84678cp-31f, 0x1.655a8cp-32f), (j & 4) != 0);
    let row2 = select(vec4f(0x1.265f6cp-33f, 0x1.6b42cep-35f, 0x1.b3b78p-37f, 0x1.246f74p-38f),
                      vec4f(0x1.af4c8ep-40f, 0x1.587734p-41f, 0x1.26940cp-42f, 0x1.0b4488p-43f), (j & 4) != 0);
    let row3 = select(vec4f(0x1.001434p-7f, 0x1.36b314p-8f, 0x1.66378p-9f, 0x1.a2ff6ep-10f),
                      vec4f(0x1.f1000cp-11f, 0x1.2acb1ap-11f, 0x1.6c07c6p-12f, 0x1.c1365ap-13f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

// scale * exp(x^2) erfc(x), at h from the knot of piece j, to 2^-51.5.
fn d32_erfcx_piece(j: i32, h: d32, scale: f32) -> d32_triple {
    var tail: f32 = d32_erfcx_c10_0(j);
    tail = d32w_fma(tail, h.hi, d32_erfcx_c9_0(j));
    tail = d32w_fma(tail, h.hi, d32_erfcx_c8_0(j));
    tail = d32w_fma(tail, h.hi, d32_erfcx_c7_0(j));
    var sum: d32 = d32_word(tail);
    sum = d32_horner_any(sum, h, d32_erfcx_c6_0(j), d32_erfcx_c6_1(j));
    sum = d32_horner_any(sum, h, d32_erfcx_c5_0(j), d32_erfcx_c5_1(j));
    sum = d32_horner_any(sum, h, d32_erfcx_c4_0(j), d32_erfcx_c4_1(j));
    sum = d32_horner_any(sum, h, d32_erfcx_c3_0(j), d32_erfcx_c3_1(j));
    sum = d32_horner_any(sum, h, d32_erfcx_c2_0(j), d32_erfcx_c2_1(j));
    let slope: d32_triple = d32_terms(d32_erfcx_c1_0(j), d32_erfcx_c1_1(j), d32_erfcx_c1_2(j));
    let value: d32_triple = d32_terms(d32_erfcx_c0_0(j), d32_erfcx_c0_1(j), d32_erfcx_c0_2(j));
    return d32_piece_sum(value, slope, sum, h, scale);
}

// log(2)
fn d32_ln2() -> d32_triple {
    return d32t_constant(0x1.62e43p-1f, -0x1.05c61p-29f, -0x1.950d88p-54f);
}

// log(10)
fn d32_ln10() -> d32_triple {
    return d32t_constant(0x1.26bb1cp1f, -0x1.12aabap-25f, -0x1.3e915ap-50f);
}

fn d32_exp2_table_0(j: i32) -> f32 {
    let row0 = select(vec4f(0x1p0f, 0x1.059b0ep0f, 0x1.0b5586p0f, 0x1.11301ep0f),
                      vec4f(0x1.172b84p0f, 0x1.1d4874p0f, 0x1.2387a6p0f, 0x1.29e9ep0f), (j & 4) != 0);
    let row1 = select(vec4f(0x1.306fep0f, 0x1.371a74p0f, 0x1.3dea64p0f, 0x1.44e086p0f),
                      vec4f(0x1.4bfdaep0f, 0x1.5342b6p0f, 0x1.5ab07ep0f, 0x1.6247ecp0f), (j & 4) != 0);
    let row2 = select(vec4f(0x1.6a09e6p0f, 0x1.71f75ep0f, 0x1.7a1148p0f, 0x1.82589ap0f),
                      vec4f(0x1.8ace54p0f, 0x1.93737cp0f, 0x1.9c4918p0f, 0x1.a5503cp0f), (j & 4) != 0);
    let row3 = select(vec4f(0x1.ae89fap0f, 0x1.b7f77p0f, 0x1.c199bep0f, 0x1.cb720ep0f),
                      vec4f(0x1.d5818ep0f, 0x1.dfc974p0f, 0x1.ea4afap0f, 0x1.f50766p0f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_exp2_table_1(j: i32) -> f32 {
    let row0 = select(vec4f(0.0f, -0x1.9d4f52p-25f, 0x1.9f3122p-25f, -0x1.fdb496p-25f),
                      vec4f(-0x1.c15742p-27f, -0x1.d2e8cap-25f, 0x1.ceac48p-25f, -0x1.5c0424p-25f), (j & 4) != 0);
    let row1 = select(vec4f(0x1.4636e2p-25f, -0x1.18aac6p-25f, 0x1.824684p-25f, 0x1.8624b4p-30f),
                      vec4f(-0x1.593abcp-25f, -0x1.2c561p-25f, -0x1.5bd5ecp-27f, -0x1.f8b55p-25f), (j & 4) != 0);
    let row2 = select(vec4f(0x1.9fcef4p-26f, 0x1.1d8beep-25f, -0x1.829fdp-25f, -0x1.accc7cp-26f),
                      vec4f(0x1.15506ep-27f, -0x1.e64744p-25f, 0x1.51f848p-27f, -0x1.b83b54p-25f), (j & 4) != 0);
    let row3 = select(vec4f(-0x1.a94b14p-26f, -0x1.a09438p-25f, -0x1.3d56b2p-27f, -0x1.8837ccp-27f),
                      vec4f(-0x1.822dbcp-27f, -0x1.908c94p-25f, 0x1.52486cp-27f, -0x1.246ebp-26f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_exp2_table_2(j: i32) -> f32 {
    let row0 = select(vec4f(0.0f, 0x1.0eb9f2p-50f, -0x1.3ace8ep-53f, 0x1.49d77ep-53f),
                      vec4f(-0x1.232084p-52f, -0x1.61fe92p-50f, -0x1.e64f82p-50f, 0x1.2c25d2p-52f), (j & 4) != 0);
    let row1 = select(vec4f(0x1.4b7a36p-50f, -0x1.563aeap-50f, 0x1.1ada0ap-51f, 0x1.89b7ap-59f),
                      vec4f(0x1.c750e6p-50f, 0x1.df0a84p-52f, 0x1.58c93p-52f, 0x1.2c7c3ep-50f), (j & 4) != 0);
    let row2 = select(vec4f(-0x1.b7ba68p-51f, 0x1.ee91b8p-51f, 0x1.b5f544p-50f, 0x1.4567c4p-51f),
                      vec4f(-0x1.48b076p-53f, 0x1.3d1408p-50f, 0x1.c7c46cp-56f, -0x1.ba5edep-51f), (j & 4) != 0);
    let row3 = select(vec4f(-0x1.50bc66p-51f, 0x1.baa9ecp-50f, 0x1.110658p-55f, 0x1.1503ccp-52f),
                      vec4f(-0x1.b44bf4p-53f, -0x1.469736p-52f, 0x1.858f74p-52f, 0x1.9d3e12p-54f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

// 2^(j / 32), for j modulo 32.
fn d32_exp2_table(j: i32) -> d32_triple {
    return d32_terms(d32_exp2_table_0(j), d32_exp2_table_1(j), d32_exp2_table_2(j));
}

// (expm1(x) - x) / x^2 on [-0.0109, 0.0109], to 2^-49.7.
fn d32_expm1_polynomial(x: d32) -> d32 {
    var tail: f32 = d32w_of(0x1.a01a44p-13f);
    tail = d32w_fma(tail, x.hi, d32w_of(0x1.6c170cp-10f));
    tail = d32w_fma(tail, x.hi, d32w_of(0x1.111112p-7f));
    var sum: d32 = d32_horner_start(tail, x, 0x1.555556p-5f, -0x1.55630ep-30f);
    sum = d32_horner(sum, x, 0x1.555556p-3f, -0x1.555556p-28f);
    sum = d32_horner(sum, x, 0x1p-1f, 0x1.7a2232p-60f);
    return sum;
}

struct d32_exp_parts {
    exponent: i32,
    power: d32_triple,
    r: d32_triple,
    curve: d32,
}

// Requires: |x| < 200.
fn d32_exp_reduce(x: d32_triple) -> d32_exp_parts {
    let n: d32_integer = d32_nearest_integer(x.first, 0x1.715476p5f);
    var parts: d32_exp_parts;
    parts.exponent = d32i_shr(n.value, 5);
    parts.power = d32_exp2_table(n.value);
    parts.r = d32t_reduce(x, n.word, d32t_times_pow2(d32_ln2(), d32w_of(0x1p-5f)));
    let r: d32 = d32t_loose_pair(parts.r);
    parts.curve = d32_loose_mul(d32_loose_square(r), d32_expm1_polynomial(r));
    return parts;
}

// exp(x) / 2^k, to about 2^-52.
fn d32_exp_significand(parts: d32_exp_parts) -> d32_triple {
    let r: d32 = d32t_loose_pair(parts.r);
    let head: d32 = d32_fast_two_sum(r.hi, parts.curve.hi);
    let growth: d32 = d32_pair(head.hi, d32w_add(head.lo, d32w_add(r.lo, parts.curve.lo)));
    let power: d32 = d32_pair(parts.power.first, parts.power.second);
    return d32t_add_small(parts.power, d32_loose_mul(power, growth));
}

// Requires: |x| < 87.
fn d32t_exp(x: d32_triple) -> d32_triple {
    let parts: d32_exp_parts = d32_exp_reduce(x);
    return d32t_times_pow2(d32_exp_significand(parts), d32w_pow2(parts.exponent));
}

// To about 2^-52 of the result, however small that is. Requires: |x| < 87.
fn d32t_expm1(x: d32) -> d32_triple {
    let parts: d32_exp_parts = d32_exp_reduce(d32t_of(x));
    let power: d32_triple = d32t_times_pow2(parts.power, d32w_pow2(parts.exponent));
    let growth: d32_triple = d32t_mul(d32t_add_small(parts.r, parts.curve), power);
    return d32t_add(d32t_add_word(power, d32w_of(-1.0f)), growth);
}

// The result is next to overflow, or subnormal.
fn d32_exp_rare(lanes: bool, significand: d32, exponent: i32, others: d32) -> d32 {
    let result: d32 = d32_rescale(lanes, d32_renormalize(significand), exponent);
    return d32_select(lanes, result, others);
}

// significand * 2^exponent, which is about exp(argument). What has decayed to zero is common in
// real data, so that takes no cold path.
fn d32_exp_result(operand: f32, argument: f32, significand: d32, exponent: i32) -> d32 {
    let ordinary: bool = d32w_below(argument, 87.0f);
    if !d32m_any(d32m_not(ordinary)) {
        return d32_round_scaled(significand, d32w_pow2(exponent));
    }
    let borderline: bool = d32m_and_not(d32m_and(d32w_lt(d32w_of(-105.0f), argument), d32w_lt(argument, d32w_of(90.0f))), ordinary);
    let beyond: bool = d32m_and_not(d32w_isfinite(operand), d32m_or(ordinary, borderline));
    let limit: f32 = d32w_select(d32w_signbit(argument), d32w_zero(), d32w_infinity());
    let scaled: d32 = d32_round_scaled(significand, d32w_pow2(d32i_select(ordinary, exponent, d32i_of(0))));
    let result: d32 = d32_select(ordinary, scaled, d32_word(d32w_select(d32w_isnan(operand), d32w_nan(), limit)));
    if d32_is_cold(d32m_any(borderline)) {
        return d32_exp_rare(borderline, significand, exponent, result);
    }
    return result;
}

// exp(x) * 2^shift, for a shift of 0 or -1.
fn d32_exp_shifted(x: d32, shift: i32) -> d32 {
    let parts: d32_exp_parts = d32_exp_reduce(d32t_of(x));
    let significand: d32 = d32_two_words(d32_exp_significand(parts));
    return d32_exp_result(x.hi, x.hi, significand, d32i_add(parts.exponent, d32i_of(shift)));
}

// The same for a few lanes, on the cold path of another function.
fn d32_exp_where(lanes: bool, x: d32, shift: i32, others: d32) -> d32 {
    return d32_select(lanes, d32_exp_shifted(d32_select(lanes, x, d32_of(0.0f)), shift), others);
}

// exp(x * logarithm), exact if the result has 48 bits or fewer.
fn d32_exp_of_product(x: d32, logarithm: d32_triple) -> d32 {
    let argument: d32_triple = d32t_mul(d32t_of(x), logarithm);
    let parts: d32_exp_parts = d32_exp_reduce(argument);
    return d32_exp_result(x.hi, argument.first, d32t_snap(d32_exp_significand(parts)), parts.exponent);
}

// Worst: 0.537 ulp48 at (0x1.a40db8p1, 0x1.9260b4p-24).
fn d32_exp(x: d32) -> d32 {
    return d32_exp_shifted(x, 0);
}

// Worst: 0.544 ulp48 at (0x1.1d0004p2, 0x1.50a9ccp-23).
fn d32_exp2(x: d32) -> d32 {
    return d32_exp_of_product(x, d32_ln2());
}

// Worst: 0.546 ulp48 at (-0x1.d1fe94p0, 0x1.b314f6p-25).
fn d32_exp10(x: d32) -> d32 {
    return d32_exp_of_product(x, d32_ln10());
}

// Worst: 0.516 ulp48 at (0x1.5c15cp6, 0x1.3b872cp-23).
fn d32_expm1(x: d32) -> d32 {
    let rare: bool = d32m_not(d32w_below(x.hi, 87.0f));
    let result: d32 = d32_keep_sign(d32t_round(d32t_expm1(d32_where_it_counts(d32m_not(rare), x))), x.hi);
    if d32_is_cold(d32m_any(rare)) {
        let vanished: bool = d32w_le(x.hi, d32w_of(-87.0f));
        return d32_exp_where(d32m_and_not(rare, vanished), x, 0, d32_select(vanished, d32_of(-1.0f), result));
    }
    return result;
}

// The knots are 3 / 16 apart. From 5.9 up, the result is 1 to 53 bits.
// Worst: 0.489 ulp48 at (0x1.7de12p-4, 0x1.fed044p-29).
fn d32_erf(x: d32) -> d32 {
    let rising: bool = d32w_below(x.hi, 5.9f);
    let size: d32 = d32_where_it_counts(rising, d32_abs(x));
    let n: d32_integer = d32_nearest_integer(size.hi, 0x1.555556p2f);
    let h: d32 = d32_from_knot(d32t_of(size), d32w_mul(n.word, d32w_of(0.1875f)));
    let scaled: d32_triple = d32_erf_piece(n.value, h, d32w_of(0x1p32f));
    let result: d32 = d32_round_scaled(d32_two_words(scaled), d32w_of(0x1p-32f));
    return d32_undefined(d32_isnan(x), x, d32_copysign(d32_select(rising, result, d32_of(1.0f)), x));
}

// exp(z^2) erfc(z), which falls only as 1 / z. Requires: 0 <= z < 14.
fn d32t_erfcx(z: d32_triple) -> d32_triple {
    let knot: f32 = d32_nearest_knot(d32w_add(z.first, d32w_one()));
    let h: d32 = d32_from_knot(z, d32w_sub(knot, d32w_one()));
    return d32_erfcx_piece(d32_piece_of_knot(knot), h, d32w_one());
}

// erfc(z) * 2^shift, for a shift of 0 or -1 and a z with the sign of `operand`. It takes |z| and
// z^2, since the exponential needs the square to more bits than a rounded z would give.
//
// For a negative z, this is 2 - erfc(|z|).
fn d32_erfc_shifted(operand: f32, size: d32_triple, square: d32_triple, shift: i32) -> d32 {
    let parts: d32_exp_parts = d32_exp_reduce(d32t_neg(square));
    let tail: d32_triple = d32t_mul(d32_exp_significand(parts), d32t_erfcx(size));
    let negative: bool = d32w_signbit(operand);
    let power: f32 = d32w_pow2(d32i_select(negative, parts.exponent, d32i_of(0)));
    let complement: d32_triple = d32t_add_word(d32t_times_pow2(tail, d32w_neg(power)), d32w_of(2.0f));
    let significand: d32 = d32_two_words(d32t_select(negative, complement, tail));
    let exponent: i32 = d32i_add(d32i_select(negative, d32i_of(0), parts.exponent), d32i_of(shift));
    let logarithm: f32 = d32w_sub(d32w_of(-3.75f), square.first);
    return d32_undefined(d32w_isnan(operand), d32_word(operand), d32_exp_result(operand, logarithm, significand, exponent));
}

// |x|, or the limit on that side of zero if |x| is past it or is NaN.
fn d32_size_up_to(x: d32, if_negative: f32, if_positive: f32) -> d32 {
    let negative: bool = d32_signbit(x);
    let limit: f32 = d32w_select(negative, d32w_of(if_negative), d32w_of(if_positive));
    let size: d32 = d32_abs(x);
    return d32_select(d32i_lt(d32w_bits(size.hi), d32w_bits(limit)), size, d32_word(limit));
}

// Below -6 the result is 2 to 56 bits, and above 10.125 it rounds to zero.
// Worst: 0.568 ulp48 at (0x1.a68p-1, -0x1.e425d8p-33).
fn d32_erfc(x: d32) -> d32 {
    let size: d32 = d32_size_up_to(x, 6.0f, 10.125f);
    return d32_erfc_shifted(x.hi, d32t_of(size), d32t_square(size), 0);
}

// ndtr(x) = erfc(-x / sqrt(2)) / 2.
// Worst: 0.567 ulp48 at (-0x1.355cbp-3, -0x1.d2679cp-28).
fn d32_ndtr(x: d32) -> d32 {
    let size: d32 = d32_size_up_to(x, 14.25f, 8.5f);
    return d32_erfc_shifted(d32w_neg(x.hi), d32t_mul(d32_sqrt_half(), d32t_of(size)), d32t_times_pow2(d32t_square(size), d32w_of(0.5f)), -1);
}

// (log(2 pi) - 1) / 2
fn d32_stirling_constant() -> d32_triple {
    return d32t_constant(0x1.acfe3ap-2f, -0x1.e6d052p-27f, -0x1.acb6b4p-52f);
}

fn d32_gammaln_c0_0(j: i32) -> f32 {
    let row0 = select(vec4f(0.0f, 0x1.ff797cp-4f, 0x1.2383e8p-2f, 0x1.e69eacp-2f),
                      vec4f(0x1.62e43p-1f, 0x1.df216ep-1f, 0x1.337302p0f, 0x1.7c9ff2p0f), (j & 4) != 0);
    let row1 = select(vec4f(0x1.cab0cp0f, 0x1.3a140ap1f, 0x1.96ca78p1f, 0x1.fa99a6p1f),
                      vec4f(0x1.326644p2f, 0x1.6a676ap2f, 0x1.a51274p2f, 0x1.e23306p2f), (j & 4) != 0);
    let row2 = select(vec4f(0x1.10ce2p3f, 0x1.5358e8p3f, 0x1.99a892p3f, 0x1.e3575ap3f),
                      vec4f(0x1.a051c4p-3f, 0x1.1f143ap-3f, 0x1.5fad62p-4f, 0x1.42b0b6p-5f), (j & 4) != 0);
    let row3 = select(vec4f(0.0f, -0x1.ebb5bep-5f, -0x1.92857ep-4f, -0x1.e2535ap-4f),
                      vec4f(-0x1.eeb95cp-4f, -0x1.bf2d6p-4f, -0x1.59b4fep-4f, -0x1.8688dep-5f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_gammaln_c0_1(j: i32) -> f32 {
    let row0 = select(vec4f(0.0f, -0x1.15decp-30f, 0x1.34cfdp-31f, 0x1.cfaac2p-28f),
                      vec4f(-0x1.05c61p-29f, 0x1.0d2a3cp-27f, -0x1.da3d72p-26f, 0x1.d3df6ap-28f), (j & 4) != 0);
    let row1 = select(vec4f(-0x1.7578p-26f, 0x1.d311e6p-26f, -0x1.b6e984p-26f, -0x1.6b67a6p-27f),
                      vec4f(-0x1.ddc31cp-25f, 0x1.655412p-23f, -0x1.4c3f8ep-24f, 0x1.c83efep-27f), (j & 4) != 0);
    let row2 = select(vec4f(-0x1.9a467ap-22f, 0x1.7e5b86p-24f, 0x1.a7f7dp-25f, -0x1.ed565ep-22f),
                      vec4f(-0x1.1b3ec2p-28f, -0x1.d136e2p-28f, -0x1.8c7dcp-29f, -0x1.528faep-30f), (j & 4) != 0);
    let row3 = select(vec4f(0.0f, 0x1.96a3ccp-31f, 0x1.8e6a18p-29f, 0x1.9e22eep-31f),
                      vec4f(0x1.ed67cep-29f, -0x1.837e02p-30f, 0x1.2f14b2p-29f, -0x1.676deap-33f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_gammaln_c0_2(j: i32) -> f32 {
    let row0 = select(vec4f(0.0f, 0x1.e3cp-56f, -0x1.824p-56f, -0x1.8828p-53f),
                      vec4f(-0x1.951p-54f, -0x1.e868p-52f, -0x1.23f2p-51f, -0x1.143p-53f), (j & 4) != 0);
    let row1 = select(vec4f(0x1.1914p-51f, -0x1.4718p-51f, 0x1.67ap-52f, -0x1.f43p-53f),
                      vec4f(0x1.34a8p-50f, 0x1.2daa4p-48f, 0x1.c131p-50f, 0x1.3cf4p-52f), (j & 4) != 0);
    let row2 = select(vec4f(-0x1.a6ccp-52f, 0x1.4a5bp-50f, -0x1.69fp-50f, 0x1.2aefcp-47f),
                      vec4f(-0x1.13fp-54f, -0x1.4c18p-53f, 0x1.6p-55f, 0x1.63ep-55f), (j & 4) != 0);
    let row3 = select(vec4f(0.0f, -0x1.298p-57f, -0x1.748p-56f, 0x1.68p-59f),
                      vec4f(-0x1.4dp-56f, 0x1.604p-55f, 0x1.cf4p-56f, 0x1.cp-63f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_gammaln_c1_0(j: i32) -> f32 {
    let row0 = select(vec4f(0x1.b0ee6p-2f, 0x1.2524dp-1f, 0x1.680426p-1f, 0x1.a346fep-1f),
                      vec4f(0x1.d8773p-1f, 0x1.045984p0f, 0x1.1a687ap0f, 0x1.2ebac6p0f), (j & 4) != 0);
    let row1 = select(vec4f(0x1.4190eep0f, 0x1.638d0cp0f, 0x1.8190eep0f, 0x1.9c709ap0f),
                      vec4f(0x1.b4c42p0f, 0x1.cafc3cp0f, 0x1.df6eccp0f, 0x1.f25eb2p0f), (j & 4) != 0);
    let row2 = select(vec4f(0x1.02008ap1f, 0x1.12008ap1f, 0x1.20396ep1f, 0x1.2d063ap1f),
                      vec4f(-0x1.15fafap0f, -0x1.df8adcp-1f, -0x1.9ba82p-1f, -0x1.5eb868p-1f), (j & 4) != 0);
    let row3 = select(vec4f(-0x1.2788dp-1f, -0x1.8dd106p-2f, -0x1.d1d328p-3f, -0x1.65b6a4p-4f),
                      vec4f(0x1.2aed06p-5f, 0x1.2da706p-3f, 0x1.fad2d6p-3f, 0x1.5af8e4p-2f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_gammaln_c1_1(j: i32) -> f32 {
    let row0 = select(vec4f(0x1.c824f4p-28f, -0x1.09a49p-26f, -0x1.43b528p-27f, 0x1.83b8bp-26f),
                      vec4f(0x1.c824f4p-28f, 0x1.7aefc4p-27f, -0x1.84207ep-25f, -0x1.9b3aeep-25f), (j & 4) != 0);
    let row1 = select(vec4f(-0x1.1c50b6p-25f, -0x1.e3aeb2p-26f, -0x1.1c50b6p-25f, -0x1.002078p-26f),
                      vec4f(0x1.4a15bp-25f, 0x1.51642p-25f, -0x1.6094fcp-25f, 0x1.a0290ep-25f), (j & 4) != 0);
    let row2 = select(vec4f(0x1.d11f2ep-26f, 0x1.d11f2ep-26f, -0x1.bd19b6p-26f, 0x1.2a532cp-24f),
                      vec4f(-0x1.0d609cp-25f, -0x1.c0839p-26f, -0x1.3b9196p-28f, -0x1.1ac9bp-26f), (j & 4) != 0);
    let row3 = select(vec4f(0x1.c824f4p-28f, 0x1.634454p-27f, -0x1.e6be18p-29f, 0x1.5f89bcp-32f),
                      vec4f(-0x1.90a7dep-31f, 0x1.f218eap-28f, 0x1.d4a0f4p-29f, 0x1.0d92fcp-28f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_gammaln_c1_2(j: i32) -> f32 {
    let row0 = select(vec4f(-0x1.e93p-54f, 0x1.3bb4p-52f, -0x1.051cp-52f, 0x1.bafep-51f),
                      vec4f(-0x1.e93p-54f, 0x1.609p-54f, 0x1.5853p-50f, 0x1.3a97p-50f), (j & 4) != 0);
    let row1 = select(vec4f(-0x1.c93ep-50f, 0x1.f398p-52f, -0x1.c93ep-50f, -0x1.3f1ap-51f),
                      vec4f(-0x1.f8e2p-51f, 0x1.8effp-50f, 0x1.ae3ap-50f, -0x1.d377p-50f), (j & 4) != 0);
    let row2 = select(vec4f(0x1.020cp-52f, 0x1.020cp-52f, 0x1.6494p-51f, 0x1.18bp-50f),
                      vec4f(0x1.3f06p-50f, -0x1.e6cp-54f, -0x1.61cp-54f, -0x1.733ap-51f), (j & 4) != 0);
    let row3 = select(vec4f(-0x1.e93p-54f, 0x1.cbep-54f, 0x1.bbap-54f, 0x1.74p-58f),
                      vec4f(0x1.038p-56f, 0x1.9df8p-53f, 0x1.45bp-54f, -0x1.e98p-57f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_gammaln_c2_0(j: i32) -> f32 {
    let row0 = select(vec4f(0x1.4a34ccp-2f, 0x1.1d5a4p-2f, 0x1.f62058p-3f, 0x1.c012aep-3f),
                      vec4f(0x1.946998p-3f, 0x1.706ef6p-3f, 0x1.52494ep-3f, 0x1.38ab02p-3f), (j & 4) != 0);
    let row1 = select(vec4f(0x1.22a27cp-3f, 0x1.fd6396p-4f, 0x1.c544f8p-4f, 0x1.9840d2p-4f),
                      vec4f(0x1.735974p-4f, 0x1.548cfcp-4f, 0x1.3a75e4p-4f, 0x1.2413cep-4f), (j & 4) != 0);
    let row2 = select(vec4f(0x1.10aa24p-4f, 0x1.e15448p-5f, 0x1.aec2e6p-5f, 0x1.85cd22p-5f),
                      vec4f(0x1.455c5p0f, 0x1.1f652ap0f, 0x1.00bc1ep0f, 0x1.cf18bcp-1f), (j & 4) != 0);
    let row3 = select(vec4f(0x1.a51a66p-1f, 0x1.635cb6p-1f, 0x1.32842ap-1f, 0x1.0cf87cp-1f),
                      vec4f(0x1.de9e64p-2f, 0x1.aeaf9p-2f, 0x1.87385cp-2f, 0x1.663466p-2f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_gammaln_c2_1(j: i32) -> f32 {
    let row0 = select(vec4f(0x1.2983eap-28f, -0x1.912376p-27f, -0x1.1ad26ep-32f, 0x1.45913ep-33f),
                      vec4f(0x1.2983eap-28f, 0x1.104a76p-28f, -0x1.191cdep-29f, 0x1.4bc2cp-28f), (j & 4) != 0);
    let row1 = select(vec4f(0x1.17d6c2p-30f, 0x1.cfcb3ep-31f, 0x1.17d6c2p-30f, 0x1.1a77p-30f),
                      vec4f(-0x1.b18542p-29f, 0x1.2e069cp-29f, 0x1.dcb3a2p-29f, -0x1.7988cp-30f), (j & 4) != 0);
    let row2 = select(vec4f(-0x1.8010e8p-30f, -0x1.8010e8p-30f, -0x1.736c9p-30f, 0x1.6ddb1ep-30f),
                      vec4f(-0x1.ae1e82p-29f, -0x1.98c5cep-25f, 0x1.4a8906p-25f, -0x1.a28b7ep-26f), (j & 4) != 0);
    let row3 = select(vec4f(0x1.2983eap-28f, 0x1.496a34p-26f, -0x1.36c1ccp-28f, -0x1.a504dap-26f),
                      vec4f(0x1.be45dep-27f, -0x1.aec47ap-28f, 0x1.e01a62p-29f, -0x1.433a74p-28f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_gammaln_c3_0(j: i32) -> f32 {
    let row0 = select(vec4f(-0x1.13e002p-4f, -0x1.9eb4cep-5f, -0x1.427f4cp-5f, -0x1.01a88cp-5f),
                      vec4f(-0x1.a4d55cp-6f, -0x1.5df434p-6f, -0x1.27781ep-6f, -0x1.f96d28p-7f), (j & 4) != 0);
    let row1 = select(vec4f(-0x1.b51fa8p-7f, -0x1.502eacp-7f, -0x1.0a74fep-7f, -0x1.b0a2a6p-8f),
                      vec4f(-0x1.6626bcp-8f, -0x1.2d5564p-8f, -0x1.0103f8p-8f, -0x1.bb9334p-9f), (j & 4) != 0);
    let row2 = select(vec4f(-0x1.82a72ap-9f, -0x1.2d51d4p-9f, -0x1.e2c65p-10f, -0x1.8b64bp-10f),
                      vec4f(-0x1.c47dcap-1f, -0x1.6a205ap-1f, -0x1.2729dap-1f, -0x1.e8ccdcp-2f), (j & 4) != 0);
    let row3 = select(vec4f(-0x1.9a4d56p-2f, -0x1.2b3c82p-2f, -0x1.c533bp-3f, -0x1.61afe4p-3f),
                      vec4f(-0x1.1ae55cp-3f, -0x1.cde12ap-4f, -0x1.7f95d4p-4f, -0x1.434268p-4f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_gammaln_c3_1(j: i32) -> f32 {
    let row0 = select(vec4f(0x1.6aa27ep-30f, 0x1.d0d998p-31f, -0x1.8a7ebep-30f, 0x1.e78cep-31f),
                      vec4f(0x1.54d29p-34f, 0x1.f0b066p-31f, 0x1.689ed8p-31f, -0x1.8c6334p-32f), (j & 4) != 0);
    let row1 = select(vec4f(-0x1.fdc3f6p-37f, -0x1.11e662p-32f, 0x1.456736p-32f, 0x1.ec1ea4p-33f),
                      vec4f(-0x1.36636ap-33f, 0x1.2a7eccp-34f, -0x1.4fac1cp-33f, 0x1.1d6a8cp-36f), (j & 4) != 0);
    let row2 = select(vec4f(-0x1.21d482p-35f, -0x1.e63f96p-34f, 0x1.dbb438p-38f, -0x1.a52264p-35f),
                      vec4f(-0x1.1e78a6p-27f, -0x1.921ebcp-26f, -0x1.ea205p-26f, -0x1.db2242p-27f), (j & 4) != 0);
    let row3 = select(vec4f(0x1.05534ap-28f, -0x1.c5a17p-27f, 0x1.78fdbcp-29f, 0x1.1c9e6ap-28f),
                      vec4f(0x1.cff1b2p-28f, -0x1.47c712p-29f, 0x1.741d2cp-31f, 0x1.95dcecp-29f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_gammaln_c4_0(j: i32) -> f32 {
    let row0 = select(vec4f(0x1.51322ap-6f, 0x1.bb1c5ap-7f, 0x1.31b4c4p-7f, 0x1.b696dp-8f),
                      vec4f(0x1.44c8acp-8f, 0x1.ede2fep-9f, 0x1.7ff6b4p-9f, 0x1.30399ap-9f), (j & 4) != 0);
    let row1 = select(vec4f(0x1.ea0c8cp-10f, 0x1.4b33e2p-10f, 0x1.d4191ap-11f, 0x1.56c428p-11f),
                      vec4f(0x1.026202p-11f, 0x1.8f0e4cp-12f, 0x1.3a7e7cp-12f, 0x1.f86738p-13f), (j & 4) != 0);
    let row2 = select(vec4f(0x1.9aa036p-13f, 0x1.1aa036p-13f, 0x1.956eap-14f, 0x1.2c9314p-14f),
                      vec4f(0x1.a59e0ap-1f, 0x1.34bd1cp-1f, 0x1.cf5034p-2f, 0x1.63063ep-2f), (j & 4) != 0);
    let row3 = select(vec4f(0x1.151322p-2f, 0x1.61925ep-3f, 0x1.dad1bap-4f, 0x1.4c3c14p-4f),
                      vec4f(0x1.e0f84p-5f, 0x1.6627eep-5f, 0x1.112f9cp-5f, 0x1.a96aecp-6f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_gammaln_c4_1(j: i32) -> f32 {
    let row0 = select(vec4f(0x1.8fb0a4p-31f, 0x1.76f93ep-33f, 0x1.aceff4p-34f, -0x1.897efap-34f),
                      vec4f(-0x1.c13dbep-33f, 0x1.43b5a8p-34f, -0x1.1a20d8p-34f, -0x1.25b0d8p-34f), (j & 4) != 0);
    let row1 = select(vec4f(0x1.c54ea4p-35f, -0x1.d3719p-35f, -0x1.d58b88p-38f, -0x1.117254p-36f),
                      vec4f(0x1.b1b1d6p-37f, 0x1.e04d0cp-42f, 0x1.e44338p-37f, 0x1.c15b44p-38f), (j & 4) != 0);
    let row2 = select(vec4f(0x1.f8ee8cp-38f, 0x1.f8ee8p-38f, 0x1.3c9564p-39f, 0x1.e3b34cp-39f),
                      vec4f(-0x1.936588p-27f, -0x1.998deep-27f, 0x1.02ec7ap-27f, -0x1.19af42p-27f), (j & 4) != 0);
    let row3 = select(vec4f(0x1.58fb1ep-27f, 0x1.bd17ep-28f, -0x1.42017ap-35f, 0x1.ac4e1ep-29f),
                      vec4f(0x1.b5ac3cp-30f, -0x1.9b4184p-36f, 0x1.b7p-30f, -0x1.c4366ap-31f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_gammaln_c5_0(j: i32) -> f32 {
    let row0 = select(vec4f(-0x1.e404fcp-8f, -0x1.171c94p-8f, -0x1.56b48ap-9f, -0x1.ba7d3cp-10f),
                      vec4f(-0x1.29ad8ap-10f, -0x1.9e8072p-11f, -0x1.29143cp-11f, -0x1.b489d2p-12f), (j & 4) != 0);
    let row1 = select(vec4f(-0x1.47afap-12f, -0x1.85bbe2p-13f, -0x1.eb8b4ep-14f, -0x1.44debap-14f),
                      vec4f(-0x1.be37a8p-15f, -0x1.3c62aep-15f, -0x1.ccec0ep-16f, -0x1.5794bep-16f), (j & 4) != 0);
    let row2 = select(vec4f(-0x1.0546c8p-16f, -0x1.3dc0c4p-17f, -0x1.983504p-18f, -0x1.11fd48p-18f),
                      vec4f(-0x1.b69dacp-1f, -0x1.273468p-1f, -0x1.998a24p-2f, -0x1.2393a6p-2f), (j & 4) != 0);
    let row3 = select(vec4f(-0x1.a8b9c2p-3f, -0x1.dd5e9p-4f, -0x1.1de144p-4f, -0x1.68805ep-5f),
                      vec4f(-0x1.da59d6p-6f, -0x1.436a5ap-6f, -0x1.c69a3p-7f, -0x1.47f37p-7f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_gammaln_c5_1(j: i32) -> f32 {
    let row0 = select(vec4f(-0x1.0ca4d6p-35f, 0x1.e6c878p-33f, 0x1.70a732p-34f, 0x1.bfeb44p-35f),
                      vec4f(-0x1.fd5b24p-38f, -0x1.df369ep-38f, -0x1.e2a692p-36f, 0x1.f208cep-37f), (j & 4) != 0);
    let row1 = select(vec4f(-0x1.8add92p-38f, 0x1.5b0d22p-40f, -0x1.5e5d02p-40f, -0x1.efee3cp-42f),
                      vec4f(-0x1.30feaep-40f, 0x1.409b6p-40f, 0x1.baa4fp-41f, -0x1.ff35cp-47f), (j & 4) != 0);
    let row2 = select(vec4f(-0x1.4d0ef2p-41f, -0x1.0069fcp-42f, -0x1.da589p-45f, 0x1.94c17p-43f),
                      vec4f(-0x1.9f84dep-26f, -0x1.868e8ap-26f, -0x1.fd9b3ap-28f, -0x1.ec1156p-31f), (j & 4) != 0);
    let row3 = select(vec4f(0x1.0aa96ep-28f, 0x1.2b6c0cp-30f, 0x1.87bb92p-29f, -0x1.cea2b2p-30f),
                      vec4f(0x1.9170c6p-31f, 0x1.bed746p-32f, -0x1.7145fep-33f, -0x1.c5c824p-32f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_gammaln_c6_0(j: i32) -> f32 {
    let row0 = select(vec4f(0x1.7add6ep-9f, 0x1.80a7cap-10f, 0x1.a54d1cp-11f, 0x1.ea836p-12f),
                      vec4f(0x1.2c40cap-12f, 0x1.7f549cp-13f, 0x1.fb1924p-14f, 0x1.59c9bep-14f), (j & 4) != 0);
    let row1 = select(vec4f(0x1.e430b6p-15f, 0x1.fb48a2p-16f, 0x1.1db6c2p-16f, 0x1.5516d8p-17f),
                      vec4f(0x1.ab0714p-18f, 0x1.161cbep-18f, 0x1.7698cp-19f, 0x1.039e9ap-19f), (j & 4) != 0);
    let row2 = select(vec4f(0x1.70ea84p-20f, 0x1.8c7fb2p-21f, 0x1.c8422cp-22f, 0x1.154d3p-22f),
                      vec4f(0x1.e2ab46p-1f, 0x1.2b390ap-1f, 0x1.8093e2p-2f, 0x1.fddc8cp-3f), (j & 4) != 0);
    let row3 = select(vec4f(0x1.5b40ccp-3f, 0x1.5915f4p-4f, 0x1.71ef36p-5f, 0x1.a5b516p-6f),
                      vec4f(0x1.f9ca3ap-7f, 0x1.3c8eb8p-7f, 0x1.9aef32p-8f, 0x1.13392ep-8f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_gammaln_c6_1(j: i32) -> f32 {
    let row0 = select(vec4f(0x1.59c35ep-34f, -0x1.a4fe04p-44f, 0x1.57a2bp-36f, 0x1.6f15dep-37f),
                      vec4f(0x1.86137p-37f, 0x1.8efe26p-40f, 0x1.cb302p-39f, 0x1.50c628p-39f), (j & 4) != 0);
    let row1 = select(vec4f(-0x1.419c1ap-42f, 0x1.6bcbe2p-43f, -0x1.f2a9ccp-41f, -0x1.2f852ep-42f),
                      vec4f(-0x1.c822p-49f, -0x1.e7bac8p-45f, -0x1.70894p-47f, -0x1.bc7a4cp-44f), (j & 4) != 0);
    let row2 = select(vec4f(-0x1.119dp-45f, -0x1.97b6ep-47f, 0x1.7593ap-47f, 0x1.66754p-47f),
                      vec4f(0x1.d2cd94p-27f, -0x1.5a2c38p-29f, -0x1.db0ed2p-27f, -0x1.cc167ep-30f), (j & 4) != 0);
    let row3 = select(vec4f(-0x1.e18f76p-28f, -0x1.f41e74p-29f, 0x1.7c6f24p-31f, -0x1.998f88p-31f),
                      vec4f(-0x1.2ad192p-34f, -0x1.968166p-34f, 0x1.96b1d4p-34f, 0x1.14acb8p-36f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_gammaln_c7_0(j: i32) -> f32 {
    let row0 = select(vec4f(-0x1.38ac5cp-10f, -0x1.181e9cp-11f, -0x1.123654p-12f, -0x1.205954p-13f),
                      vec4f(-0x1.41a13p-14f, -0x1.78e71cp-15f, -0x1.cc9178p-16f, -0x1.23b552p-16f), (j & 4) != 0);
    let row1 = select(vec4f(-0x1.7d39fp-17f, -0x1.6034fp-18f, -0x1.629eap-19f, -0x1.7e931cp-20f),
                      vec4f(-0x1.b4c58ep-21f, -0x1.0560e2p-21f, -0x1.459738p-22f, -0x1.a3b5b8p-23f), (j & 4) != 0);
    let row2 = select(vec4f(-0x1.16aa34p-23f, -0x1.08c22p-24f, -0x1.10f418p-25f, -0x1.2c7af2p-26f),
                      vec4f(-0x1.12bd38p0f, -0x1.3a19cap-1f, -0x1.766aap-2f, -0x1.ceb102p-3f), (j & 4) != 0);
    let row3 = select(vec4f(-0x1.2703a2p-3f, -0x1.03caf2p-4f, -0x1.f39b6ep-6f, -0x1.01f30ap-6f),
                      vec4f(-0x1.1a8ba6p-7f, -0x1.453aa6p-8f, -0x1.8689dp-9f, -0x1.e664b2p-10f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_gammaln_c7_1(j: i32) -> f32 {
    let row0 = select(vec4f(0x1.5b2856p-39f, 0x1.1128e8p-37f, -0x1.4282acp-40f, -0x1.4ca23cp-38f),
                      vec4f(-0x1.1c0d54p-39f, -0x1.03d0cep-43f, 0x1.7799e6p-41f, -0x1.74e382p-42f), (j & 4) != 0);
    let row1 = select(vec4f(-0x1.cedae4p-42f, -0x1.ca941ap-43f, -0x1.bd4ebp-46f, 0x1.567e8p-46f),
                      vec4f(-0x1.7c4dcp-47f, -0x1.3ed98p-46f, 0x1.4659p-50f, 0x1.7254p-52f), (j & 4) != 0);
    let row2 = select(vec4f(-0x1.0b2fcp-48f, -0x1.011fp-49f, 0x1.f326p-50f, 0x1.2616p-51f),
                      vec4f(0x1.5d0c5ap-25f, -0x1.b5883ap-28f, 0x1.12bd4p-29f, -0x1.5d776cp-29f), (j & 4) != 0);
    let row3 = select(vec4f(0x1.6671bep-29f, 0x1.3d4cacp-29f, -0x1.9e1bd2p-34f, 0x1.000e38p-31f),
                      vec4f(0x1.f00a08p-32f, 0x1.68f8ecp-34f, -0x1.cdd31p-35f, -0x1.960e9ap-36f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_gammaln_c8_0(j: i32) -> f32 {
    let row0 = select(vec4f(0x1.0b36b2p-11f, 0x1.a73e8ep-13f, 0x1.72e008p-14f, 0x1.60b2b2p-15f),
                      vec4f(0x1.66d5fp-16f, 0x1.82568cp-17f, 0x1.b471a2p-18f, 0x1.00eecap-18f), (j & 4) != 0);
    let row1 = select(vec4f(0x1.3992b2p-19f, 0x1.ff6b3ap-21f, 0x1.cc9584p-22f, 0x1.c14856p-23f),
                      vec4f(0x1.d3f25ap-24f, 0x1.0166fap-24f, 0x1.289d7ep-25f, 0x1.63aa8cp-26f), (j & 4) != 0);
    let row2 = select(vec4f(0x1.b96d82p-27f, 0x1.72dafep-28f, 0x1.569cd8p-29f, 0x1.55a0c2p-30f),
                      vec4f(0x1.40037ep0f, 0x1.5189f8p-1f, 0x1.75628ap-2f, 0x1.ae5a6p-3f), (j & 4) != 0);
    let row3 = select(vec4f(0x1.010b38p-3f, 0x1.91b052p-5f, 0x1.5ae76cp-6f, 0x1.44e8dep-7f),
                      vec4f(0x1.456f1ap-8f, 0x1.58e3cap-9f, 0x1.7f89dp-10f, 0x1.bc9d36p-11f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_gammaln_c9_0(j: i32) -> f32 {
    let row0 = select(vec4f(-0x1.d3ff28p-13f, -0x1.48142ap-14f, -0x1.01a80ap-15f, -0x1.bbaa46p-17f),
                      vec4f(-0x1.9c1aap-18f, -0x1.97f81cp-19f, -0x1.aa5efep-20f, -0x1.d2e20ep-21f), (j & 4) != 0);
    let row1 = select(vec4f(-0x1.0a34cp-21f, -0x1.7f8972p-23f, -0x1.352b5ep-24f, -0x1.10d426p-25f),
                      vec4f(-0x1.03593p-26f, -0x1.06585p-27f, -0x1.17bc68p-28f, -0x1.38142cp-29f), (j & 4) != 0);
    let row2 = select(vec4f(-0x1.6a17d4p-30f, -0x1.0d0f9p-31f, -0x1.bd957p-33f, -0x1.9280bep-34f),
                      vec4f(-0x1.7b0458p0f, -0x1.70ecf2p-1f, -0x1.7ad59cp-2f, -0x1.975f64p-3f), (j & 4) != 0);
    let row3 = select(vec4f(-0x1.c80848p-4f, -0x1.3c6522p-5f, -0x1.eb3a5p-7f, -0x1.a1a824p-8f),
                      vec4f(-0x1.7edadp-9f, -0x1.75e0fep-10f, -0x1.815c4p-11f, -0x1.a0221ep-12f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_gammaln_c10_0(j: i32) -> f32 {
    let row0 = select(vec4f(0x1.a13692p-14f, 0x1.032534p-15f, 0x1.6d274cp-17f, 0x1.1cddd2p-18f),
                      vec4f(0x1.e384f6p-20f, 0x1.b86e24p-21f, 0x1.aa15ccp-22f, 0x1.b227a2p-23f), (j & 4) != 0);
    let row1 = select(vec4f(0x1.cedc7ep-24f, 0x1.26c0eep-25f, 0x1.a997ecp-27f, 0x1.53eb96p-28f),
                      vec4f(0x1.270536p-29f, 0x1.127c06p-30f, 0x1.0ee478p-31f, 0x1.193c3cp-32f), (j & 4) != 0);
    let row2 = select(vec4f(0x1.3120ap-33f, 0x1.9126eap-35f, 0x1.29c6dcp-36f, 0x1.e76e3p-38f),
                      vec4f(0x1.c6b0cap0f, 0x1.987ca2p-1f, 0x1.856f06p-2f, 0x1.86c64ep-3f), (j & 4) != 0);
    let row3 = select(vec4f(0x1.9a10b2p-4f, 0x1.f96b6ap-6f, 0x1.60d9c4p-7f, 0x1.107be8p-8f),
                      vec4f(0x1.c9728p-10f, 0x1.9bdfbap-11f, 0x1.89b0f8p-12f, 0x1.8c3d2ap-13f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_gammaln_c11_0(j: i32) -> f32 {
    let row0 = select(vec4f(-0x1.765c64p-15f, -0x1.a283dep-17f, -0x1.08508ap-18f, -0x1.75853cp-20f),
                      vec4f(-0x1.2191fcp-21f, -0x1.e5589ap-23f, -0x1.b2a2c4p-24f, -0x1.9c1d5ap-25f), (j & 4) != 0);
    let row1 = select(vec4f(-0x1.970c78p-26f, -0x1.d13484p-28f, -0x1.2c82c8p-29f, -0x1.b2305p-31f),
                      vec4f(-0x1.57e656p-32f, -0x1.262ff8p-33f, -0x1.0ca752p-34f, -0x1.037f7ep-35f), (j & 4) != 0);
    let row2 = select(vec4f(-0x1.04f07ap-36f, -0x1.33baf4p-38f, -0x1.990edcp-40f, -0x1.2f11bcp-41f),
                      vec4f(-0x1.14c2ep1f, -0x1.cab188p-1f, -0x1.95d15ap-2f, -0x1.7bde3p-3f), (j & 4) != 0);
    let row3 = select(vec4f(-0x1.720dbap-4f, -0x1.9b4fb4p-6f, -0x1.01ee02p-7f, -0x1.698aacp-9f),
                      vec4f(-0x1.15c392p-10f, -0x1.cd0a0ap-12f, -0x1.98a198p-13f, -0x1.7f51fap-14f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_gammaln_c12_0(j: i32) -> f32 {
    let row0 = select(vec4f(0x1.2363dcp-16f, 0x1.531606p-18f, 0x1.80bba8p-20f, 0x1.ed40bap-22f),
                      vec4f(0x1.5dc78p-23f, 0x1.0dfe96p-24f, 0x1.c00c8ap-26f, 0x1.8ba6dep-27f), (j & 4) != 0);
    let row1 = select(vec4f(0x1.384b4ap-28f, 0x1.71ea12p-30f, 0x1.ac7498p-32f, 0x1.18603p-33f),
                      vec4f(0x1.95c912p-35f, 0x1.3f7372p-36f, 0x1.0e2174p-37f, 0x1.e5cf8p-39f), (j & 4) != 0);
    let row2 = select(vec4f(0x1.879ab2p-40f, 0x1.dd0738p-42f, 0x1.1c5258p-43f, 0x1.7dd278p-45f),
                      vec4f(0x1.524408p1f, 0x1.02bdep0f, 0x1.a91baap-2f, 0x1.735fc2p-3f), (j & 4) != 0);
    let row3 = select(vec4f(0x1.2108acp-4f, 0x1.4f07c8p-6f, 0x1.7a0fbcp-8f, 0x1.e19426p-10f),
                      vec4f(0x1.530026p-11f, 0x1.038f66p-12f, 0x1.aafb52p-14f, 0x1.7592ap-15f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

// scale * log(gamma(x)), at h from the knot of piece j, to 2^-53.5.
fn d32_gammaln_piece(j: i32, h: d32, scale: f32) -> d32_triple {
    var tail: f32 = d32_gammaln_c12_0(j);
    tail = d32w_fma(tail, h.hi, d32_gammaln_c11_0(j));
    tail = d32w_fma(tail, h.hi, d32_gammaln_c10_0(j));
    tail = d32w_fma(tail, h.hi, d32_gammaln_c9_0(j));
    tail = d32w_fma(tail, h.hi, d32_gammaln_c8_0(j));
    var sum: d32 = d32_word(tail);
    sum = d32_horner_any(sum, h, d32_gammaln_c7_0(j), d32_gammaln_c7_1(j));
    sum = d32_horner_any(sum, h, d32_gammaln_c6_0(j), d32_gammaln_c6_1(j));
    sum = d32_horner_any(sum, h, d32_gammaln_c5_0(j), d32_gammaln_c5_1(j));
    sum = d32_horner_any(sum, h, d32_gammaln_c4_0(j), d32_gammaln_c4_1(j));
    sum = d32_horner_any(sum, h, d32_gammaln_c3_0(j), d32_gammaln_c3_1(j));
    sum = d32_horner_any(sum, h, d32_gammaln_c2_0(j), d32_gammaln_c2_1(j));
    let slope: d32_triple = d32_terms(d32_gammaln_c1_0(j), d32_gammaln_c1_1(j), d32_gammaln_c1_2(j));
    let value: d32_triple = d32_terms(d32_gammaln_c0_0(j), d32_gammaln_c0_1(j), d32_gammaln_c0_2(j));
    return d32_piece_sum(value, slope, sum, h, scale);
}

// z times the sum of Stirling's series, for x = 1 / z^2 on [0, 0.00757], to 2^-46.5.
fn d32_stirling_polynomial(x: d32) -> d32 {
    var tail: f32 = d32w_of(0x1.a707ep-11f);
    tail = d32w_fma(tail, x.hi, d32w_of(-0x1.37f4dep-11f));
    tail = d32w_fma(tail, x.hi, d32w_of(0x1.a019ecp-11f));
    var sum: d32 = d32_horner_start(tail, x, -0x1.6c16c2p-9f, 0x1.2a5f42p-34f);
    sum = d32_horner(sum, x, 0x1.555556p-4f, -0x1.555556p-29f);
    return sum;
}

// 1 / log(2)
fn d32_log2_e() -> d32_triple {
    return d32t_constant(0x1.715476p0f, 0x1.4ae0cp-26f, -0x1.e8883p-52f);
}

// 1 / log(10)
fn d32_log10_e() -> d32_triple {
    return d32t_constant(0x1.bcb7b2p-2f, -0x1.5b235ep-27f, -0x1.cd5954p-54f);
}

// log(2), led by multiples of 2^-16 and 2^-33.
fn d32_ln2_aligned() -> d32_triple {
    return d32t_constant(0x1.62e4p-1f, 0x1.7f8p-20f, -0x1.718432p-35f);
}

// c: short, and near 1 / m on each interval of m.
fn d32_log_inverses(j: i32) -> f32 {
    let row0 = select(vec4f(0x1.6cp0f, 0x1.64p0f, 0x1.5cp0f, 0x1.54p0f),
                      vec4f(0x1.5p0f, 0x1.48p0f, 0x1.4p0f, 0x1.3cp0f), (j & 4) != 0);
    let row1 = select(vec4f(0x1.34p0f, 0x1.3p0f, 0x1.28p0f, 0x1.24p0f),
                      vec4f(0x1.2p0f, 0x1.1cp0f, 0x1.14p0f, 0x1.1p0f), (j & 4) != 0);
    let row2 = select(vec4f(0x1.0cp0f, 0x1.08p0f, 0x1.04p0f, 0x1p0f),
                      vec4f(0x1.fp-1f, 0x1.ep-1f, 0x1.d4p-1f, 0x1.c8p-1f), (j & 4) != 0);
    let row3 = select(vec4f(0x1.b8p-1f, 0x1.bp-1f, 0x1.a4p-1f, 0x1.98p-1f),
                      vec4f(0x1.9p-1f, 0x1.88p-1f, 0x1.7cp-1f, 0x1.74p-1f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_log_table_0(j: i32) -> f32 {
    let row0 = select(vec4f(-0x1.686c82p-2f, -0x1.51aad8p-2f, -0x1.3a64c6p-2f, -0x1.22942p-2f),
                      vec4f(-0x1.1675cap-2f, -0x1.fb9186p-3f, -0x1.c8ff7cp-3f, -0x1.af3c94p-3f), (j & 4) != 0);
    let row1 = select(vec4f(-0x1.7ab89p-3f, -0x1.5ff308p-3f, -0x1.29553p-3f, -0x1.0d77e8p-3f),
                      vec4f(-0x1.e27076p-4f, -0x1.a926d4p-4f, -0x1.341d7ap-4f, -0x1.f0a30cp-5f), (j & 4) != 0);
    let row2 = select(vec4f(-0x1.77459p-5f, -0x1.f829bp-6f, -0x1.fc0a8cp-7f, 0.0f),
                      vec4f(0x1.0415d8p-5f, 0x1.08598cp-4f, 0x1.700d3p-4f, 0x1.da7276p-4f), (j & 4) != 0);
    let row3 = select(vec4f(0x1.365fccp-3f, 0x1.5bf406p-3f, 0x1.95a5aep-3f, 0x1.d1038p-3f),
                      vec4f(0x1.f991c6p-3f, 0x1.1178e8p-2f, 0x1.314f1ep-2f, 0x1.4718dcp-2f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_log_table_1(j: i32) -> f32 {
    let row0 = select(vec4f(0x1.64eb52p-30f, -0x1.cb7e0cp-28f, 0x1.52d742p-27f, 0x1.0c21a6p-28f),
                      vec4f(-0x1.7574c2p-27f, -0x1.abc7c6p-28f, -0x1.e6a688p-29f, -0x1.d017fep-28f), (j & 4) != 0);
    let row1 = select(vec4f(-0x1.086c84p-30f, 0x1.eb0d86p-28f, 0x1.f802b8p-29f, 0x1.97b8d4p-30f),
                      vec4f(-0x1.c55e5cp-29f, 0x1.6d4aa8p-30f, 0x1.3c85c6p-29f, -0x1.162a66p-37f), (j & 4) != 0);
    let row2 = select(vec4f(0x1.39a46p-30f, -0x1.cf066p-31f, 0x1.e07f84p-32f, 0.0f),
                      vec4f(0x1.3ce888p-30f, -0x1.4c38cp-29f, 0x1.5d581cp-29f, 0x1.c22352p-31f), (j & 4) != 0);
    let row3 = select(vec4f(-0x1.fd4dfep-28f, 0x1.6a87b6p-28f, -0x1.847f4p-30f, -0x1.b3543p-28f),
                      vec4f(0x1.96767p-28f, 0x1.13f23ep-29f, 0x1.d35ce4p-30f, 0x1.38e20ep-29f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_log_table_2(j: i32) -> f32 {
    let row0 = select(vec4f(-0x1.88857cp-55f, 0x1.7b1b62p-53f, 0x1.8e3432p-52f, 0x1.2edebep-53f),
                      vec4f(0x1.fc6338p-54f, 0x1.5caaaep-53f, -0x1.ac25d8p-55f, -0x1.6c673p-54f), (j & 4) != 0);
    let row1 = select(vec4f(-0x1.1be36cp-55f, -0x1.e439f2p-54f, -0x1.a602eep-54f, -0x1.669772p-55f),
                      vec4f(-0x1.7a7aa2p-54f, -0x1.b285eap-55f, -0x1.253306p-57f, -0x1.7cc972p-65f), (j & 4) != 0);
    let row2 = select(vec4f(0x1.dce586p-56f, -0x1.33e3fp-60f, -0x1.e7cf6ep-58f, 0.0f),
                      vec4f(0x1.1c05dp-55f, 0x1.a229p-54f, 0x1.e8da9ap-57f, -0x1.aff816p-56f), (j & 4) != 0);
    let row3 = select(vec4f(0x1.8bea08p-53f, 0x1.fb8292p-55f, -0x1.baf4ecp-56f, -0x1.29f9d6p-53f),
                      vec4f(-0x1.a099bp-53f, -0x1.0e63a6p-57f, -0x1.3d699p-56f, -0x1.f3825ap-55f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

// -log(c)
fn d32_log_table(j: i32) -> d32_triple {
    return d32_terms(d32_log_table_0(j), d32_log_table_1(j), d32_log_table_2(j));
}

fn d32_log_table_aligned_0(j: i32) -> f32 {
    let row0 = select(vec4f(-0x1.686cp-2f, -0x1.51acp-2f, -0x1.3a64p-2f, -0x1.2294p-2f),
                      vec4f(-0x1.1674p-2f, -0x1.fb9p-3f, -0x1.c9p-3f, -0x1.af4p-3f), (j & 4) != 0);
    let row1 = select(vec4f(-0x1.7ab8p-3f, -0x1.5ffp-3f, -0x1.2958p-3f, -0x1.0d78p-3f),
                      vec4f(-0x1.e27p-4f, -0x1.a92p-4f, -0x1.342p-4f, -0x1.f0ap-5f), (j & 4) != 0);
    let row2 = select(vec4f(-0x1.774p-5f, -0x1.f84p-6f, -0x1.fcp-7f, 0.0f),
                      vec4f(0x1.042p-5f, 0x1.086p-4f, 0x1.701p-4f, 0x1.da7p-4f), (j & 4) != 0);
    let row3 = select(vec4f(0x1.366p-3f, 0x1.5bf8p-3f, 0x1.95a8p-3f, 0x1.d1p-3f),
                      vec4f(0x1.f99p-3f, 0x1.1178p-2f, 0x1.315p-2f, 0x1.4718p-2f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_log_table_aligned_1(j: i32) -> f32 {
    let row0 = select(vec4f(-0x1.03d4p-19f, 0x1.278ep-18f, -0x1.8aacp-19f, -0x1.fbcp-22f),
                      vec4f(-0x1.cabap-18f, -0x1.86d4p-19f, 0x1.071p-20f, 0x1.b58cp-18f), (j & 4) != 0);
    let row1 = select(vec4f(-0x1.204p-20f, -0x1.8386p-18f, 0x1.684p-18f, 0x1.834p-23f),
                      vec4f(-0x1.db8p-22f, -0x1.b4eap-18f, 0x1.435p-19f, -0x1.86p-20f), (j & 4) != 0);
    let row2 = select(vec4f(-0x1.63d8p-19f, 0x1.64f2p-18f, -0x1.516p-20f, 0.0f),
                      vec4f(-0x1.44ecp-18f, -0x1.9d2ap-18f, -0x1.67a8p-19f, 0x1.3b1cp-19f), (j & 4) != 0);
    let row3 = select(vec4f(-0x1.a8p-22f, -0x1.fca6p-18f, -0x1.2918p-18f, 0x1.bf94p-18f),
                      vec4f(0x1.c6ccp-19f, 0x1.d044p-19f, -0x1.c3c4p-19f, 0x1.b85p-19f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_log_table_aligned_2(j: i32) -> f32 {
    let row0 = select(vec4f(0x1.3ad44ep-36f, -0x1.bf05a2p-35f, -0x1.28bd38p-35f, -0x1.ef2cb4p-35f),
                      vec4f(-0x1.74c1cp-35f, -0x1.e3e2a8p-35f, -0x1.a9a21ap-35f, -0x1.7fe5b2p-40f), (j & 4) != 0);
    let row1 = select(vec4f(-0x1.0d9092p-35f, 0x1.86c2c4p-35f, -0x1.ff5234p-35f, -0x1.08e596p-35f),
                      vec4f(-0x1.57973p-35f, 0x1.a954e4p-35f, -0x1.bd1d0ap-36f, -0x1.162a66p-37f), (j & 4) != 0);
    let row2 = select(vec4f(-0x1.96e7e2p-36f, -0x1.e0cc02p-36f, -0x1.f807c8p-36f, 0.0f),
                      vec4f(-0x1.8bbbb8p-37f, 0x1.e3a068p-36f, -0x1.53f1fp-36f, 0x1.11a894p-38f), (j & 4) != 0);
    let row3 = select(vec4f(0x1.590162p-35f, 0x1.43db2p-35f, -0x1.1fd01cp-36f, -0x1.aa184ap-35f),
                      vec4f(-0x1.8990dp-36f, 0x1.f91ef8p-36f, -0x1.94638ap-35f, -0x1.c77cap-35f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

// -log(c), aligned like d32_ln2_aligned.
fn d32_log_table_aligned(j: i32) -> d32_triple {
    return d32_terms(d32_log_table_aligned_0(j), d32_log_table_aligned_1(j), d32_log_table_aligned_2(j));
}

// (log1p(x) - x) / x^2 on [-0.0198, 0.0198], to 2^-49.0.
fn d32_log1p_polynomial(x: d32) -> d32 {
    var tail: f32 = d32w_of(0x1.c7673p-4f);
    tail = d32w_fma(tail, x.hi, d32w_of(-0x1.00291cp-3f));
    tail = d32w_fma(tail, x.hi, d32w_of(0x1.249246p-3f));
    tail = d32w_fma(tail, x.hi, d32w_of(-0x1.555552p-3f));
    var sum: d32 = d32_horner_start(tail, x, 0x1.99999ap-3f, -0x1.996974p-29f);
    sum = d32_horner(sum, x, -0x1p-2f, -0x1.a7a814p-40f);
    sum = d32_horner(sum, x, 0x1.555556p-2f, -0x1.555556p-27f);
    sum = d32_horner(sum, x, -0x1p-1f, 0x1.53fd88p-56f);
    return sum;
}

// (log1p(x) - x + x^2 / 2) / x^3 on [-0.0198, 0.0198], to 2^-48.0.
fn d32_log1p_cubic_polynomial(x: d32) -> d32 {
    var tail: f32 = d32w_of(-0x1.99de1cp-4f);
    tail = d32w_fma(tail, x.hi, d32w_of(0x1.c7673p-4f));
    tail = d32w_fma(tail, x.hi, d32w_of(-0x1.fffffcp-4f));
    tail = d32w_fma(tail, x.hi, d32w_of(0x1.249246p-3f));
    var sum: d32 = d32_horner_start(tail, x, -0x1.555556p-3f, 0x1.553f44p-28f);
    sum = d32_horner(sum, x, 0x1.99999ap-3f, -0x1.996974p-29f);
    sum = d32_horner(sum, x, -0x1p-2f, 0x1.1b54a2p-56f);
    sum = d32_horner(sum, x, 0x1.555556p-2f, -0x1.555556p-27f);
    return sum;
}

struct d32_log_parts {
    exponent: f32,
    interval: i32,
    r: d32_triple,
}

// The parts of x * 2^shift. Requires: x is positive and finite.
fn d32_log_reduce(x_in: d32_triple, shift_in: i32) -> d32_log_parts {
    var x = x_in;
    var shift = shift_in;
    let tiny: bool = d32w_lt(x.first, d32w_of(0x1p-124f));
    if d32_is_cold(d32m_any(tiny)) {
        x = d32t_select(tiny, d32t_times_pow2(x, d32w_of(0x1p32f)), x);
        shift = d32i_select(tiny, d32i_sub(shift, d32i_of(32)), shift);
    }
    let offset: i32 = d32i_sub(d32w_bits(x.first), d32w_bits(d32w_of(0x1.64p-1f)));
    let exponent: i32 = d32i_shr(offset, 23);
    var parts: d32_log_parts;
    parts.exponent = d32w_from_int(d32i_add(exponent, shift));
    parts.interval = d32i_shr(offset, 18);
    let m: d32_triple = d32t_times_pow2(x, d32w_pow2(d32i_sub(d32i_of(2), exponent)));
    let c: f32 = d32w_mul(d32_log_inverses(parts.interval), d32w_of(0.25f));
    let lead: f32 = d32w_fma(m.first, c, d32w_of(-1.0f));
    let low: d32 = d32_two_prod(m.second, c);
    let head: d32 = d32_fast_two_sum(lead, low.hi);
    parts.r = d32_terms(head.hi, head.lo, d32w_fma(m.third, c, low.lo));
    return parts;
}

// The parts of 1 + z, given also as `sum` * 2^shift. A small z keeps all three of its words.
fn d32_log1p_reduce(z: d32_triple, sum: d32_triple, shift: i32) -> d32_log_parts {
    var parts: d32_log_parts = d32_log_reduce(sum, shift);
    parts.r = d32t_select(d32w_below(z.first, 0x1p-8f), z, parts.r);
    return parts;
}

// To about 2^-51 of the result. Its second word may be as large as 2^-10 of the first.
fn d32_log_sum(parts: d32_log_parts) -> d32_triple {
    let r: d32 = d32t_loose_pair(parts.r);
    let curve: d32 = d32_loose_mul(d32_loose_square(r), d32_log1p_polynomial(r));
    let ln2: d32_triple = d32_ln2_aligned();
    let entry: d32_triple = d32_log_table_aligned(parts.interval);
    let base: d32_triple = d32_terms(d32w_fma(parts.exponent, ln2.first, entry.first), d32w_fma(parts.exponent, ln2.second, entry.second), d32w_fma(parts.exponent, ln2.third, entry.third));
    return d32t_add(base, d32t_add_small(parts.r, curve));
}

// To about 2^-58 of the result, for pow, which multiplies the error by up to 104.
fn d32_log_sum_precisely(parts: d32_log_parts) -> d32_triple {
    let r: d32 = d32t_loose_pair(parts.r);
    var square: d32_triple = d32t_square(d32_pair(parts.r.first, parts.r.second));
    square.third = d32w_fma(d32w_add(r.hi, r.hi), parts.r.third, square.third);
    let cubic: d32 = d32_loose_mul(d32_loose_mul(d32t_loose_pair(square), r), d32_log1p_cubic_polynomial(r));
    let curve: d32_triple = d32t_add_small(d32t_times_pow2(square, d32w_of(-0.5f)), cubic);
    let base: d32_triple = d32t_add(d32t_mul_word(d32_ln2(), parts.exponent), d32_log_table(parts.interval));
    return d32t_tighten(d32t_add(d32t_add(base, parts.r), curve));
}

fn d32t_log(x: d32_triple) -> d32_triple {
    return d32_log_sum(d32_log_reduce(x, d32i_of(0)));
}

// The special values, by the leading word of the number whose logarithm was taken.
fn d32_log_result(operand: f32, result: d32) -> d32 {
    let ordinary: bool = d32m_and(d32w_lt(d32w_zero(), operand), d32w_lt(operand, d32w_infinity()));
    if d32_is_cold(d32m_any(d32m_not(ordinary))) {
        let word: f32 = d32w_select(d32w_le(d32w_zero(), operand), operand, d32w_nan());
        let special: d32 = d32_special(d32m_not(ordinary), word, d32w_isnan(operand), result);
        return d32_pole(d32w_iszero(operand), d32w_of(-1.0f), special);
    }
    return result;
}

// log(x) * factor. The product is scaled up, since log((1, 2^-149)) would underflow in it.
fn d32_log_times(x: d32, factor: d32_triple) -> d32 {
    let logarithm: d32_triple = d32t_tighten(d32t_log(d32t_of(x)));
    let product: d32_triple = d32t_mul(logarithm, d32t_times_pow2(factor, d32w_of(0x1p64f)));
    return d32_log_result(x.hi, d32_round_scaled(d32t_snap(product), d32w_of(0x1p-64f)));
}

// Worst: 0.613 ulp48 at (0x1.04p0, -0x1.a84f6ep-27).
fn d32_log(x: d32) -> d32 {
    return d32_log_result(x.hi, d32t_round(d32t_log(d32t_of(x))));
}

// Worst: 0.510 ulp48 at (0x1.05e91cp0, -0x1.a3041ep-26).
fn d32_log2(x: d32) -> d32 {
    return d32_log_times(x, d32_log2_e());
}

// Worst: 0.507 ulp48 at (0x1.efffd4p-1, -0x1.3c7128p-30).
fn d32_log10(x: d32) -> d32 {
    return d32_log_times(x, d32_log10_e());
}

// Worst: 0.615 ulp48 at (0x1.fffffap-7, -0x1.801c7ap-34).
fn d32_log1p(x: d32) -> d32 {
    let spread: d32_triple = d32t_add_word(d32t_of(x), d32w_one());
    let head: d32 = d32t_head(spread);
    let sum: d32_triple = d32_terms(head.hi, head.lo, spread.third);
    let result: d32 = d32t_round(d32_log_sum(d32_log1p_reduce(d32t_of(x), sum, d32i_of(0))));
    return d32_log_result(d32w_select(d32_isfinite(x), sum.first, x.hi), d32_keep_sign(result, x.hi));
}

// log(gamma(x)) - (x - 1/2) (log(x) - 1), by Stirling's series. Requires: x >= 11.5.
fn d32t_stirling_rest(x: d32_triple) -> d32_triple {
    let z: d32 = d32_select(d32w_below(x.first, 0x1p24f), d32t_loose_pair(x), d32_of(0x1p24f));
    let lead: f32 = d32w_div(d32w_one(), z.hi);
    let residual: f32 = d32w_fnma(lead, z.lo, d32w_fnma(lead, z.hi, d32w_one()));
    let inverse: d32 = d32_pair(lead, d32w_mul(lead, residual));
    let series: d32 = d32_loose_mul(inverse, d32_stirling_polynomial(d32_loose_square(inverse)));
    return d32t_add_small(d32_stirling_constant(), series);
}

// scale * log(gamma(x)), for a power of two. Requires: x is positive and finite.
//
// The pieces cover 0.72 to 11.5, and the zeros at 1 and 2 are knots. Below them,
// gamma(x) = gamma(x + 1) / x. Above them is Stirling's formula.
fn d32t_gammaln(x: d32_triple, scale: f32) -> d32_triple {
    let small: bool = d32w_below(x.first, 0.72f);
    let large: bool = d32m_not(d32w_below(x.first, 11.5f));
    var sum: d32_triple = d32t_of(d32_of(0.0f));
    if d32m_any(d32m_not(large)) {
        let z: d32_triple = d32t_select(small, d32t_add_word(x, d32w_one()), x);
        let knot: f32 = d32_nearest_knot(z.first);
        sum = d32_gammaln_piece(d32_piece_of_knot(knot), d32_from_knot(z, knot), scale);
    }
    if d32m_any(large) {
        sum = d32t_select(large, d32t_times_pow2(d32t_stirling_rest(x), scale), sum);
    }
    let outside: bool = d32m_or(small, large);
    if !d32m_any(outside) {
        return sum;
    }
    let factor: d32_triple = d32t_select(large, d32t_add_word(x, d32w_of(-0.5f)), d32t_of(d32_of(-1.0f)));
    let drop: f32 = d32w_select(large, d32w_of(-1.0f), d32w_zero());
    let logarithm: d32_triple = d32t_tighten(d32t_add_word(d32t_log(x), drop));
    let product: d32_triple = d32t_mul(d32t_times_pow2(factor, scale), logarithm);
    return d32t_select(outside, d32t_add(product, sum), sum);
}

// 1 - x, with the words far enough apart for d32t_gammaln.
fn d32t_one_minus(x: d32) -> d32_triple {
    return d32t_tighten(d32t_add_word(d32t_neg(d32t_of(x)), d32w_one()));
}

// Every step is exact. The low word may hold whole numbers too.
fn d32_distance_from_integer(x: d32) -> d32 {
    let rest: d32 = d32_two_sum(d32w_sub(x.hi, d32w_rint(x.hi)), d32w_sub(x.lo, d32w_rint(x.lo)));
    return d32_abs(d32_fast_two_sum(d32w_sub(rest.hi, d32w_rint(rest.hi)), rest.lo));
}

// scale * log|gamma(x)|. Requires: x is finite, and not a pole.
//
// For a negative x, at a distance r from the nearest integer, the reflection formula gives
// |gamma(x)| gamma(1 - x) = pi / sin(pi r) = gamma(r) gamma(1 - r). So it takes three terms. One
// loop serves both signs, so that a shader holds only one copy of d32t_gammaln.
fn d32t_gammaln_of_either_sign(x: d32, scale: f32) -> d32_triple {
    let negative: bool = d32_signbit(x);
    var z: d32_triple = d32t_of(x);
    if d32m_any(negative) {
        z = d32t_select(negative, d32t_one_minus(x), z);
    }
    var sum: d32_triple = z;
    for (var term: i32 = 0; term < 3; term++) {
        let value: d32_triple = d32t_gammaln(z, scale);
        if !d32m_any(negative) {
            return value;
        }
        let is_first: bool = d32i_eq(d32i_of(term), d32i_of(0));
        sum = d32t_select(is_first, d32t_flipsign(value, x.hi), d32t_select(negative, d32t_tighten(d32t_add(sum, value)), sum));
        let r: d32 = d32_distance_from_integer(x);
        z = d32t_select(is_first, d32t_of(r), d32t_one_minus(r));
    }
    return sum;
}

// The operand is a pole, is not finite, or is `huge`. In that last case the result may overflow,
// and `lowered` is 2^-32 times it.
fn d32_gammaln_rare(lanes: bool, huge: bool, x: d32, lowered: d32, others: d32) -> d32 {
    let special: d32 = d32_from_float(d32w_select(d32_isfinite(x), d32w_infinity(), x.hi));
    let large: d32 = d32_rescale(huge, d32_renormalize(lowered), d32i_of(32));
    return d32_select(lanes, d32_select(huge, large, special), others);
}

// As in SciPy, a pole gives +inf with no exception, and -inf gives -inf. For a negative x the terms
// can cancel, so there the error is in ulp48 of the larger of the result and 1.
// Worst: 0.624 ulp48 at (0x1.10005ap1, 0x1.c7ff44p-29).
fn d32_gammaln(x: d32) -> d32 {
    let pole: bool = d32m_and(d32i_lt(d32w_bits(x.hi), d32i_of(1)), d32_isinteger(x));
    let special: bool = d32m_or(pole, d32_isnonfinite(x));
    let huge: bool = d32m_not(d32m_or(special, d32w_below(x.hi, 0x1p64f)));
    let scale: f32 = d32w_select(huge, d32w_of(0x1p-32f), d32w_of(0x1p32f));
    let operand: d32 = d32_select(special, d32_of(1.0f), x);
    let scaled: d32 = d32_two_words(d32t_gammaln_of_either_sign(operand, scale));
    let result: d32 = d32_round_scaled(scaled, d32w_of(0x1p-32f));
    let rare: bool = d32m_or(special, huge);
    if d32_is_cold(d32m_any(rare)) {
        return d32_gammaln_rare(rare, huge, x, scaled, result);
    }
    return result;
}

// sqrt(|x^2 - 1|), given gap = |x - 1|. Scaled on the way, because that can be a quantum.
fn d32t_leg_from_gap(x: d32, gap: d32_triple) -> d32_triple {
    let product: d32_triple = d32t_mul(d32t_times_pow2(gap, d32w_of(0x1p64f)), d32t_add_word(d32t_of(x), d32w_one()));
    return d32t_times_pow2(d32t_sqrt(product), d32w_of(0x1p-32f));
}

// Worst: 0.500 ulp48 at (0x1.fffffcp75, 0x1.000002p28).
fn d32_rsqrt(x: d32) -> d32 {
    let tiny: bool = d32w_below(x.hi, 0x1p-64f);
    let root: d32_triple = d32_sqrt_triple(d32_select(tiny, d32_times_pow2(x, d32w_of(0x1p96f)), x));
    let words: d32 = d32_two_words(d32t_div(d32t_of(d32_of(1.0f)), root));
    let result: d32 = d32_round_scaled(words, d32w_select(tiny, d32w_of(0x1p48f), d32w_one()));
    let rare: bool = d32m_or(d32w_le(x.hi, d32w_zero()), d32_isnonfinite(x));
    if d32_is_cold(d32m_any(rare)) {
        let special: d32 = d32_special(rare, d32w_div(d32w_one(), d32w_sqrt(x.hi)), d32_isnan(x), result);
        return d32_pole(d32_iszero(x), x.hi, special);
    }
    return result;
}

// One Newton step toward a^(-1/3).
fn d32w_refine_inverse_cbrt(a: f32, guess: f32) -> f32 {
    let error: f32 = d32w_fnma(d32w_mul(a, guess), d32w_mul(guess, guess), d32w_one());
    return d32w_fma(d32w_mul(guess, d32w_of(0x1.555556p-2f)), error, guess);
}

// Requires: 2^-64 <= x < 2^100, so that the cube of the first word is exact as a triple.
fn d32t_cbrt(x: d32) -> d32_triple {
    let third_of_bits: i32 = d32i_mul(d32i_shr(d32w_bits(x.hi), 16), d32i_of(21845));
    var inverse: f32 = d32w_from_bits(d32i_sub(d32i_of(0x54a21d2a), third_of_bits));
    for (var step: i32 = 0; step < 3; step++) {
        inverse = d32w_refine_inverse_cbrt(x.hi, inverse);
    }
    let first: f32 = d32w_mul(d32w_mul(x.hi, inverse), inverse);
    let square: d32 = d32_two_prod(first, first);
    let residual: d32_triple = d32t_add(d32t_of(x), d32t_mul_word(d32t_of(square), d32w_neg(first)));
    let lead: d32 = d32t_head(residual);
    let slope: f32 = d32w_mul(d32w_mul(inverse, inverse), d32w_of(0x1.555556p-2f));
    let second: f32 = d32w_mul(lead.hi, slope);
    let change: d32 = d32_loose_mul(d32_two_prod(second, d32w_of(3.0f)), square);
    let rest: f32 = d32w_add(d32w_sub(lead.hi, change.hi), d32w_sub(d32w_add(lead.lo, residual.third), change.lo));
    return d32_terms(first, second, d32w_fnma(d32w_mul(second, inverse), second, d32w_mul(rest, slope)));
}

// Worst: 0.417 ulp48 at (-0x1.ffffd4p53, 0x1.fffd28p28).
fn d32_cbrt(x: d32) -> d32 {
    let small: bool = d32w_below(x.hi, 0x1p-32f);
    let inward: f32 = d32w_select(small, d32w_of(0x1p96f), d32w_of(0x1p-30f));
    let outward: f32 = d32w_select(small, d32w_of(0x1p-32f), d32w_of(0x1p10f));
    let words: d32 = d32t_snap(d32t_cbrt(d32_times_pow2(x, d32w_flipsign(inward, x.hi))));
    let root: d32 = d32_round_scaled(words, d32w_flipsign(outward, x.hi));
    return d32_select(d32m_or(d32_iszero(x), d32_isnonfinite(x)), d32_from_float(x.hi), root);
}

// The result may overflow or be subnormal, or an operand is not finite.
fn d32_hypot_rare(rare: bool, x: d32, y: d32, significand: d32, exponent: i32, length: d32) -> d32 {
    let retry: bool = d32m_and(rare, d32_both_finite(x, y));
    let result: d32 = d32_select(retry, d32_rescale(retry, d32_renormalize(significand), exponent), length);
    let word: f32 = d32w_select(d32m_or(d32_isinf(x), d32_isinf(y)), d32w_infinity(), d32w_nan());
    return d32_select(d32_both_finite(x, y), result, d32_word(word));
}

// Worst: 0.501 ulp48 at (-0x1.0b49f8p-79, -0x1.560a5p-104),
//        (-0x1.fffb46p-44, 0x1.fffffep-69).
fn d32_hypot(x: d32, y: d32) -> d32 {
    let larger: f32 = d32w_max(d32w_abs(x.hi), d32w_abs(y.hi));
    let exponent: i32 = d32w_normal_exponent(larger);
    let scale: f32 = d32w_pow2(d32i_neg(exponent));
    let squares: d32_triple = d32t_add(d32t_square(d32_times_pow2(x, scale)), d32t_square(d32_times_pow2(y, scale)));
    let significand: d32 = d32t_snap(d32t_sqrt(squares));
    let length: d32 = d32_round_scaled(significand, d32w_pow2(exponent));
    let on_axis: bool = d32m_or(d32_iszero(x), d32_iszero(y));
    let extreme: bool = d32m_or(d32w_below(larger, 0x1p-126f), d32m_not(d32w_below(larger, 0x1p127f)));
    let rare: bool = d32m_or(d32m_and_not(extreme, on_axis), d32m_not(d32_both_finite(x, y)));
    let result: d32 = d32_select(on_axis, d32_abs(d32_select(d32_iszero(x), y, x)), length);
    if d32_is_cold(d32m_any(rare)) {
        return d32_hypot_rare(rare, x, y, significand, exponent, result);
    }
    return result;
}

// From 40 up, exp(-x) no longer counts.
fn d32_is_one_sided(x: d32) -> bool {
    return d32m_not(d32w_below(x.hi, 40.0f));
}

fn d32_two_sided_size(x: d32) -> d32 {
    return d32_where_it_counts(d32m_not(d32_is_one_sided(x)), d32_abs(x));
}

// 2 sinh(x) = E + E / (E + 1), with E = expm1(x).
// Worst: 0.539 ulp48 at (0x1.aa6174p5, 0x1.0bcc1p-20).
fn d32_sinh(x: d32) -> d32 {
    let rise: d32_triple = d32t_expm1(d32_two_sided_size(x));
    let twice: d32_triple = d32t_add(rise, d32t_div(rise, d32t_add_word(rise, d32w_one())));
    let result: d32 = d32_round_odd(x, 0x1.555556p-3f, d32t_times_pow2(twice, d32w_of(0.5f)));
    let rare: bool = d32_is_one_sided(x);
    if d32_is_cold(d32m_any(rare)) {
        let size: d32 = d32_exp_where(rare, d32_abs(x), -1, result);
        return d32_select(d32m_and(rare, d32w_lt(x.hi, d32w_zero())), d32_neg(size), size);
    }
    return result;
}

// Worst: 0.538 ulp48 at (0x1.4026bcp5, -0x1.8b814ep-26).
fn d32_cosh(x: d32) -> d32 {
    let rise: d32_triple = d32t_tighten(d32t_exp(d32t_of(d32_two_sided_size(x))));
    let twice: d32_triple = d32t_add(rise, d32t_div(d32t_of(d32_of(1.0f)), rise));
    let result: d32 = d32_round_scaled(d32_two_words(twice), d32w_of(0.5f));
    let rare: bool = d32_is_one_sided(x);
    if d32_is_cold(d32m_any(rare)) {
        return d32_exp_where(rare, d32_abs(x), -1, result);
    }
    return result;
}

// tanh(x) = E / (E + 2), with E = expm1(2 x). From 20 up, that is 1 to 56 bits.
// Worst: 0.574 ulp48 at (0x1.efe92p-15, -0x1.fffff2p-40).
fn d32_tanh(x: d32) -> d32 {
    let rising: bool = d32w_below(x.hi, 20.0f);
    let rise: d32_triple = d32t_tighten(d32t_expm1(d32_times_pow2(d32_where_it_counts(rising, d32_abs(x)), d32w_of(2.0f))));
    let ratio: d32_triple = d32t_div(rise, d32t_add_word(rise, d32w_of(2.0f)));
    let size: d32_triple = d32t_select(rising, ratio, d32t_of(d32_of(1.0f)));
    return d32_undefined(d32_isnan(x), x, d32_round_odd(x, -0x1.555556p-2f, size));
}

// From 2^27 up, x + sqrt(x^2 +- 1) is 2 x to 56 bits.
fn d32_dwarfs_one(x: d32) -> bool {
    return d32w_le(d32w_of(0x1p27f), x.hi);
}

fn d32_doubling_where(lanes: bool) -> i32 {
    return d32i_select(lanes, d32i_of(1), d32i_of(0));
}

// log(x + sqrt(x^2 + 1))
// Worst: 0.617 ulp48 at (0x1.ffff1ap-7, 0x1.01bcb4p-34).
fn d32_asinh(x: d32) -> d32 {
    let size: d32 = d32_abs(x);
    let sum: d32_triple = d32t_add(d32t_sqrt(d32t_add_word(d32t_square(size), d32w_one())), d32t_of(size));
    let large: bool = d32_dwarfs_one(size);
    let parts: d32_log_parts = d32_log_reduce(d32t_select(large, d32t_of(size), sum), d32_doubling_where(large));
    return d32_select(d32_isnonfinite(x), d32_from_float(x.hi), d32_round_odd(x, -0x1.555556p-3f, d32_log_sum(parts)));
}

// log1p((x - 1) + sqrt((x - 1)(x + 1)))
// Worst: 0.520 ulp48 at (0x1.0009d6p0, 0x1.5a9814p-25).
fn d32_acosh(x: d32) -> d32 {
    let gap: d32_triple = d32t_tighten(d32t_add_word(d32t_of(x), d32w_of(-1.0f)));
    let excess: d32_triple = d32t_add(gap, d32t_leg_from_gap(x, gap));
    let large: bool = d32_dwarfs_one(x);
    let sum: d32_triple = d32t_select(large, d32t_of(x), d32t_add_word(excess, d32w_one()));
    let result: d32 = d32t_round(d32_log_sum(d32_log1p_reduce(excess, sum, d32_doubling_where(large))));
    return d32_undefined(d32m_not(d32_ge(x, d32_of(1.0f))), x, d32_select(d32_isinf(x), x, result));
}

// log((1 + x) / (1 - x)) / 2, scaled on the way because 1 - x can be a quantum.
// Worst: 0.557 ulp48 at (0x1.fc1e32p-15, 0x1.fffffep-40).
fn d32_atanh(x: d32) -> d32 {
    let size: d32 = d32_abs(x);
    let gap: d32_triple = d32t_tighten(d32t_add_word(d32t_of(d32_neg(size)), d32w_one()));
    let ratio: d32_triple = d32t_div(d32t_add_word(d32t_of(size), d32w_one()), d32t_times_pow2(gap, d32w_of(0x1p48f)));
    let twice: d32_triple = d32_log_sum(d32_log_reduce(ratio, d32i_of(48)));
    let result: d32 = d32_round_odd(x, 0x1.555556p-2f, d32t_times_pow2(twice, d32w_of(0.5f)));
    let rare: bool = d32m_not(d32_lt(size, d32_of(1.0f)));
    if d32_is_cold(d32m_any(rare)) {
        let pole: bool = d32_equals(size, 1.0f);
        return d32_pole(pole, x.hi, d32_undefined(d32m_and_not(rare, pole), x, result));
    }
    return result;
}

fn d32_atan_table_0(j: i32) -> f32 {
    let row0 = select(vec4f(0.0f, 0x1.ffd55cp-6f, 0x1.ff55bcp-5f, 0x1.7ee182p-4f),
                      vec4f(0x1.fd5baap-4f, 0x1.3d6eeep-3f, 0x1.7b97b4p-3f, 0x1.b90d76p-3f), (j & 4) != 0);
    let row1 = select(vec4f(0x1.f5b76p-3f, 0x1.18bf5ap-2f, 0x1.362774p-2f, 0x1.530adap-2f),
                      vec4f(0x1.6f6194p-2f, 0x1.8b24d4p-2f, 0x1.a64eecp-2f, 0x1.c0db4cp-2f), (j & 4) != 0);
    let row2 = select(vec4f(0x1.dac67p-2f, 0x1.f40ddp-2f, 0x1.0657eap-1f, 0x1.1255dap-1f),
                      vec4f(0x1.1e00bap-1f, 0x1.2958e6p-1f, 0x1.345f02p-1f, 0x1.3f13fcp-1f), (j & 4) != 0);
    let row3 = select(vec4f(0x1.4978fap-1f, 0x1.538f58p-1f, 0x1.5d5898p-1f, 0x1.66d664p-1f),
                      vec4f(0x1.700a7cp-1f, 0x1.78f6bcp-1f, 0x1.819d0cp-1f, 0x1.89ff6p-1f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_atan_table_1(j: i32) -> f32 {
    let row0 = select(vec4f(0.0f, -0x1.15a276p-32f, -0x1.1a6042p-30f, 0x1.80bc44p-30f),
                      vec4f(-0x1.54f424p-30f, 0x1.18cc4ep-28f, 0x1.79cb6p-28f, -0x1.adb3ecp-28f), (j & 4) != 0);
    let row1 = select(vec4f(-0x1.b4dfc8p-29f, 0x1.85f8bcp-29f, -0x1.1f0286p-27f, -0x1.ab8caep-28f),
                      vec4f(0x1.e4defp-30f, -0x1.ad7936p-28f, 0x1.e611fep-29f, 0x1.29d93ep-27f), (j & 4) != 0);
    let row2 = select(vec4f(0x1.586ed4p-28f, 0x1.6a8282p-27f, -0x1.6499e6p-26f, -0x1.010b56p-27f),
                      vec4f(0x1.7bdfd6p-26f, -0x1.b3dc74p-27f, -0x1.98e422p-28f, -0x1.d85a42p-27f), (j & 4) != 0);
    let row3 = select(vec4f(0x1.934f7p-28f, -0x1.1dbe78p-27f, 0x1.c5a6c6p-27f, -0x1.b707dep-27f),
                      vec4f(0x1.5e118cp-27f, -0x1.51675p-28f, -0x1.1d4eb6p-26f, -0x1.501c1p-30f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

fn d32_atan_table_2(j: i32) -> f32 {
    let row0 = select(vec4f(0.0f, -0x1.abd886p-57f, -0x1.8e49a6p-55f, -0x1.73ed96p-56f),
                      vec4f(-0x1.1cd376p-55f, -0x1.d3cb8ap-54f, 0x1.1347bp-54f, 0x1.022f62p-54f), (j & 4) != 0);
    let row1 = select(vec4f(-0x1.4ea924p-54f, 0x1.30ca48p-57f, -0x1.0cb1d2p-52f, 0x1.db5336p-54f),
                      vec4f(0x1.1ce2a8p-55f, -0x1.4925e8p-53f, 0x1.6d90ap-55f, -0x1.cc1ce8p-56f), (j & 4) != 0);
    let row2 = select(vec4f(-0x1.2ea406p-55f, 0x1.f2e336p-52f, -0x1.d5b496p-56f, 0x1.ed4252p-54f),
                      vec4f(0x1.f9b5c8p-52f, 0x1.bd8632p-54f, -0x1.77ef76p-54f, -0x1.e13074p-52f), (j & 4) != 0);
    let row3 = select(vec4f(0x1.248336p-53f, -0x1.46edd2p-53f, 0x1.0028e4p-57f, -0x1.2dd4ep-53f),
                      vec4f(0x1.e73cb2p-52f, -0x1.afe57ep-53f, -0x1.9bf762p-52f, -0x1.55b9a6p-55f), (j & 4) != 0);
    let first = select(row0, row1, (j & 8) != 0);
    let second = select(row2, row3, (j & 8) != 0);
    return select(first, second, (j & 16) != 0)[j & 3];
}

// atan(j / 32)
fn d32_atan_table(j: i32) -> d32_triple {
    return d32_terms(d32_atan_table_0(j), d32_atan_table_1(j), d32_atan_table_2(j));
}

// (atan(r) - r) / r^3, for x = r^2 on [0, 0.000254], to 2^-49.7.
fn d32_atan_polynomial(x: d32) -> d32 {
    var tail: f32 = d32w_of(0x1.c6ec08p-4f);
    tail = d32w_fma(tail, x.hi, d32w_of(-0x1.249248p-3f));
    var sum: d32 = d32_horner_start(tail, x, 0x1.99999ap-3f, -0x1.99a6b2p-29f);
    sum = d32_horner(sum, x, -0x1.555556p-2f, 0x1.555556p-27f);
    return sum;
}

// atan(a / b) = atan(c) + atan((a - c b) / (b + c a)), for c = j / 32 near a / b.
// Requires: 0 <= a <= b, or nearly; b is of moderate size, and a is zero or above 2^-88.
fn d32t_atan_ratio(a: d32_triple, b: d32_triple) -> d32_triple {
    let j: d32_integer = d32_nearest_integer(d32w_min(d32w_div(a.first, b.first), d32w_of(0x1.fp-1f)), 32.0f);
    let c: f32 = d32w_mul(j.word, d32w_of(0x1p-5f));
    let r: d32_triple = d32t_div(d32t_add(a, d32t_mul_word(b, d32w_neg(c))), d32t_add(b, d32t_mul_word(a, c)));
    let square: d32 = d32_loose_square(d32t_loose_pair(r));
    return d32t_add(d32_atan_table(j.value), d32_odd_series(r, square, d32_atan_polynomial(square)));
}

// The angle in [0, pi] of the point (run, rise), mirrored to the left where `side` is negative.
// Requires: neither is negative.
fn d32t_angle(rise: d32_triple, run: d32_triple, side: f32) -> d32_triple {
    let steep: bool = d32w_lt(run.first, rise.first);
    let octant: d32_triple = d32t_atan_ratio(d32t_select(steep, run, rise), d32t_select(steep, rise, run));
    let half_turns: f32 = d32w_select(steep, d32w_of(0.5f), d32w_select(d32w_signbit(side), d32w_one(), d32w_zero()));
    let direction: f32 = d32w_select(steep, d32w_neg(side), side);
    return d32t_add(d32t_times_pow2(d32_pi(), half_turns), d32t_flipsign(octant, direction));
}

// sqrt((1 - x)(1 + x)). Requires: 0 <= x <= 1.
fn d32t_other_leg(x: d32) -> d32_triple {
    let gap: d32_triple = d32t_tighten(d32t_add_word(d32t_of(d32_neg(x)), d32w_one()));
    return d32t_leg_from_gap(x, gap);
}

// Worst: 0.523 ulp48 at (0x1.ffe234p-15, 0x1.fffffcp-40).
fn d32_asin(x: d32) -> d32 {
    let size: d32 = d32_abs(x);
    let angle: d32_triple = d32t_angle(d32t_of(size), d32t_other_leg(size), d32w_one());
    return d32_undefined(d32m_not(d32_le(size, d32_of(1.0f))), x, d32_round_odd(x, 0x1.555556p-3f, angle));
}

// Worst: 0.498 ulp48 at (0x1.c136cap-1, 0x1.6a01c8p-27).
fn d32_acos(x: d32) -> d32 {
    let size: d32 = d32_abs(x);
    let angle: d32_triple = d32t_angle(d32t_other_leg(size), d32t_of(size), x.hi);
    return d32_undefined(d32m_not(d32_le(size, d32_of(1.0f))), x, d32t_round(angle));
}

// Worst: 0.577 ulp48 at (0x1.f9a9e6p-15, -0x1.fffffcp-40).
fn d32_atan(x: d32) -> d32 {
    let size: d32 = d32_select(d32w_below(x.hi, 0x1p80f), d32_abs(x), d32_of(0x1p80f));
    let angle: d32_triple = d32t_angle(d32t_of(size), d32t_of(d32_of(1.0f)), d32w_one());
    return d32_undefined(d32_isnan(x), x, d32_round_odd(x, -0x1.555556p-2f, angle));
}

// The angle is so small that it is y / x, or the point is at the origin or at infinity.
fn d32_atan2_rare(shallow: bool, special: bool, y: d32, x: d32, angle: d32) -> d32 {
    let divide: bool = d32m_and_not(shallow, special);
    let slope: d32 = d32_div(d32_select(divide, y, d32_of(0.0f)), d32_select(divide, x, d32_of(1.0f)));
    let from_axis: f32 = d32w_select(d32_isinf(y), d32w_select(d32_isinf(x), d32w_of(0.25f), d32w_of(0.5f)), d32w_zero());
    let half_turns: f32 = d32w_select(d32_signbit(x), d32w_sub(d32w_one(), from_axis), from_axis);
    let fixed_angle: d32 = d32_flipsign(d32t_round(d32t_mul_word(d32_pi(), half_turns)), y.hi);
    let result: d32 = d32_select(special, fixed_angle, d32_select(divide, slope, angle));
    return d32_select(d32_either_nan(x, y), d32_word(d32w_nan()), result);
}

// Worst: 0.501 ulp48 at (0x1p-113, -0x1p-138),
//        (0x1p-42, 0x1p-66).
fn d32_atan2(y: d32, x: d32) -> d32 {
    let larger: f32 = d32w_max(d32w_abs(x.hi), d32w_abs(y.hi));
    let scale: f32 = d32w_pow2(d32i_neg(d32w_normal_exponent(larger)));
    let rise: d32 = d32_times_pow2(d32_abs(y), scale);
    let run: d32 = d32_times_pow2(d32_abs(x), scale);
    let angle: d32 = d32_flipsign(d32t_round(d32t_angle(d32t_of(rise), d32t_of(run), x.hi)), y.hi);
    let shallow: bool = d32m_and(d32m_and(d32w_below(rise.hi, 0x1p-80f), d32w_isnonzero(y.hi)), d32w_lt(d32w_zero(), x.hi));
    let special: bool = d32m_or(d32w_iszero(larger), d32m_not(d32_both_finite(x, y)));
    if d32_is_cold(d32m_any(d32m_or(shallow, special))) {
        return d32_atan2_rare(shallow, special, y, x, angle);
    }
    return angle;
}

// -|x - y|. The high words can cancel, and then the low words again.
fn d32_minus_distance(x: d32, y: d32) -> d32_triple {
    let difference: d32_triple = d32t_tighten(d32t_tighten(d32t_add(d32t_of(x), d32t_of(d32_neg(y)))));
    return d32t_flipsign(difference, d32w_neg(difference.first));
}

// log1p(exp(x)). Requires: x <= 0. From -87 down, the result is of no use.
fn d32t_softplus(x: d32_triple) -> d32_triple {
    let power: d32_triple = d32t_exp(d32t_select(d32w_below(x.first, 87.0f), x, d32t_of(d32_of(0.0f))));
    let sum: d32_triple = d32t_tighten(d32t_add_word(power, d32w_one()));
    return d32t_tighten(d32_log_sum(d32_log1p_reduce(power, sum, d32i_of(0))));
}

// `sum` where the smaller operand counts, and otherwise the larger one.
fn d32_logaddexp_result(x: d32, y: d32, argument: f32, sum: d32) -> d32 {
    let larger: d32 = d32_select(d32_lt(x, y), y, x);
    let plus_nothing: d32 = d32_pair(d32w_add(larger.hi, d32w_zero()), larger.lo);
    let result: d32 = d32_select(d32w_below(argument, 87.0f), sum, plus_nothing);
    return d32_select(d32_either_nan(x, y), d32_word(d32w_nan()), result);
}

// Worst: 0.501 ulp48 at (0x1.e6aeccp4, 0x1p-20),
//        (-0x1.4af4dap-4, -0x1.d44dfep-33).
fn d32_logaddexp(x: d32, y: d32) -> d32 {
    let argument: d32_triple = d32_minus_distance(x, y);
    let sum: d32_triple = d32t_add(d32t_softplus(argument), d32t_of(d32_select(d32_lt(x, y), y, x)));
    return d32_logaddexp_result(x, y, argument.first, d32t_round(d32t_tighten(sum)));
}

// Worst: 0.502 ulp48 at (-0x1.ee838p-53, -0x1.fffffcp-78),
//        (-0x1.000002p-24, 0x1.c449eep-49).
fn d32_logaddexp2(x: d32, y: d32) -> d32 {
    let argument: d32_triple = d32t_mul(d32_minus_distance(x, y), d32_ln2());
    let excess: d32_triple = d32t_mul(d32t_softplus(argument), d32_log2_e());
    let exact: d32_triple = d32t_select(d32_eq(x, y), d32t_of(d32_of(1.0f)), excess);
    let sum: d32_triple = d32t_add(exact, d32t_of(d32_select(d32_lt(x, y), y, x)));
    return d32_logaddexp_result(x, y, argument.first, d32t_round(d32t_tighten(sum)));
}

// Requires: x is positive, and both are finite.
fn d32_pow_positive(x: d32, y: d32) -> d32 {
    return d32_exp_of_product(y, d32_log_sum_precisely(d32_log_reduce(d32t_of(x), d32i_of(0))));
}

// A zero, infinite or NaN operand, as in C99, but for the sign that an odd y keeps.
fn d32_pow_special(lanes: bool, x: d32, y: d32, others: d32) -> d32 {
    let magnitude: d32 = d32_abs(x);
    let above_one: bool = d32_gt(magnitude, d32_of(1.0f));
    let negative_y: bool = d32_signbit(y);
    let vanishes: bool = d32m_or(d32m_and(above_one, negative_y), d32m_not(d32m_or(above_one, negative_y)));
    let limit: f32 = d32w_select(vanishes, d32w_zero(), d32w_infinity());
    let one: bool = d32m_or(d32m_or(d32_iszero(y), d32_equals(x, 1.0f)), d32m_and(d32_equals(x, -1.0f), d32_isinf(y)));
    let word: f32 = d32w_select(one, d32w_one(), d32w_select(d32_either_nan(x, y), d32w_nan(), limit));
    return d32_select(lanes, d32_word(word), others);
}

// Each way of computing runs only if some lane needs it, with 1 for a base in the other lanes.
fn d32_pow_rare(x: d32, y: d32) -> d32 {
    let one: d32 = d32_of(1.0f);
    let special: bool = d32m_or(d32_iszero(x), d32m_not(d32_both_finite(x, y)));
    let whole: bool = d32_isinteger(y);
    let undefined: bool = d32m_and_not(d32m_and_not(d32_signbit(x), whole), special);
    let ordinary: bool = d32m_not(d32m_or(special, undefined));
    let square: bool = d32m_and(ordinary, d32_equals(y, 2.0f));
    let root: bool = d32m_and(ordinary, d32_equals(y, 0.5f));
    let general: bool = d32m_and_not(ordinary, d32m_or(d32m_or(square, root), d32_equals(y, 1.0f)));
    let base: d32 = d32_abs(x);
    var result: d32 = base;
    if d32m_any(square) {
        result = d32_select(square, d32_square(d32_select(square, base, one)), result);
    }
    if d32m_any(root) {
        result = d32_select(root, d32_sqrt(d32_select(root, base, one)), result);
    }
    if d32m_any(general) {
        result = d32_select(general, d32_pow_positive(d32_select(general, base, one), d32_select(general, y, one)), result);
    }
    if d32m_any(special) {
        result = d32_pow_special(special, x, y, result);
    }
    let odd: bool = d32m_and_not(whole, d32_isinteger(d32_times_pow2(y, d32w_of(0.5f))));
    let negative: bool = d32m_and_not(d32m_and(odd, d32_signbit(x)), d32_isnan(result));
    return d32_undefined(undefined, x, d32_select(negative, d32_neg(result), result));
}

// x^1 is x, x^2 is x * x and x^0.5 is sqrt(x); other results of 48 bits or fewer are exact.
// Worst: 0.534 ulp48 at (0x1.5cp-1, -0x1.5b9a9cp-46),
//        (0x1.b849f2p4, 0x1.e68b52p-26).
fn d32_pow(x: d32, y: d32) -> d32 {
    let shortcut: bool = d32m_or(d32m_or(d32w_eq(y.hi, d32w_of(2.0f)), d32w_eq(y.hi, d32w_of(0.5f))), d32w_eq(y.hi, d32w_one()));
    let plain: bool = d32m_and(d32w_lt(d32w_zero(), x.hi), d32_both_finite(x, y));
    if d32m_any(d32m_or(shortcut, d32m_not(plain))) {
        return d32_pow_rare(x, y);
    }
    return d32_pow_positive(x, y);
}

struct d32_angle {
    steps: i32,
    r: d32_triple,
}

// A word as (first + second / 4096 + third / 4096^2) * 4096^place, with whole digits.
struct d32_base4096 {
    digits: d32_triple,
    place: i32,
}

fn d32w_in_base4096(a: f32) -> d32_base4096 {
    var number: d32_base4096;
    number.place = d32i_shr(d32i_mul(d32w_exponent(a), d32i_of(5462)), 16);
    let lead: f32 = d32w_scale2(a, d32i_mul(number.place, d32i_of(-12)));
    let first: f32 = d32_nearest_integer(lead, 1.0f).word;
    let rest: f32 = d32w_mul(d32w_sub(lead, first), d32w_of(4096.0f));
    let second: f32 = d32_nearest_integer(rest, 1.0f).word;
    number.digits = d32_terms(first, second, d32w_mul(d32w_sub(rest, second), d32w_of(4096.0f)));
    return number;
}

fn d32_turn_digit(place: i32, offset: i32) -> f32 {
    return d32_turn_digits(d32i_max(d32i_add(place, d32i_of(offset)), d32i_of(0)));
}

// The products that have weight 4096^-column in number / (2 pi). Exact: at most 2^24.
fn d32_turn_column(number: d32_base4096, column: i32) -> f32 {
    var sum: f32 = d32w_mul(number.digits.first, d32_turn_digit(number.place, column));
    sum = d32w_fma(number.digits.second, d32_turn_digit(number.place, column - 1), sum);
    return d32w_fma(number.digits.third, d32_turn_digit(number.place, column - 2), sum);
}

// a as hi * 4096 + lo, with a whole hi and |lo| <= 2048.
fn d32_carry_and_digit(a: f32) -> d32 {
    let carry: f32 = d32_nearest_integer(a, 0x1p-12f).word;
    return d32_pair(carry, d32w_fnma(carry, d32w_of(4096.0f), a));
}

// Payne and Hanek's reduction, for any finite x: a long multiplication by 1 / (2 pi) that skips
// the whole turns and keeps 13 digits, good to 2^-142 of a turn. Digits of either sign make a
// small result start with zeros, so that summing them cancels nothing.
fn d32_reduce_far(x: d32) -> d32_angle {
    let hi: d32_base4096 = d32w_in_base4096(x.hi);
    let lo: d32_base4096 = d32w_in_base4096(x.lo);
    var turns: d32_triple = d32t_of(d32_of(0.0f));
    var carry: f32 = d32w_zero();
    var digit: f32 = d32w_zero();
    for (var column: i32 = 13; column > 0; column--) {
        let of_hi: d32 = d32_carry_and_digit(d32_turn_column(hi, column));
        let of_lo: d32 = d32_carry_and_digit(d32_turn_column(lo, column));
        let both: d32 = d32_carry_and_digit(d32w_add(d32w_add(of_hi.lo, of_lo.lo), carry));
        carry = d32w_add(d32w_add(of_hi.hi, of_lo.hi), both.hi);
        turns = d32t_times_pow2(d32t_add_word(turns, digit), d32w_of(0x1p-12f));
        digit = both.lo;
    }
    let steps: d32_integer = d32_nearest_integer(digit, 0x1p-6f);
    turns = d32t_add_word(turns, d32w_fnma(steps.word, d32w_of(64.0f), digit));
    var angle: d32_angle;
    angle.steps = steps.value;
    angle.r = d32t_mul(d32t_tighten(turns), d32t_times_pow2(d32_pi(), d32w_of(0x1p-11f)));
    return angle;
}

fn d32_reduce_angle(x: d32) -> d32_angle {
    let n: d32_integer = d32_nearest_integer(x.hi, 0x1.45f306p3f);
    var angle: d32_angle;
    angle.steps = n.value;
    angle.r = d32t_reduce(d32t_of(x), n.word, d32t_times_pow2(d32_pi(), d32w_of(0x1p-5f)));
    let on_axis: bool = d32i_eq(d32i_and(n.value, d32i_of(15)), d32i_of(0));
    let cancelled: bool = d32w_lt(d32w_abs(angle.r.first), d32w_mul(d32w_abs(x.hi), d32w_of(0x1p-19f)));
    let rare: bool = d32m_or(d32m_and(on_axis, cancelled), d32w_le(d32w_of(0x1p15f), d32w_abs(x.hi)));
    if d32_is_cold(d32m_any(rare)) {
        let far_angle: d32_angle = d32_reduce_far(x);
        angle.steps = d32i_select(rare, far_angle.steps, angle.steps);
        angle.r = d32t_select(rare, far_angle.r, angle.r);
    }
    return angle;
}

// sin(steps * pi / 32 + r). Where the table has 1 and 0, this is 1 less a square.
fn d32_sine(steps: i32, r: d32_triple) -> d32 {
    let square: d32 = d32_loose_square(d32t_loose_pair(r));
    let sin_r: d32_triple = d32_odd_series(r, square, d32_sin_polynomial(square));
    let cos_r_less_1: d32 = d32_loose_mul(square, d32_cos_polynomial(square));
    let sine: d32_triple = d32_sin_table(steps);
    let sag: d32 = d32_loose_mul(d32_pair(sine.first, sine.second), cos_r_less_1);
    let sum: d32_triple = d32t_add(d32t_add_small(sine, sag), d32t_mul(sin_r, d32_cos_table(steps)));
    let half_turn: f32 = d32w_from_bits(d32i_shl(steps, 26));
    return d32_flipsign(d32t_round(sum), half_turn);
}

fn d32_sin_of_angle(x: d32, angle: d32_angle) -> d32 {
    return d32_undefined(d32_isnonfinite(x), x, d32_keep_negative_zero(d32_sine(angle.steps, angle.r), x.hi));
}

fn d32_cos_of_angle(x: d32, angle: d32_angle) -> d32 {
    return d32_undefined(d32_isnonfinite(x), x, d32_sine(d32i_add(angle.steps, d32i_of(16)), angle.r));
}

// Worst: 0.508 ulp48 at (0x1.856306p0, -0x1.4bfb7ap-25).
fn d32_sin(x: d32) -> d32 {
    return d32_sin_of_angle(x, d32_reduce_angle(x));
}

// Worst: 0.508 ulp48 at (0x1.8bd73p1, 0x1.ffae6ap-26).
fn d32_cos(x: d32) -> d32 {
    return d32_cos_of_angle(x, d32_reduce_angle(x));
}

// The bits of d32_sin and d32_cos.
fn d32_sincos(x: d32) -> d32_couple {
    let angle: d32_angle = d32_reduce_angle(x);
    return d32_both(d32_sin_of_angle(x, angle), d32_cos_of_angle(x, angle));
}

// Worst: 0.529 ulp48 at (0x1.dfffc2p14, -0x1.0c3698p-14).
fn d32_tan(x: d32) -> d32 {
    let angle: d32_angle = d32_reduce_angle(x);
    let square: d32 = d32_loose_square(d32t_loose_pair(angle.r));
    let tan_r: d32_triple = d32_odd_series(angle.r, square, d32_tan_polynomial(square));
    let sine: d32_triple = d32_sin_table(angle.steps);
    let cosine: d32_triple = d32_cos_table(angle.steps);
    let rise: d32_triple = d32t_add(sine, d32t_mul(tan_r, cosine));
    let run: d32_triple = d32t_add(cosine, d32t_neg(d32t_mul(tan_r, sine)));
    let result: d32 = d32_keep_negative_zero(d32t_round(d32t_div(rise, run)), x.hi);
    return d32_undefined(d32_isnonfinite(x), x, result);
}

// Returns x. Every value that the library did not compute must pass through it.
fn d32_admit(x: d32) -> d32 {
    return d32_pair(d32w_admit(x.hi), d32w_admit(x.lo));
}
