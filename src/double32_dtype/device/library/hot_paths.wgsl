// Made from the C headers by tools/wgsl.py: change those, not this.

// The canonical pair for a + b: exact for any two words, unless the sum overflows.
fn d32_from_words(a: f32, b: f32) -> d32 {
    let swap: bool = d32w_lt(d32w_abs(a), d32w_abs(b));
    let sum: d32 = d32_fast_two_sum(d32w_select(swap, b, a), d32w_select(swap, a, b));
    let finite: bool = d32_isfinite(sum);
    d32_doubt_if(d32m_any(d32m_not(finite)));
    let signed_sum: d32 = d32_pair(d32w_select(d32w_iszero(b), a, sum.hi), sum.lo);
    return d32_select(finite, signed_sum, d32_from_float(sum.hi));
}

fn d32_guard_sum(x: d32, y: d32, sum: d32) -> d32 {
    d32_doubt_if(d32m_any(d32_isnonfinite(sum)));
    return sum;
}

fn d32_guard_product(x: d32, y: d32, unsigned_product: d32) -> d32 {
    let product: d32 = d32_keep_sign(unsigned_product, d32w_mul(x.hi, y.hi));
    let tiny: bool = d32m_and(d32w_below(unsigned_product.hi, 0x1p-98f), d32w_isnonzero(d32w_min_abs(x.hi, y.hi)));
    let rare: bool = d32m_or(tiny, d32_isnonfinite(unsigned_product));
    d32_doubt_if(d32m_any(rare));
    return product;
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
    d32_doubt_if(d32m_any(rare));
    return quotient;
}

fn d32_sqrt(x: d32) -> d32 {
    if (1 == 1) & d32m_any(d32_iszero(x)) {
        return x;
    }
    let root: d32 = d32_select(d32_iszero(x), x, d32_sqrt_dd_nearest(x));
    let ordinary: bool = d32m_and(d32w_le(d32w_of(0x1p-88f), x.hi), d32w_lt(x.hi, d32w_infinity()));
    let rare: bool = d32m_not(d32m_or(ordinary, d32_iszero(x)));
    d32_doubt_if(d32m_any(rare));
    return root;
}

// x * y + z, with the bound of d32_fma_dd for any M.
fn d32_fma(x: d32, y: d32, z: d32) -> d32 {
    let product: f32 = d32w_mul(x.hi, y.hi);
    let sum: d32 = d32_keep_negative_zero(d32_fma_dd(x, y, z), d32w_add(product, z.hi));
    let all_zero: bool = d32m_and(d32m_or(d32_iszero(x), d32_iszero(y)), d32_iszero(z));
    let tiny: bool = d32m_and(d32w_below(product, 0x1p-77f), d32w_below(z.hi, 0x1p-77f));
    let rare: bool = d32m_or(d32m_and_not(tiny, all_zero), d32_isnonfinite(sum));
    d32_doubt_if(d32m_any(rare));
    return sum;
}

// NaN in the lanes that lie outside the domain, or whose operand x is NaN.
fn d32_undefined(lanes: bool, x: d32, others: d32) -> d32 {
    d32_doubt_if(d32m_any(lanes));
    return others;
}

// Requires: 2^-7 < factor < 2^7.
fn d32_times_constant(x: d32, factor: d32_triple) -> d32 {
    let product: d32 = d32_keep_sign(d32_renormalize(d32t_snap(d32t_mul(d32t_of(x), factor))), x.hi);
    let tiny: bool = d32m_and(d32w_below(x.hi, 0x1p-80f), d32w_isnonzero(x.hi));
    let rare: bool = d32m_or(tiny, d32m_not(d32w_below(x.hi, 0x1p120f)));
    d32_doubt_if(d32m_any(rare));
    return product;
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
    d32_doubt_if(d32m_any(borderline));
    return result;
}

// Worst: 0.516 ulp48 at (0x1.5c15cp6, 0x1.3b872cp-23).
fn d32_expm1(x: d32) -> d32 {
    let rare: bool = d32m_not(d32w_below(x.hi, 87.0f));
    let result: d32 = d32_keep_sign(d32t_round(d32t_expm1(d32_where_it_counts(d32m_not(rare), x))), x.hi);
    d32_doubt_if(d32m_any(rare));
    return result;
}

// The parts of x * 2^shift. Requires: x is positive and finite.
fn d32_log_reduce(x: d32_triple, shift: i32) -> d32_log_parts {
    let tiny: bool = d32w_lt(x.first, d32w_of(0x1p-124f));
    d32_doubt_if(d32m_any(tiny));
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

// The special values, by the leading word of the number whose logarithm was taken.
fn d32_log_result(operand: f32, result: d32) -> d32 {
    let ordinary: bool = d32m_and(d32w_lt(d32w_zero(), operand), d32w_lt(operand, d32w_infinity()));
    d32_doubt_if(d32m_any(d32m_not(ordinary)));
    return result;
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
    d32_doubt_if(d32m_any(rare));
    return result;
}

// Worst: 0.500 ulp48 at (0x1.fffffcp75, 0x1.000002p28).
fn d32_rsqrt(x: d32) -> d32 {
    let tiny: bool = d32w_below(x.hi, 0x1p-64f);
    let root: d32_triple = d32_sqrt_triple(d32_select(tiny, d32_times_pow2(x, d32w_of(0x1p96f)), x));
    let words: d32 = d32_two_words(d32t_div(d32t_of(d32_of(1.0f)), root));
    let result: d32 = d32_round_scaled(words, d32w_select(tiny, d32w_of(0x1p48f), d32w_one()));
    let rare: bool = d32m_or(d32w_le(x.hi, d32w_zero()), d32_isnonfinite(x));
    d32_doubt_if(d32m_any(rare));
    return result;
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
    d32_doubt_if(d32m_any(rare));
    return result;
}

// 2 sinh(x) = E + E / (E + 1), with E = expm1(x).
// Worst: 0.539 ulp48 at (0x1.aa6174p5, 0x1.0bcc1p-20).
fn d32_sinh(x: d32) -> d32 {
    let rise: d32_triple = d32t_expm1(d32_two_sided_size(x));
    let twice: d32_triple = d32t_add(rise, d32t_div(rise, d32t_add_word(rise, d32w_one())));
    let result: d32 = d32_round_odd(x, 0x1.555556p-3f, d32t_times_pow2(twice, d32w_of(0.5f)));
    let rare: bool = d32_is_one_sided(x);
    d32_doubt_if(d32m_any(rare));
    return result;
}

// Worst: 0.538 ulp48 at (0x1.4026bcp5, -0x1.8b814ep-26).
fn d32_cosh(x: d32) -> d32 {
    let rise: d32_triple = d32t_tighten(d32t_exp(d32t_of(d32_two_sided_size(x))));
    let twice: d32_triple = d32t_add(rise, d32t_div(d32t_of(d32_of(1.0f)), rise));
    let result: d32 = d32_round_scaled(d32_two_words(twice), d32w_of(0.5f));
    let rare: bool = d32_is_one_sided(x);
    d32_doubt_if(d32m_any(rare));
    return result;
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
    d32_doubt_if(d32m_any(rare));
    return result;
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
    d32_doubt_if(d32m_any(d32m_or(shallow, special)));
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
    d32_doubt_if(d32m_any(rare));
    return angle;
}
