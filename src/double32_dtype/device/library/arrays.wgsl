// Made from the C headers by tools/wgsl.py: change those, not this.

struct d32l {
    low: i32,
    high: i32,
}

fn d32l_words(low: i32, high: i32) -> d32l {
    var n: d32l;
    n.low = low;
    n.high = high;
    return n;
}

fn d32l_of(n: i32) -> d32l {
    return d32l_words(n, n >> 31);
}

fn d32l_to_int(n: d32l) -> i32 {
    return n.low;
}

fn d32l_to_bool(n: d32l) -> bool {
    return (n.low | n.high) != 0;
}

fn d32l_fits_int(n: d32l) -> bool {
    return n.high == (n.low >> 31);
}

fn d32l_select(condition: bool, a: d32l, b: d32l) -> d32l {
    return d32l_words(d32i_select(condition, a.low, b.low), d32i_select(condition, a.high, b.high));
}

fn d32i_is_below(a: i32, b: i32) -> bool {
    return u32(a) < u32(b);
}

fn d32i_shr_unsigned(a: i32, count: i32) -> i32 {
    return i32(u32(a) >> u32(count));
}

fn d32l_eq(a: d32l, b: d32l) -> bool {
    return (a.low == b.low) & (a.high == b.high);
}

fn d32l_ne(a: d32l, b: d32l) -> bool {
    return !d32l_eq(a, b);
}

fn d32l_lt(a: d32l, b: d32l) -> bool {
    return (a.high < b.high) | ((a.high == b.high) & d32i_is_below(a.low, b.low));
}

fn d32l_gt(a: d32l, b: d32l) -> bool {
    return d32l_lt(b, a);
}

fn d32l_le(a: d32l, b: d32l) -> bool {
    return !d32l_lt(b, a);
}

fn d32l_ge(a: d32l, b: d32l) -> bool {
    return !d32l_lt(a, b);
}

fn d32l_min(a: d32l, b: d32l) -> d32l {
    return d32l_select(d32l_lt(b, a), b, a);
}

fn d32l_max(a: d32l, b: d32l) -> d32l {
    return d32l_select(d32l_lt(a, b), b, a);
}

// The nearest int32.
fn d32l_saturate(n: d32l) -> i32 {
    return d32i_select(d32l_fits_int(n), n.low, (n.high >> 31) ^ 0x7fffffff);
}

fn d32l_and(a: d32l, b: d32l) -> d32l {
    return d32l_words(a.low & b.low, a.high & b.high);
}

fn d32l_or(a: d32l, b: d32l) -> d32l {
    return d32l_words(a.low | b.low, a.high | b.high);
}

fn d32l_xor(a: d32l, b: d32l) -> d32l {
    return d32l_words(a.low ^ b.low, a.high ^ b.high);
}

fn d32l_not(n: d32l) -> d32l {
    return d32l_words(~n.low, ~n.high);
}

fn d32l_positive(n: d32l) -> d32l {
    return n;
}

fn d32l_add(a: d32l, b: d32l) -> d32l {
    let low: i32 = d32i_add(a.low, b.low);
    let carry: i32 = d32i_select(d32i_is_below(low, a.low), 1, 0);
    return d32l_words(low, d32i_add(d32i_add(a.high, b.high), carry));
}

fn d32l_sub(a: d32l, b: d32l) -> d32l {
    let borrow: i32 = d32i_select(d32i_is_below(a.low, b.low), 1, 0);
    return d32l_words(d32i_sub(a.low, b.low), d32i_sub(d32i_sub(a.high, b.high), borrow));
}

fn d32l_neg(n: d32l) -> d32l {
    return d32l_sub(d32l_of(0), n);
}

fn d32l_negate_if(negate: bool, n: d32l) -> d32l {
    return d32l_select(negate, d32l_neg(n), n);
}

fn d32l_abs(n: d32l) -> d32l {
    return d32l_negate_if(n.high < 0, n);
}

fn d32l_sign(n: d32l) -> d32l {
    return d32l_of((n.high >> 31) | d32i_select(d32l_to_bool(n), 1, 0));
}

