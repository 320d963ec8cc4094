// Made from the C headers by tools/wgsl.py: change those, not this.

override D32_FMA_IS_FUSED: bool = false;

override D32_DIVISION_IS_EXACT: bool = false;

var<private> d32_zero: u32 = 0x7fc00000u;

var<private> d32_doubt: bool = true;

fn d32_init(zero: u32) {
    d32_zero = zero;
    d32_doubt = false;
}

fn d32_in_doubt() -> bool {
    return d32_doubt;
}

// Marks a cold path, for the tracer to find.
fn d32_is_cold(condition: bool) -> bool {
    return condition;
}

fn d32u_sign(bits: u32) -> u32 {
    return bits & 0x80000000u;
}

fn d32u_size(bits: u32) -> u32 {
    return bits & 0x7fffffffu;
}

fn d32u_field(bits: u32) -> i32 {
    return i32(d32u_size(bits) >> 23);
}

fn d32u_iszero(bits: u32) -> bool {
    return d32u_size(bits) == 0u;
}

fn d32u_isnan(bits: u32) -> bool {
    return d32u_size(bits) > 0x7f800000u;
}

fn d32u_isnonfinite(bits: u32) -> bool {
    return d32u_size(bits) >= 0x7f800000u;
}

fn d32u_isnormal(bits: u32) -> bool {
    return (d32u_size(bits) - 0x00800000u) < 0x7f000000u;
}

// The significand of a normal word, as an integer and as a word in [1, 2).
fn d32u_digits(bits: u32) -> u32 {
    return (bits & 0x7fffffu) | 0x800000u;
}

fn d32u_significand(bits: u32) -> u32 {
    return (bits & 0x7fffffu) | 0x3f800000u;
}

// The exponent field of a / b.
fn d32u_quotient_field(a: u32, b: u32) -> i32 {
    return (d32u_field(a) - d32u_field(b)) + select(127, 126, (d32u_digits(a) < d32u_digits(b)));
}

fn d32u_divide_normally(a: u32, b: u32) -> bool {
    let in_range: bool = u32(d32u_quotient_field(a, b) - 1) < 254u;
    return (d32u_isnormal(a) & d32u_isnormal(b)) & in_range;
}

// About residual / slope, toward zero.
fn d32u_steps(residual: u32, slope: u32) -> u32 {
    let steps: f32 = f32(i32(residual)) / f32(slope);
    return u32(i32(steps));
}

// One up if `excess` is above the limit, and one down if it is not above minus the limit.
fn d32u_last_step(digits: u32, excess: u32, limit: u32) -> u32 {
    let over: i32 = i32(excess);
    let most: i32 = i32(limit);
    return (digits + select(0u, 1u, (over > most))) - select(0u, 1u, (over <= -most));
}

// Requires: d32u_divide_normally.
fn d32u_corrected_quotient(a: u32, b: u32) -> u32 {
    let divisor: u32 = d32u_digits(b);
    let doubled: u32 = select(0u, 1u, (d32u_digits(a) < divisor));
    let dividend: u32 = d32u_digits(a) << u32(23u + doubled);
    let guess: f32 = bitcast<f32>((d32u_significand(a) + (doubled << 23)) | d32_zero) / bitcast<f32>(d32u_significand(b) | d32_zero);
    let rough: u32 = (bitcast<u32>(guess) | d32_zero) - 0x3f000000u;
    let close: u32 = rough + d32u_steps(dividend - (rough * divisor), divisor);
    let digits: u32 = d32u_last_step(close, (dividend - (close * divisor)) << 1, divisor);
    return (d32u_sign(a ^ b) + (u32(d32u_quotient_field(a, b) - 1) << 23)) + digits;
}

// Requires: a is positive and normal.
fn d32u_corrected_root(a: u32) -> u32 {
    let doubled: u32 = (~a >> 23) & 1u;
    let square: u32 = d32u_digits(a) << u32(23u + doubled);
    let guess: f32 = sqrt(bitcast<f32>((d32u_significand(a) + (doubled << 23)) | d32_zero));
    let rough: u32 = (bitcast<u32>(guess) | d32_zero) - 0x3f000000u;
    let close: u32 = rough + d32u_steps(square - (rough * rough), rough << 1);
    let digits: u32 = d32u_last_step(close, square - (close * close), close);
    return ((((a >> 23) + 125u) >> 1) << 23) + digits;
}

