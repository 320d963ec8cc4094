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

fn d32_doubts_small_words() -> bool {
    return true;
}

fn d32w_admit(a: f32) -> f32 {
    let bits: u32 = bitcast<u32>(a) | d32_zero;
    d32_doubt_if((d32u_is_small(bits) & !d32u_iszero(bits)) | d32u_isnonfinite(bits));
    return a;
}

// Whether a * b may be under 2^-limit without being zero.
fn d32w_product_is_under(a: f32, b: f32, limit: i32) -> bool {
    return d32i_multiply_to_under(d32w_size_unless_zero(a), d32w_size_unless_zero(b), limit);
}

// Whether a factor is 2^115 or more, or the product may be 2^126 or more.
fn d32w_may_not_split(a: f32, b: f32) -> bool {
    let x: u32 = d32u_size(bitcast<u32>(a) | d32_zero);
    let y: u32 = d32u_size(bitcast<u32>(b) | d32_zero);
    return ((x >= 0x79000000u) | (y >= 0x79000000u)) | ((x + y) >= 0xbd800000u);
}

// Scaling changes no bit of a sum, so two words under 2^-100 are added as quanta. Beside a larger
// word a subnormal is rounded away, flushed or not, and their sum cannot be subnormal.
fn d32w_add(a: f32, b: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(a) | d32_zero) + bitcast<f32>(bitcast<u32>(b) | d32_zero);
}

fn d32w_sub(a: f32, b: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(a) | d32_zero) - bitcast<f32>(bitcast<u32>(b) | d32_zero);
}

// Dekker's product would not notice an overflow, so without fma that is in doubt too.
fn d32w_mul(a: f32, b: f32) -> f32 {
    let product: f32 = bitcast<f32>(bitcast<u32>(a) | d32_zero) * bitcast<f32>(bitcast<u32>(b) | d32_zero);
    let overflows: bool = !D32_FMA_IS_FUSED & d32u_isnonfinite(bitcast<u32>(product) | d32_zero);
    d32_doubt_if(d32w_product_is_under(a, b, 103) | overflows);
    return product;
}

fn d32_has_fma() -> bool {
    return D32_FMA_IS_FUSED;
}

// Dekker's product needs all 48 of its bits in range, so a tiny one is summed at a larger scale.
// One test of the operands stands for those of its seven products.
fn d32w_unfused_fma(a: f32, b: f32, c: f32) -> f32 {
    let doubt: bool = d32_doubt;
    let lifted: bool = d32w_product_is_under(a, b, 60) & (d32u_size(bitcast<u32>(c) | d32_zero) < 0x5d800000u);
    let up: f32 = select(1.0f, 0x1p48f, lifted);
    let factor: f32 = d32w_mul(a, up);
    let sum: f32 = d32w_software_fma(factor, b, d32w_mul(c, up));
    let result: f32 = d32w_mul(sum, select(1.0f, 0x1p-48f, lifted));
    let too_small: bool = lifted & (d32u_size((bitcast<u32>(sum) | d32_zero) - 1u) < 0x24000000u);
    d32_doubt = ((doubt | too_small) | d32w_product_is_under(factor, b, 79)) | d32w_may_not_split(factor, b);
    return result;
}

// From 2^-79 up, all 48 bits of a product lie at or above 2^-126.
fn d32w_fma(a: f32, b: f32, c: f32) -> f32 {
    if !D32_FMA_IS_FUSED {
        return d32w_unfused_fma(a, b, c);
    }
    let sum: f32 = fma(bitcast<f32>(bitcast<u32>(a) | d32_zero), bitcast<f32>(bitcast<u32>(b) | d32_zero), bitcast<f32>(bitcast<u32>(c) | d32_zero));
    let has_low_bits: bool = d32w_product_is_under(a, b, 79);
    let is_small: bool = d32w_is_small(sum);
    d32_doubt_if(has_low_bits & is_small);
    return sum;
}

// Zero divided by a normal word is the only guess that is taken on trust. Its sign is not,
// because a compiler that has seen the test for zero may replace that quotient with +0.
fn d32w_div(a: f32, b: f32) -> f32 {
    let x: u32 = bitcast<u32>(a) | d32_zero;
    let y: u32 = bitcast<u32>(b) | d32_zero;
    let size: u32 = d32u_size(bitcast<u32>(bitcast<f32>(x | d32_zero) / bitcast<f32>(y | d32_zero)) | d32_zero);
    let guess: u32 = d32u_sign(x ^ y) | size;
    let normal: bool = d32u_divide_normally(x, y);
    let quotient: u32 = select(guess, d32u_corrected_quotient(x, y), (normal & !D32_DIVISION_IS_EXACT));
    d32_doubt_if(select(!(d32u_iszero(x) & d32u_isnormal(y)), d32u_is_small(quotient), normal));
    return bitcast<f32>(quotient | d32_zero);
}

// A subnormal was in doubt when it was admitted or made.
fn d32w_sqrt(a: f32) -> f32 {
    let x: u32 = bitcast<u32>(a) | d32_zero;
    let root: u32 = select(d32u_corrected_root(x), (bitcast<u32>(sqrt(bitcast<f32>(x | d32_zero))) | d32_zero), D32_DIVISION_IS_EXACT);
    let special: u32 = select(select(0x7fc00000u, x, (x == 0x7f800000u)), d32u_sign(x), (d32u_field(x) == 0));
    return bitcast<f32>(select(special, root, (d32u_isnormal(x) & (d32u_sign(x) == 0u))) | d32_zero);
}

// Where a compiler assumes that there is no NaN, a comparison with one can go either way.
fn d32w_compared(a: f32) -> f32 {
    d32_doubt_if(d32u_isnan(bitcast<u32>(a) | d32_zero));
    return bitcast<f32>(bitcast<u32>(a) | d32_zero);
}

fn d32w_eq(a: f32, b: f32) -> bool {
    return d32w_compared(a) == d32w_compared(b);
}

fn d32w_ne(a: f32, b: f32) -> bool {
    return d32w_compared(a) != d32w_compared(b);
}

fn d32w_lt(a: f32, b: f32) -> bool {
    return d32w_compared(a) < d32w_compared(b);
}

fn d32w_le(a: f32, b: f32) -> bool {
    return d32w_compared(a) <= d32w_compared(b);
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