// The high word of an unsigned product, from halves of 16 bits if the target has no such step.
fn d32u_mul_high(a: u32, b: u32) -> i32 {
    let lower: u32 = ((a >> 16) * (b & 0xffffu)) + (((a & 0xffffu) * (b & 0xffffu)) >> 16);
    let upper: u32 = ((a & 0xffffu) * (b >> 16)) + (lower & 0xffffu);
    return i32((((a >> 16) * (b >> 16)) + (lower >> 16)) + (upper >> 16));
}

fn d32l_mul(a: d32l, b: d32l) -> d32l {
    let cross: i32 = d32i_add(d32i_mul(a.low, b.high), d32i_mul(a.high, b.low));
    let carry: i32 = d32u_mul_high(u32(a.low), u32(b.low));
    return d32l_words(d32i_mul(a.low, b.low), d32i_add(cross, carry));
}

fn d32l_square(n: d32l) -> d32l {
    return d32l_mul(n, n);
}

// Requires: the exponent is not negative.
fn d32l_pow(base_in: d32l, exponent_in: d32l) -> d32l {
    var base = base_in;
    var exponent = exponent_in;
    var power: d32l = d32l_of(1);
    for (var bit: i32 = 0; (bit < 63) & d32l_to_bool(exponent); bit++) {
        power = d32l_select((exponent.low & 1) != 0, d32l_mul(power, base), power);
        base = d32l_square(base);
        exponent = d32l_words(d32i_shr_unsigned(exponent.low, 1) | d32i_shl(exponent.high, 31), exponent.high >> 1);
    }
    return power;
}

// As in NumPy, a count outside 0 to 63 shifts every bit out.
fn d32l_is_count(count: d32l) -> bool {
    return (count.high == 0) & d32i_is_below(count.low, 64);
}

fn d32l_shl(n: d32l, count: d32l) -> d32l {
    let within: i32 = count.low & 31;
    let low: i32 = d32i_shl(n.low, within);
    let spilled: i32 = d32i_shr_unsigned(d32i_shr_unsigned(n.low, 1), 31 - within);
    let shifted: d32l = d32l_select(count.low < 32, d32l_words(low, d32i_shl(n.high, within) | spilled), d32l_words(0, low));
    return d32l_select(d32l_is_count(count), shifted, d32l_of(0));
}

fn d32l_shr(n: d32l, count: d32l) -> d32l {
    let within: i32 = count.low & 31;
    let high: i32 = n.high >> u32(within);
    let low: i32 = d32i_shr_unsigned(n.low, within) | d32i_shl(d32i_shl(n.high, 1), 31 - within);
    let shifted: d32l = d32l_select(count.low < 32, d32l_words(low, high), d32l_of(high));
    return d32l_select(d32l_is_count(count), shifted, d32l_of(n.high >> 31));
}

fn d32l_shr_unsigned(n: d32l, count: d32l) -> d32l {
    let top_bit: d32l = d32l_of(d32i_shr_unsigned(n.high, 31));
    return d32l_or(d32l_shr(d32l_words(n.low, n.high & 0x7fffffff), count), d32l_shl(top_bit, d32l_sub(d32l_of(63), count)));
}

struct d32l_division {
    quotient: d32l,
    remainder: d32l,
}

// Of two magnitudes up to 2^63. Requires: b is not zero.
fn d32l_divide_magnitudes(a_in: d32l, b: d32l) -> d32l_division {
    var a = a_in;
    var result: d32l_division;
    if (a.high | b.high) == 0 {
        let quotient: i32 = i32(u32(a.low) / u32(b.low));
        result.quotient = d32l_words(quotient, 0);
        result.remainder = d32l_words(d32i_sub(a.low, d32i_mul(quotient, b.low)), 0);
        return result;
    }
    var rest: d32l = d32l_of(0);
    for (var bit: i32 = 0; bit < 64; bit++) {
        rest = d32l_sub(d32l_add(rest, rest), d32l_of(a.high >> 31));
        let less: d32l = d32l_sub(rest, b);
        a = d32l_add(d32l_add(a, a), d32l_of(1 + (less.high >> 31)));
        rest = d32l_select(less.high < 0, rest, less);
    }
    result.quotient = a;
    result.remainder = rest;
    return result;
}

