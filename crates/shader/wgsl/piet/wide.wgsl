// Integers of 64 bits, low word first: in two's complement on the stack, and as magnitudes within a command.

// A result, and whether it is the true one.
struct Checked {
    value: vec2u,
    fits: bool,
}

const SIGN_BIT = 0x80000000u;

fn wide(word: u32) -> vec2u {
    return vec2u(word, 0u);
}

fn wide_is_zero(a: vec2u) -> bool {
    return (a.x | a.y) == 0u;
}

fn wide_is_negative(a: vec2u) -> bool {
    return a.y >= SIGN_BIT;
}

// As magnitudes.
fn wide_is_below(a: vec2u, b: vec2u) -> bool {
    return (a.y < b.y) | ((a.y == b.y) & (a.x < b.x));
}

fn wide_is_greater(a: vec2u, b: vec2u) -> bool {
    return wide_is_below(b ^ vec2u(0u, SIGN_BIT), a ^ vec2u(0u, SIGN_BIT));
}

// By 1 to 31 bits.
fn wide_shifted(a: vec2u, bits: u32) -> vec2u {
    return vec2u(a.x << bits, (a.y << bits) | (a.x >> (32u - bits)));
}

fn wide_magnitude(a: vec2u) -> vec2u {
    return select(a, subtract_pairs(vec2u(), a), wide_is_negative(a));
}

fn with_sign(magnitude: vec2u, negative: bool) -> Checked {
    let value = select(magnitude, subtract_pairs(vec2u(), magnitude), negative);
    return Checked(value, (wide_is_negative(value) == negative) | wide_is_zero(value));
}

fn checked_sum(a: vec2u, b: vec2u, subtracts: bool) -> Checked {
    let value = select(add_pairs(a, b), subtract_pairs(a, b), subtracts);
    let added = select(b.y, ~b.y, subtracts);
    return Checked(value, ((a.y ^ value.y) & (added ^ value.y)) < SIGN_BIT);
}

// No back end has a high multiply, so this works in halves.
fn word_product(a: u32, b: u32) -> vec2u {
    let parts = vec2u(a & 0xFFFFu, a >> 16u).xyxy * vec2u(b & 0xFFFFu, b >> 16u).xxyy;
    let middle = (parts.x >> 16u) + (parts.y & 0xFFFFu) + (parts.z & 0xFFFFu);
    let high = parts.w + (parts.y >> 16u) + (parts.z >> 16u) + (middle >> 16u);
    return vec2u((middle << 16u) | (parts.x & 0xFFFFu), high);
}

fn checked_product(a: vec2u, b: vec2u) -> Checked {
    let left = wide_magnitude(a);
    let right = wide_magnitude(b);
    let low = word_product(left.x, right.x);
    let crossed = word_product(left.y | right.y, select(right.x, left.x, left.y == 0u));
    let product = with_sign(vec2u(low.x, low.y + crossed.x), wide_is_negative(a ^ b));
    let spills = (min(left.y, right.y) != 0u) | (crossed.y != 0u) | (low.y + crossed.x < low.y);
    return Checked(product.value, product.fits & !spills);
}

// A tenth of a magnitude, and then the last digit.
fn split_digit(a: vec2u) -> vec3u {
    let high = a.y / 10u;
    let low = limb_by_ten(a.x, a.y - high * 10u);
    return vec3u(low.x, high, low.y);
}