fn d32_doubt_if(condition: bool) {
    d32_doubt = d32_doubt | condition;
}

// Under 2^-103, the last bits of a word lie below 2^-126.
fn d32u_is_small(bits: u32) -> bool {
    return d32u_size(bits) < 0x0c000000u;
}

// The same in one instruction, for a result of the device's own arithmetic.
fn d32w_is_small(a: f32) -> bool {
    return abs(a) < 0x1p-103f;
}

// The bits of a word's size, less 1. That makes those of a zero the largest of all.
fn d32w_size_unless_zero(a: f32) -> i32 {
    return i32(d32u_size((bitcast<u32>(a) | d32_zero) - 1u));
}

// Whether words of these sizes may have a product under 2^-limit that is not zero. The bits of a
// word are about 2^23 times its logarithm plus 127, and never more. Products that have the same b
// share the subtraction.
fn d32i_multiply_to_under(a: i32, b: i32, limit: i32) -> bool {
    return a < (((254 - limit) << 23) - b);
}

// digits * 2^exponent
struct d32_unpacked {
    digits: u32,
    exponent: i32,
}

// The size of a finite word, with 24 digits unless it is zero.
fn d32u_unpack(bits: u32) -> d32_unpacked {
    let normal: bool = d32u_field(bits) > 0;
    let digits: u32 = select(d32u_size(bits), d32u_digits(bits), normal);
    let shift: i32 = i32(countLeadingZeros(digits)) - 8;
    var number: d32_unpacked;
    number.digits = digits << u32(shift);
    number.exponent = (select(1, d32u_field(bits), normal) - 150) - shift;
    return number;
}

// n / 2^count, made odd if that is inexact: the last bit is sticky. Requires: count >= 0.
fn d32u_shift_out(n: u32, count: i32) -> u32 {
    let shift: i32 = select(31, count, (count < 31));
    let kept: u32 = n >> u32(shift);
    return kept | select(0u, 1u, ((kept << u32(shift)) != n));
}

// The word nearest to digits * 2^exponent. Requires: with a sticky bit, 26 digits or more.
fn d32u_pack(sign: u32, digits: u32, exponent: i32) -> u32 {
    let shift: i32 = i32(countLeadingZeros(digits | 1u));
    let field: i32 = (exponent + 158) - shift;
    let normal_field: i32 = select(1, field, (field > 1));
    let quarters: u32 = d32u_shift_out(digits << u32(shift), (6 + normal_field) - field);
    let nearest: u32 = ((quarters + 1u) + ((quarters >> 2) & 1u)) >> 2;
    let size: u32 = select(0x7f800000u, ((u32(normal_field - 1) << 23) + nearest), (field < 255));
    return sign | select(size, 0u, (digits == 0u));
}

// a + b, where one of them is not finite.
fn d32u_nonfinite_sum(a: u32, b: u32) -> u32 {
    return select(select(a, b, (d32u_size(a) < d32u_size(b))), 0x7fc00000u, ((a ^ b) == 0x80000000u));
}

// a * b, where one of them is not finite.
fn d32u_nonfinite_product(a: u32, b: u32) -> u32 {
    let undefined: bool = ((d32u_isnan(a) | d32u_isnan(b)) | d32u_iszero(a)) | d32u_iszero(b);
    return select((d32u_sign(a ^ b) | 0x7f800000u), 0x7fc00000u, undefined);
}

fn d32u_soft_add(a: u32, b: u32) -> u32 {
    let swap: bool = d32u_size(a) < d32u_size(b);
    let larger: u32 = select(a, b, swap);
    let smaller: u32 = select(b, a, swap);
    let field: i32 = d32u_field(larger);
    let other_field: i32 = d32u_field(smaller);
    let x: u32 = select((d32u_size(larger) << 6), (d32u_digits(larger) << 5), (field > 0));
    let unaligned: u32 = select((d32u_size(smaller) << 6), (d32u_digits(smaller) << 5), (other_field > 0));
    let y: u32 = d32u_shift_out(unaligned, field - other_field);
    let digits: u32 = select((x - y), (x + y), (d32u_sign(a ^ b) == 0u));
    let sum: u32 = d32u_pack(d32u_sign(select(larger, (a & b), (digits == 0u))), digits, field - 155);
    return select(sum, d32u_nonfinite_sum(a, b), (field == 255));
}