// Rounded toward zero. Both results are zero if b is.
fn d32l_divide(a: d32l, b: d32l) -> d32l_division {
    let defined: bool = d32l_to_bool(b);
    var result: d32l_division = d32l_divide_magnitudes(d32l_select(defined, d32l_abs(a), b), d32l_select(defined, d32l_abs(b), d32l_of(1)));
    result.quotient = d32l_negate_if((a.high ^ b.high) < 0, result.quotient);
    result.remainder = d32l_negate_if(a.high < 0, result.remainder);
    return result;
}

fn d32l_fmod(a: d32l, b: d32l) -> d32l {
    return d32l_divide(a, b).remainder;
}

fn d32l_rounded_up(remainder: d32l, b: d32l) -> bool {
    return d32l_to_bool(remainder) & ((remainder.high ^ b.high) < 0);
}

fn d32l_floor_divide(a: d32l, b: d32l) -> d32l {
    let result: d32l_division = d32l_divide(a, b);
    let rounded_up: bool = d32l_rounded_up(result.remainder, b);
    return d32l_sub(result.quotient, d32l_of(d32i_select(rounded_up, 1, 0)));
}

fn d32l_remainder(a: d32l, b: d32l) -> d32l {
    let rest: d32l = d32l_fmod(a, b);
    return d32l_select(d32l_rounded_up(rest, b), d32l_add(rest, b), rest);
}

// a + b exactly, or a NaN third word.
fn d32t_add_exactly(a: d32_triple, b: f32) -> d32_triple {
    let high: d32 = d32_two_sum(a.first, b);
    let middle: d32 = d32_two_sum(a.second, high.lo);
    let low: d32 = d32_two_sum(a.third, middle.lo);
    return d32_terms(high.hi, middle.hi, d32w_select(d32w_iszero(low.lo), low.hi, d32w_nan()));
}

fn d32t_add_pair_exactly(a: d32_triple, x: d32) -> d32_triple {
    return d32t_add_exactly(d32t_add_exactly(a, x.hi), x.lo);
}

// The same sum, with more of it in the earlier words. Exact.
fn d32t_distil(a: d32_triple) -> d32_triple {
    let tail: d32 = d32_two_sum(a.second, a.third);
    let head: d32 = d32_two_sum(a.first, tail.hi);
    let rest: d32 = d32_two_sum(head.lo, tail.lo);
    return d32_terms(head.hi, rest.hi, rest.lo);
}

// The nearest word, and the word nearest to what that leaves. A second word that is a power of two
// may lie on a tie, which the third would break.
fn d32t_nearest_pair(sum: d32_triple) -> d32 {
    let a: d32_triple = d32t_distil(d32t_distil(sum));
    let is_settled: bool = d32w_bits(d32w_add(a.first, a.second)) == d32w_bits(a.first);
    let may_tie: bool = (d32i_shl(d32w_bits(a.second), 9) == 0) & d32w_isnonzero(a.third);
    let is_certain: bool = (is_settled & !may_tie) & d32w_isfinite(a.third);
    let pair: d32 = d32_with_plain_zero(d32_pair(a.first, a.second));
    return d32_select(is_certain, pair, d32_word(d32w_nan()));
}

fn d32_from_long(n: d32l) -> d32 {
    let middle: i32 = d32i_shl(n.high & 0xff, 16) | d32i_shr_unsigned(n.low, 16);
    return d32t_nearest_pair(d32_terms(d32w_mul(d32w_from_int(n.high >> 8), d32w_of(0x1p40f)), d32w_mul(d32w_from_int(middle), d32w_of(0x1p16f)), d32w_from_int(n.low & 0xffff)));
}

