
struct View { centre_x: d32, centre_y: d32, pixel: f32, side: u32, zero: u32, one: f32 }

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<storage, read_write> output: array<u32>;

const STEPS = 1000;

fn colour(steps: i32) -> u32 {
    let wave = 0.5 + 0.5 * cos(6 * log(f32(steps + 1)) + vec3(0, 0.7, 1.4));
    return pack4x8unorm(vec4(select(wave, vec3(0), steps == STEPS), 1));
}

fn escape_in_float32(real: f32, imaginary: f32) -> i32 {
    var z = vec2(real, imaginary);
    var steps = 0;
    for (; steps < STEPS && dot(z, z) <= 4; steps++) {
        z = vec2(z.x * z.x - z.y * z.y + real, 2 * z.x * z.y + imaginary);
    }
    return steps;
}

fn escape_in_double32(real: d32, imaginary: d32) -> i32 {
    var x = real;
    var y = imaginary;
    var steps = 0;
    for (; steps < STEPS && x.hi * x.hi + y.hi * y.hi <= 4; steps++) {
        let xy = d32_mul(x, y);
        x = d32_add(d32_sub(d32_mul(x, x), d32_mul(y, y)), real);
        y = d32_add(d32_add(xy, xy), imaginary);
    }
    return steps;
}

// Writes the float32 picture, and after it the double32 one.
@compute @workgroup_size(8, 8)
fn draw(@builtin(global_invocation_id) id: vec3u) {
    d32_init(view.zero);
    let offset = (vec2f(id.xy) - f32(view.side) / 2) * view.pixel;
    let real = d32_add(view.centre_x, d32_from_float(offset.x));
    let imaginary = d32_sub(view.centre_y, d32_from_float(offset.y));
    let pixel = id.y * view.side + id.x;
    output[pixel] = colour(escape_in_float32(real.hi, imaginary.hi));
    output[pixel + view.side * view.side] = colour(escape_in_double32(real, imaginary));
}

@compute @workgroup_size(1)
fn check() {
    d32_init(view.zero);
    output[0] = u32(d32_self_check(view.one));
}

// A zero that the compiler can see is no barrier, so this shows what it does without one.
@compute @workgroup_size(1)
fn check_without_barrier() {
    d32_init(0);
    output[0] = u32(d32_self_check(view.one));
}