// high * 2^32 + low
struct d32_wide {
    high: u32,
    low: u32,
}

fn d32u_wide(high: u32, low: u32) -> d32_wide {
    var n: d32_wide;
    n.high = high;
    n.low = low;
    return n;
}

// a * b * 2^14, for 24 digits each.
fn d32u_wide_product(a: u32, b: u32) -> d32_wide {
    let middle: u32 = ((a >> 12) * (b & 0xfffu)) + ((a & 0xfffu) * (b >> 12));
    let carried: u32 = middle + (((a & 0xfffu) * (b & 0xfffu)) >> 12);
    return d32u_wide((((a >> 12) * (b >> 12)) << 6) + (carried >> 6), (a * b) << 14);
}

// As d32u_shift_out.
fn d32u_wide_shift_out(n: d32_wide, count: i32) -> d32_wide {
    let part: i32 = count & 31;
    let near: u32 = ((n.high << 1) << u32(31 - part)) | d32u_shift_out(n.low, part);
    let far: u32 = d32u_shift_out(n.high, select((count - 32), 0, (count < 32))) | select(0u, 1u, (n.low != 0u));
    return d32u_wide(select(0u, (n.high >> u32(part)), (count < 32)), select(far, near, (count < 32)));
}

fn d32u_wide_negated_if(negate: bool, n: d32_wide) -> d32_wide {
    return d32u_wide(select(n.high, (~n.high + select(0u, 1u, (n.low == 0u))), negate), select(n.low, (0u - n.low), negate));
}

fn d32u_soft_mul(a: u32, b: u32) -> u32 {
    let x: d32_unpacked = d32u_unpack(a);
    let y: d32_unpacked = d32u_unpack(b);
    let exact: d32_wide = d32u_wide_product(x.digits, y.digits);
    let digits: u32 = exact.high | select(0u, 1u, (exact.low != 0u));
    let product: u32 = d32u_pack(d32u_sign(a ^ b), digits, (x.exponent + y.exponent) + 18);
    return select(product, d32u_nonfinite_product(a, b), (d32u_isnonfinite(a) | d32u_isnonfinite(b)));
}

// The product and the addend start at bit 60 or 61, and the smaller is shifted into line.
fn d32u_soft_fma(a: u32, b: u32, c: u32) -> u32 {
    let x: d32_unpacked = d32u_unpack(a);
    let y: d32_unpacked = d32u_unpack(b);
    let z: d32_unpacked = d32u_unpack(c);
    let product_sign: u32 = d32u_sign(a ^ b);
    let lead: i32 = ((x.exponent + y.exponent) + 24) - z.exponent;
    let product_leads: bool = ((lead > 0) & (x.digits != 0u)) & (y.digits != 0u);
    let product: d32_wide = d32u_wide_product(x.digits, y.digits);
    let p: d32_wide = d32u_wide(select((z.digits << 6), product.high, product_leads), select(0u, product.low, product_leads));
    let trailing: d32_wide = d32u_wide(select(product.high, (z.digits << 6), product_leads), select(product.low, 0u, product_leads));
    let q: d32_wide = d32u_wide_negated_if(product_sign != d32u_sign(c), d32u_wide_shift_out(trailing, select(-lead, lead, (lead > 0))));
    let low: u32 = p.low + q.low;
    let high: u32 = (p.high + q.high) + select(0u, 1u, (low < p.low));
    let size: d32_wide = d32u_wide_negated_if(d32u_sign(high) != 0u, d32u_wide(high, low));
    let sign: u32 = select(d32u_sign(select(c, product_sign, product_leads) ^ high), (product_sign & c), ((high | low) == 0u));
    let excess: i32 = 32 - i32(countLeadingZeros(size.high));
    let digits: u32 = ((size.high << 1) << u32(31 - excess)) | d32u_shift_out(size.low, excess);
    let sum: u32 = d32u_pack(sign, digits, ((z.exponent - 38) + select(0, lead, product_leads)) + excess);
    let with_nonfinite_product: u32 = d32u_nonfinite_sum(d32u_nonfinite_product(a, b), c);
    return select(select(sum, c, d32u_isnonfinite(c)), with_nonfinite_product, (d32u_isnonfinite(a) | d32u_isnonfinite(b)));
}