// x rounded to the nearest float64, with ties to even. Infinities and NaN pass through.
//
// If 2^e <= |x| < 2^(e + 1), then float64's last place is 2^(e - 52), and x.hi is an even multiple
// of that. So only x.lo is rounded, by adding and subtracting 2^(e - 29), which has the same last
// place as a float32. A larger x.lo is a multiple of it already.
fn d32_round_to_53_bits(x: d32) -> d32 {
    let is_below_hi: bool = d32w_signbit(d32w_flipsign(x.lo, x.hi));
    let power: i32 = (d32w_size(x.hi) - d32i_select(is_below_hi, 1, 0)) & 0x7f800000;
    let limit: i32 = power - (29 << 23);
    let shift: f32 = d32w_orsign(d32w_from_bits(d32i_select(d32w_size(x.lo) < limit, limit, 0)), x.lo);
    return d32_pair(x.hi, d32w_sub(d32w_add(x.lo, shift), shift));
}

// Requires: a is a whole number, and |a| < 2^63.
fn d32w_to_long(a: f32) -> d32l {
    let exponent: i32 = (d32w_size(a) >> 23) - 150;
    let digits: d32l = d32l_of((d32w_bits(a) & 0x7fffff) | 0x800000);
    let size: d32l = d32l_select(exponent < 0, d32l_shr(digits, d32l_of(-exponent)), d32l_shl(digits, d32l_of(exponent)));
    return d32l_negate_if(d32w_signbit(a), size);
}

// x truncated. Requires: |x.hi| < 2^63.
fn d32_to_long(x: d32) -> d32l {
    let whole: d32 = d32_trunc(x);
    return d32l_add(d32w_to_long(whole.hi), d32w_to_long(whole.lo));
}

// The quotient and the remainder of two magnitudes, with the quotient rounded down, or else up.
fn d32_divide_magnitudes(a: d32, b: d32, upward: bool) -> d32_couple {
    let guess: d32 = d32_rint(d32_div(a, b));
    var rest: d32_triple = d32t_of(d32_word(a.hi));
    rest = d32t_add_pair_exactly(rest, d32_two_prod(d32w_neg(guess.hi), b.hi));
    rest = d32t_add_exactly(rest, a.lo);
    rest = d32t_add_pair_exactly(rest, d32_two_prod(d32w_neg(guess.hi), b.lo));
    rest = d32t_add_pair_exactly(rest, d32_two_prod(d32w_neg(guess.lo), b.hi));
    rest = d32t_distil(d32t_distil(rest));
    rest = d32t_add_pair_exactly(rest, d32_two_prod(d32w_neg(guess.lo), b.lo));
    rest = d32t_distil(d32t_distil(rest));
    let direction: f32 = d32w_select(upward, d32w_of(-1.0f), d32w_one());
    rest = d32t_flipsign(rest, direction);
    let overshot: bool = d32w_lt(rest.first, d32w_zero());
    let step: d32 = d32_word(d32w_select(overshot, direction, d32w_zero()));
    let left: d32 = d32t_nearest_pair(d32t_add_pair_exactly(rest, d32_select(overshot, b, d32_of(0.0f))));
    let is_certain: bool = d32w_below(guess.hi, 0x1p45f) & d32_isfinite(left);
    let unknown: d32 = d32_word(d32w_nan());
    return d32_both(d32_select(is_certain, d32_sub_dd(guess, step), unknown), d32_select(is_certain, left, unknown));
}

fn d32_fmod(x: d32, y: d32) -> d32 {
    return d32_copysign(d32_divide_magnitudes(d32_abs(x), d32_abs(y), false).second, x);
}

fn d32_divmod(x: d32, y: d32) -> d32_couple {
    let sign: f32 = d32w_flipsign(x.hi, y.hi);
    let sizes: d32_couple = d32_divide_magnitudes(d32_abs(x), d32_abs(y), d32w_signbit(sign));
    return d32_both(d32_copysign(sizes.first, d32_word(sign)), d32_copysign(sizes.second, y));
}

fn d32_floor_divide(x: d32, y: d32) -> d32 {
    return d32_divmod(x, y).first;
}

fn d32_remainder(x: d32, y: d32) -> d32 {
    return d32_divmod(x, y).second;
}

