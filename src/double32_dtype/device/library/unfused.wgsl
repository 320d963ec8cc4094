// Made from the C headers by tools/wgsl.py: change those, not this.

// From 2^-79 up, all 48 bits of a product lie at or above 2^-126.
fn d32w_fma(a: f32, b: f32, c: f32) -> f32 {
    return d32w_unfused_fma(a, b, c);
}

// a * b in 2 operations.
// Requires: the product is finite, and zero or at least 2^-102.
fn d32_two_prod(a: f32, b: f32) -> d32 {
    return d32_two_prod_dekker(a, b, d32w_of(4097.0f));
}