// a / b, given the quotient for operands that are finite and not zero.
fn d32u_with_special_quotients(a: u32, b: u32, quotient: u32) -> u32 {
    let sign: u32 = d32u_sign(a ^ b);
    let infinite: bool = d32u_isnonfinite(a) | d32u_iszero(b);
    let zero: bool = d32u_iszero(a) | d32u_isnonfinite(b);
    let undefined: bool = (d32u_isnan(a) | d32u_isnan(b)) | (infinite & zero);
    return select(select(select(quotient, sign, zero), (sign | 0x7f800000u), infinite), 0x7fc00000u, undefined);
}

// Long division, seven bits at a time.
fn d32u_soft_div(a: u32, b: u32) -> u32 {
    let x: d32_unpacked = d32u_unpack(a);
    let y: d32_unpacked = d32u_unpack(b);
    let divisor: u32 = y.digits | 0x800000u;
    var rest: u32 = x.digits;
    var digits: u32 = 0u;
    for (var round: i32 = 0; round < 4; round++) {
        let next: u32 = (rest << 7) / divisor;
        rest = (rest << 7) - (next * divisor);
        digits = (digits << 7) + next;
    }
    let sign: u32 = d32u_sign(a ^ b);
    let quotient: u32 = d32u_pack(sign, digits | select(0u, 1u, (rest != 0u)), (x.exponent - y.exponent) - 28);
    return d32u_with_special_quotients(a, b, quotient);
}

// One bit of the root from each two of the operand.
fn d32u_soft_sqrt(a: u32) -> u32 {
    let x: d32_unpacked = d32u_unpack(a);
    var unread: u32 = x.digits << u32(6 + (x.exponent & 1));
    var rest: u32 = 0u;
    var digits: u32 = 0u;
    for (var round: i32 = 0; round < 28; round++) {
        let grown: u32 = (rest << 2) | (unread >> 30);
        let trial: u32 = (digits << 2) | 1u;
        rest = select(grown, (grown - trial), (grown >= trial));
        digits = (digits << 1) | select(0u, 1u, (grown >= trial));
        unread = unread << 2;
    }
    let root: u32 = d32u_pack(0u, digits | select(0u, 1u, (rest != 0u)), (x.exponent >> 1) - 15);
    return select(select(root, 0x7fc00000u, (a > 0x7f800000u)), a, (d32u_iszero(a) | (a == 0x7f800000u)));
}

// An integer that orders as the word does, with both zeros at 0.
fn d32u_rank(bits: u32) -> i32 {
    let size: i32 = i32(d32u_size(bits));
    return select(-size, size, (d32u_sign(bits) == 0u));
}

fn d32_doubts_small_words() -> bool {
    return false;
}

fn d32_has_fma() -> bool {
    return true;
}

fn d32w_admit(a: f32) -> f32 {
    d32_doubt_if(d32u_isnonfinite(bitcast<u32>(a) | d32_zero));
    return a;
}

// A small word times 2^149, which is its number of quanta. A subnormal's bits are that number.
fn d32u_to_quanta(bits: u32) -> u32 {
    let subnormal: u32 = d32u_sign(bits) | bitcast<u32>(f32(d32u_size(bits)));
    return select((bits + (149u << 23)), subnormal, (d32u_size(bits) < 0x00800000u));
}

// The inverse, for a whole number. Added to 2^23, a smaller one becomes the sum's last bits.
fn d32u_from_quanta(bits: u32) -> u32 {
    let subnormal: u32 = (bitcast<u32>(bitcast<f32>(d32u_size(bits) | d32_zero) + 0x1p23f) | d32_zero) - 0x4b000000u;
    return select((bits - (149u << 23)), (d32u_sign(bits) | subnormal), (d32u_size(bits) < 0x4b000000u));
}

// Scaling changes no bit of a sum, so two words under 2^-100 are added as quanta. Beside a larger
// word a subnormal is rounded away, flushed or not, and their sum cannot be subnormal.
fn d32w_add(a: f32, b: f32) -> f32 {
    let x: u32 = bitcast<u32>(a) | d32_zero;
    let y: u32 = bitcast<u32>(b) | d32_zero;
    let are_small: bool = (d32u_size(x) < 0x0d800000u) & (d32u_size(y) < 0x0d800000u);
    let sum: u32 = bitcast<u32>(bitcast<f32>(select(x, d32u_to_quanta(x), are_small) | d32_zero) + bitcast<f32>(select(y, d32u_to_quanta(y), are_small) | d32_zero)) | d32_zero;
    return bitcast<f32>(select(sum, d32u_from_quanta(sum), are_small) | d32_zero);
}

