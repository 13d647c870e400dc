// Subtracts f64s with integers. Unlike a sum of two f32s, this is exact at any distance from the
// origin, and no shader compiler can reorder it.

// Three 64-bit two's-complement integers.
struct Bits64 {
    low: vec3u,
    high: vec3u,
}

fn negate_where(condition: vec3<bool>, value: Bits64) -> Bits64 {
    let low = ~value.low + 1u;
    let high = ~value.high + vec3u(low == vec3u(0u));
    return Bits64(select(value.low, low, condition), select(value.high, high, condition));
}

fn biased_exponent(number: Bits64) -> vec3u {
    return (number.high >> vec3u(20u)) & vec3u(0x7ffu);
}

// The signed mantissa, shifted as if the number had the given larger exponent.
fn mantissa_at(exponent: vec3u, number: Bits64) -> Bits64 {
    let shift = exponent - biased_exponent(number);
    let top = (number.high & vec3u(0xfffffu)) | vec3u(0x100000u);
    let bits = shift & vec3u(31u);
    let carried = (top << vec3u(1u)) << (31u - bits);
    let within_word = shift < vec3u(32u);
    let beyond_word = select(vec3u(0u), top >> bits, shift < vec3u(64u));
    let magnitude = Bits64(
        select(beyond_word, (number.low >> bits) | carried, within_word),
        select(vec3u(0u), top >> bits, within_word),
    );
    return negate_where(number.high >= vec3u(0x80000000u), magnitude);
}

// a - b, for numbers given by their IEEE bits.
fn subtract_f64(a: Bits64, b: Bits64) -> vec3f {
    // Below 2^-64 a difference counts as zero, which keeps its scale a normal f32.
    let exponent = max(max(biased_exponent(a), biased_exponent(b)), vec3u(1023u - 64u));
    let x = mantissa_at(exponent, a);
    let y = mantissa_at(exponent, b);
    let difference = Bits64(x.low - y.low, x.high - y.high - vec3u(x.low < y.low));
    let negative = difference.high >= vec3u(0x80000000u);
    let size = negate_where(negative, difference);
    let mantissa = vec3f(size.high) * 4294967296.0 + vec3f(size.low);
    let unit = bitcast<vec3f>(min(exponent + 127u - 1023u - 52u, vec3u(254u)) << vec3u(23u));
    return select(mantissa, -mantissa, negative) * unit;
}
