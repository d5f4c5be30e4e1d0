//! The x87's 80-bit format.

/// The ten bytes that hold exactly this double.
pub fn extended(value: f64) -> [u8; 10] {
    const FRACTION_BITS: u32 = 52;
    const REBIAS: u64 = 16383 - 1023;
    let bits = value.to_bits();
    let fraction = (bits & ((1 << FRACTION_BITS) - 1)) << (63 - FRACTION_BITS);
    let (exponent, significand) = match bits >> FRACTION_BITS & 0x7FF {
        0 if fraction == 0 => (0, 0),
        0 => {
            let shift = fraction.leading_zeros();
            (REBIAS + 1 - u64::from(shift), fraction << shift)
        }
        0x7FF => (0x7FFF, 1 << 63 | fraction),
        exponent => (exponent + REBIAS, 1 << 63 | fraction),
    };
    let whole = u128::from(bits >> 63 << 15 | exponent) << 64 | u128::from(significand);
    std::array::from_fn(|index| whole.to_le_bytes()[index])
}