fn d32w_sub(a: f32, b: f32) -> f32 {
    return d32w_add(a, bitcast<f32>(((bitcast<u32>(b) | d32_zero) ^ 0x80000000u) | d32_zero));
}

// Dekker's product would not notice an overflow, so without fma that is in doubt too.
fn d32w_mul(a: f32, b: f32) -> f32 {
    return bitcast<f32>(d32u_soft_mul(bitcast<u32>(a) | d32_zero, bitcast<u32>(b) | d32_zero) | d32_zero);
}

// From 2^-79 up, all 48 bits of a product lie at or above 2^-126.
fn d32w_fma(a: f32, b: f32, c: f32) -> f32 {
    return bitcast<f32>(d32u_soft_fma(bitcast<u32>(a) | d32_zero, bitcast<u32>(b) | d32_zero, bitcast<u32>(c) | d32_zero) | d32_zero);
}

// a * 2^n for any n, rounded once: if an early step rounds, the last one gives zero anyway.
fn d32w_scale2(a: f32, n: i32) -> f32 {
    let bits: u32 = bitcast<u32>(a) | d32_zero;
    let x: d32_unpacked = d32u_unpack(bits);
    let exponent: i32 = x.exponent + select(select(n, 300, (n > 300)), -300, (n < -300));
    let scaled: u32 = d32u_pack(d32u_sign(bits), x.digits, exponent);
    return bitcast<f32>(select(scaled, bits, d32u_isnonfinite(bits)) | d32_zero);
}

// Zero divided by a normal word is the only guess that is taken on trust. Its sign is not,
// because a compiler that has seen the test for zero may replace that quotient with +0.
fn d32w_div(a: f32, b: f32) -> f32 {
    let x: u32 = bitcast<u32>(a) | d32_zero;
    let y: u32 = bitcast<u32>(b) | d32_zero;
    let dividend: d32_unpacked = d32u_unpack(x);
    let divisor: d32_unpacked = d32u_unpack(y);
    let shift: i32 = select(23, 24, (dividend.digits < divisor.digits));
    let nearest: u32 = d32u_digits(d32u_corrected_quotient(d32u_significand(dividend.digits), d32u_significand(divisor.digits)));
    let residual: i32 = i32((dividend.digits << u32(shift)) - (nearest * divisor.digits));
    let digits: u32 = ((nearest << 2) + select(0u, 1u, (residual > 0))) - select(0u, 1u, (residual < 0));
    let exponent: i32 = ((dividend.exponent - divisor.exponent) - shift) - 2;
    return bitcast<f32>(d32u_with_special_quotients(x, y, d32u_pack(d32u_sign(x ^ y), digits, exponent)) | d32_zero);
}

// A subnormal was in doubt when it was admitted or made.
fn d32w_sqrt(a: f32) -> f32 {
    let x: u32 = bitcast<u32>(a) | d32_zero;
    let is_subnormal: bool = x < 0x00800000u;
    let root: u32 = d32u_corrected_root(select(x, (d32u_to_quanta(x) + (1u << 23)), is_subnormal));
    let positive: u32 = select(root, (root - (75u << 23)), is_subnormal);
    return bitcast<f32>(select(select(positive, 0x7fc00000u, (x > 0x7f800000u)), x, (d32u_iszero(x) | (x == 0x7f800000u))) | d32_zero);
}

fn d32w_are_ordered(a: f32, b: f32) -> bool {
    return !d32u_isnan(bitcast<u32>(a) | d32_zero) & !d32u_isnan(bitcast<u32>(b) | d32_zero);
}

fn d32w_eq(a: f32, b: f32) -> bool {
    return d32w_are_ordered(a, b) & (d32u_rank(bitcast<u32>(a) | d32_zero) == d32u_rank(bitcast<u32>(b) | d32_zero));
}

fn d32w_lt(a: f32, b: f32) -> bool {
    return d32w_are_ordered(a, b) & (d32u_rank(bitcast<u32>(a) | d32_zero) < d32u_rank(bitcast<u32>(b) | d32_zero));
}

