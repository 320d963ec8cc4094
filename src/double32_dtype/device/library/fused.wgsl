// Made from the C headers by tools/wgsl.py: change those, not this.

// From 2^-79 up, all 48 bits of a product lie at or above 2^-126.
fn d32w_fma(a: f32, b: f32, c: f32) -> f32 {
    let sum: f32 = fma(bitcast<f32>(bitcast<u32>(a) | d32_zero), bitcast<f32>(bitcast<u32>(b) | d32_zero), bitcast<f32>(bitcast<u32>(c) | d32_zero));
    let has_low_bits: bool = d32w_product_is_under(a, b, 79);
    let is_small: bool = d32w_is_small(sum);
    d32_doubt_if(has_low_bits & is_small);
    return sum;
}

// a * b in 2 operations.
// Requires: the product is finite, and zero or at least 2^-102.
fn d32_two_prod(a: f32, b: f32) -> d32 {
    let product: f32 = d32w_mul(a, b);
    return d32_pair(product, d32w_fma(a, b, d32w_neg(product)));
}