// d32_div, with the same bits. Its residuals lie 2^48 and more below the quotient, so those of a
// converged Newton step would be in doubt. Every step is linear in x, and a lifted word that is
// not in doubt, from 2^-103 up, stands for one that is normal.
fn d32_div_lifted(x: d32, y: d32) -> d32 {
    let has_room: bool = d32w_below(x.hi, 0x1p30f) & !d32w_below(y.hi, 0x1p-60f);
    let lifts: bool = has_room & d32_doubts_small_words();
    let up: f32 = d32w_select(lifts, d32w_of(0x1p23f), d32w_one());
    let down: f32 = d32w_select(lifts, d32w_of(0x1p-23f), d32w_one());
    return d32_times_pow2(d32_div(d32_times_pow2(x, up), y), down);
}

struct d32q {
    low: d32l,
    high: d32l,
}

fn d32q_halves(low: d32l, high: d32l) -> d32q {
    var n: d32q;
    n.low = low;
    n.high = high;
    return n;
}

fn d32q_add(a: d32q, b: d32q) -> d32q {
    let low: d32l = d32l_add(a.low, b.low);
    let carries: i32 = (a.low.high & b.low.high) | ((a.low.high | b.low.high) & ~low.high);
    let carry: d32l = d32l_words(d32i_shr_unsigned(carries, 31), 0);
    return d32q_halves(low, d32l_add(d32l_add(a.high, b.high), carry));
}

fn d32q_abs(n: d32q) -> d32q {
    let sign: d32l = d32l_of(n.high.high >> 31);
    let less: d32q = d32q_add(n, d32q_halves(sign, sign));
    return d32q_halves(d32l_xor(less.low, sign), d32l_xor(less.high, sign));
}

fn d32q_and_not(a: d32q, b: d32q) -> d32q {
    return d32q_halves(d32l_and(a.low, d32l_not(b.low)), d32l_and(a.high, d32l_not(b.high)));
}

// a * b + c for unsigned words, which cannot overflow.
fn d32i_mul_add_wide(a: i32, b: i32, c: i32) -> d32l {
    let product: d32l = d32l_words(d32i_mul(a, b), d32u_mul_high(u32(a), u32(b)));
    return d32l_add(product, d32l_words(c, 0));
}

fn d32q_mul(a: d32q, b: d32q) -> d32q {
    let first: d32l = d32i_mul_add_wide(a.low.low, b.low.low, 0);
    let second: d32l = d32i_mul_add_wide(a.low.high, b.low.low, first.high);
    let third: d32l = d32i_mul_add_wide(a.low.low, b.low.high, second.low);
    let fourth: d32l = d32i_mul_add_wide(a.low.high, b.low.high, second.high);
    let cross: d32l = d32l_add(d32l_mul(a.low, b.high), d32l_mul(a.high, b.low));
    let high: d32l = d32l_add(d32l_add(fourth, d32l_words(third.high, 0)), cross);
    return d32q_halves(d32l_words(first.low, third.low), high);
}

// The low word of (low + 2^32 high) >> count. Requires: 0 <= count < 32.
fn d32i_funnel_shift(low: i32, high: i32, count: i32) -> i32 {
    return d32i_shr_unsigned(low, count) | d32i_shl(d32i_shl(high, 1), 31 - count);
}

// The 64 bits from bit `first` up, with zeros past the end. Requires: 0 <= first < 128.
fn d32q_low_half_from(n: d32q, first: i32) -> d32l {
    let lower: d32l = d32l_select(first < 64, n.low, n.high);
    let upper: d32l = d32l_select(first < 64, n.high, d32l_of(0));
    let is_even: bool = (first & 32) == 0;
    let middle: i32 = d32i_select(is_even, lower.high, upper.low);
    return d32l_words(d32i_funnel_shift(d32i_select(is_even, lower.low, lower.high), middle, first & 31), d32i_funnel_shift(middle, d32i_select(is_even, upper.low, upper.high), first & 31));
}

// 2^count - 1, with the count clamped to the size of the result.
fn d32i_low_ones(count: i32) -> i32 {
    return d32i_select(count < 32, ~d32i_shl(-1, d32i_clamp(count, 0, 31)), -1);
}