fn d32w_le(a: f32, b: f32) -> bool {
    return d32w_are_ordered(a, b) & (d32u_rank(bitcast<u32>(a) | d32_zero) <= d32u_rank(bitcast<u32>(b) | d32_zero));
}

fn d32w_ne(a: f32, b: f32) -> bool {
    return !d32w_eq(a, b);
}

fn d32w_bits(a: f32) -> i32 {
    return i32(bitcast<u32>(a) | d32_zero);
}

fn d32w_from_bits(bits: i32) -> f32 {
    return bitcast<f32>(u32(bits) | d32_zero);
}

fn d32w_neg(a: f32) -> f32 {
    return bitcast<f32>(((bitcast<u32>(a) | d32_zero) ^ 0x80000000u) | d32_zero);
}

fn d32w_abs(a: f32) -> f32 {
    return bitcast<f32>(((bitcast<u32>(a) | d32_zero) & 0x7fffffffu) | d32_zero);
}

fn d32w_of(value: f32) -> f32 {
    return value;
}

fn d32i_of(value: i32) -> i32 {
    return value;
}

fn d32w_from_int(n: i32) -> f32 {
    return f32(n);
}

fn d32i_add(a: i32, b: i32) -> i32 {
    return i32(u32(a) + u32(b));
}

fn d32i_sub(a: i32, b: i32) -> i32 {
    return i32(u32(a) - u32(b));
}

fn d32i_mul(a: i32, b: i32) -> i32 {
    return i32(u32(a) * u32(b));
}

fn d32i_shl(a: i32, count: i32) -> i32 {
    return i32(u32(a) << u32(count));
}

fn d32i_shr(a: i32, count: i32) -> i32 {
    return a >> u32(count);
}

fn d32i_and(a: i32, b: i32) -> i32 {
    return a & b;
}

fn d32i_or(a: i32, b: i32) -> i32 {
    return a | b;
}

fn d32i_eq(a: i32, b: i32) -> bool {
    return a == b;
}

fn d32i_lt(a: i32, b: i32) -> bool {
    return a < b;
}

fn d32m_and(a: bool, b: bool) -> bool {
    return a & b;
}

fn d32m_or(a: bool, b: bool) -> bool {
    return a | b;
}

fn d32m_not(a: bool) -> bool {
    return !a;
}

fn d32m_any(a: bool) -> bool {
    return a;
}

fn d32i_select(condition: bool, a: i32, b: i32) -> i32 {
    return select(b, a, condition);
}

// A device may flush a float that it selects, or assume that it is no NaN.
fn d32w_select(condition: bool, a: f32, b: f32) -> f32 {
    return d32w_from_bits(d32i_select(condition, d32w_bits(a), d32w_bits(b)));
}

// The same bits from the multiply-add pipes, which some CPUs have besides their adders.
fn d32w_add_aside(a: f32, b: f32) -> f32 {
    return d32w_add(a, b);
}

fn d32w_sub_aside(a: f32, b: f32) -> f32 {
    return d32w_sub(a, b);
}

fn d32w_fnma(a: f32, b: f32, c: f32) -> f32 {
    return d32w_fma(d32w_neg(a), b, c);
}

fn d32w_flipsign(a: f32, sign: f32) -> f32 {
    return d32w_from_bits(d32w_bits(a) ^ (d32w_bits(sign) & ~0x7fffffff));
}

fn d32w_orsign(a: f32, sign: f32) -> f32 {
    return d32w_from_bits(d32w_bits(a) | (d32w_bits(sign) & ~0x7fffffff));
}

// Sizes order as their bits do, whatever a compiler assumes of NaN.
fn d32w_size(a: f32) -> i32 {
    return d32w_bits(a) & 0x7fffffff;
}

fn d32w_iszero(a: f32) -> bool {
    return d32w_size(a) == 0;
}

fn d32w_isnonzero(a: f32) -> bool {
    return d32w_size(a) != 0;
}

fn d32w_isnan(a: f32) -> bool {
    return d32w_size(a) > 0x7f800000;
}

fn d32w_isnonfinite(a: f32) -> bool {
    return d32w_size(a) >= 0x7f800000;
}

fn d32w_below(a: f32, limit: f32) -> bool {
    return d32w_size(a) < d32w_bits(limit);
}

fn d32w_min_abs(a: f32, b: f32) -> f32 {
    return d32w_from_bits(select(d32w_size(b), d32w_size(a), (d32w_size(a) < d32w_size(b))));
}