fn d32q_low_ones(count: i32) -> d32q {
    return d32q_halves(d32l_words(d32i_low_ones(count), d32i_low_ones(count - 32)), d32l_words(d32i_low_ones(count - 64), d32i_low_ones(count - 96)));
}

// Zero counts as one bit long. Requires: n is not negative.
fn d32q_bit_length(n: d32q) -> i32 {
    let is_long: bool = d32l_to_bool(n.high);
    let top: d32l = d32l_select(is_long, n.high, n.low);
    let word: u32 = u32(d32i_select(top.high != 0, top.high, top.low) | 1);
    let end: i32 = d32i_select(is_long, 64, 0) + d32i_select(top.high != 0, 64, 32);
    return end - i32(countLeadingZeros(word));
}

// The 53 bits that NumPy takes from a state for a float64: it joins the halves with XOR, rotates
// that to the right by the state's top 6 bits, and keeps the upper bits.
fn d32_pcg64_digits(state: d32q) -> d32l {
    let folded: d32l = d32l_xor(state.low, state.high);
    let rotated: d32l = d32q_low_half_from(d32q_halves(folded, folded), (state.high.high >> 26) & 63);
    return d32q_low_half_from(d32q_halves(rotated, d32l_of(0)), 11);
}

// digits / 2^53, as the pair that a cast from float64 gives. Requires: 0 <= digits <= 2^53.
fn d32_from_53_bits(digits: d32l) -> d32 {
    let first: i32 = d32i_shl(digits.high, 3) | d32i_shr_unsigned(digits.low, 29);
    let second: i32 = d32i_shr_unsigned(digits.low, 5) & 0xffffff;
    return d32_nearest(d32_terms(d32w_mul(d32w_from_int(first), d32w_of(0x1p-24f)), d32w_mul(d32w_from_int(second), d32w_of(0x1p-48f)), d32w_mul(d32w_from_int(digits.low & 31), d32w_of(0x1p-53f))));
}

// How many low bits rounding to float64 drops. Requires: n is not negative.
fn d32q_excess_bits(n: d32q) -> i32 {
    return d32i_max(d32q_bit_length(n) - 53, 0);
}

// Adds what makes dropping `count` low bits round to nearest, with ties to even.
fn d32q_add_rounding(n: d32q, count: i32) -> d32q {
    let odd: i32 = d32q_low_half_from(n, count).low & d32i_min(count, 1);
    return d32q_add(d32q_add(n, d32q_low_ones(count - 1)), d32q_halves(d32l_of(odd), d32l_of(0)));
}

// (low + width * digits) * 2^(exponent - 53), with float64's roundings, and then cast to a pair.
// If `is_fused`, the product is not rounded before the sum.
//
// Requires: width is positive, no step reaches 2^126, exponent >= -96, and the result is finite.
//           Then the scaling at the end is exact.
fn d32_uniform(digits: d32l, low: d32q, width: d32q, exponent: i32, is_fused: bool) -> d32 {
    let product: d32q = d32q_mul(width, d32q_halves(digits, d32l_of(0)));
    let dropped: i32 = d32i_select(is_fused, 0, d32q_excess_bits(product));
    let rounded: d32q = d32q_and_not(d32q_add_rounding(product, dropped), d32q_low_ones(dropped));
    let sum: d32q = d32q_add(low, rounded);
    let size: d32q = d32q_abs(sum);
    let excess: i32 = d32q_excess_bits(size);
    let fraction: d32 = d32_from_53_bits(d32q_low_half_from(d32q_add_rounding(size, excess), excess));
    let magnitude: d32 = d32_times_pow2(fraction, d32w_pow2(exponent + excess));
    return d32_with_plain_zero(d32_flipsign(magnitude, d32w_from_bits(sum.high.high & ~0x7fffffff)));
}

// The least d32w_size_unless_zero of the high words of some pairs, and that of their low words.
struct d32_sizes {
    hi: i32,
    lo: i32,
}

fn d32_sizes_of(x: d32) -> d32_sizes {
    var sizes: d32_sizes;
    sizes.hi = d32w_size_unless_zero(x.hi);
    sizes.lo = d32w_size_unless_zero(x.lo);
    return sizes;
}

fn d32_least_sizes(a: d32_sizes, b: d32_sizes) -> d32_sizes {
    var least: d32_sizes;
    least.hi = d32i_min(a.hi, b.hi);
    least.lo = d32i_min(a.lo, b.lo);
    return least;
}

// Call this after d32_continue_run on every product of some x with some y, none of them admitted.
// `before` is what d32_in_doubt was before those calls. The last two arguments say whether the
// left, or the right, of any of the runs is now small.
//
// It tests the least of the products where the primitives test each, so it raises the doubt
// wherever they would. Their tests are then dead code, if fma is fused. The caller must test its
// totals for infinities and NaN.
fn d32_doubt_tile(before: bool, x: d32_sizes, y: d32_sizes, left: bool, right: bool) {
    let least: i32 = d32i_min(d32i_min(x.hi, x.lo), d32i_min(y.hi, y.lo));
    let of_words: bool = least < (0x0c000000 - 1);
    let of_leading: bool = d32i_multiply_to_under(x.hi, y.hi, 79);
    let of_left: bool = d32i_multiply_to_under(x.lo, y.hi, 79);
    let of_right: bool = d32i_multiply_to_under(x.hi, y.lo, 79);
    let doubt: bool = select(d32_doubt, before, D32_FMA_IS_FUSED);
    if d32_doubts_small_words() {
        d32_doubt = (((doubt | of_words) | of_leading) | (of_left & left)) | (of_right & right);
    }
}

fn d32_add_unguarded(x: d32, y: d32) -> d32 {
    return d32_keep_sign(d32_add_dd(x, y), d32w_add(x.hi, y.hi));
}

fn d32_sub_unguarded(x: d32, y: d32) -> d32 {
    return d32_keep_sign(d32_sub_dd(x, y), d32w_sub(x.hi, y.hi));
}

fn d32_mul_unguarded(x: d32, y: d32) -> d32 {
    return d32_keep_sign(d32_mul_dd_commuting(x, y), d32w_mul(x.hi, y.hi));
}

fn d32_square_unguarded(x: d32) -> d32 {
    return d32_mul_dd(x, x);
}

// d32_mul_unguarded in one operation less, but a zero low word may have the other sign. No sum or
// product depends on that sign.
//
// It subtracts the negated correction, where the kernel adds the correction. Either is +0 for a
// zero product, and only the subtraction then leaves a product of -0 as it is.
fn d32_mul_within_chain(x: d32, y: d32) -> d32 {
    let product: f32 = d32w_mul(x.hi, y.hi);
    let cross: f32 = d32w_add(d32_cross_terms(x, y), d32_cross_terms(y, x));
    let excess: f32 = d32w_fma(cross, d32w_of(-0.5f), d32w_fnma(x.hi, y.hi, product));
    let hi: f32 = d32w_sub(product, excess);
    return d32_pair(hi, d32w_sub(d32w_sub(product, hi), excess));
}

// Whether 0 < a * b < 2^-97. For the magnitudes of two high words, that holds wherever
// d32_guard_product finds a tiny product.
//
// In 0 - a * b, a zero factor gives +0, and a product that underflows gives -0. As integers, the
// bits of negative words rise with their size, and all lie below those of +0.
fn d32w_product_is_tiny(a: f32, b: f32) -> bool {
    return d32i_lt(d32w_bits(d32w_fnma(a, b, d32w_zero())), d32w_bits(d32w_of(-0x1p-97f)));
}

// For the second try. One copy of each keeps a long chain quick to compile.
fn d32_add_out_of_line(x: d32, y: d32) -> d32 {
    return d32_add(x, y);
}

fn d32_sub_out_of_line(x: d32, y: d32) -> d32 {
    return d32_sub(x, y);
}

fn d32_mul_out_of_line(x: d32, y: d32) -> d32 {
    return d32_mul(x, y);
}

fn d32_square_out_of_line(x: d32) -> d32 {
    return d32_square(x);
}
