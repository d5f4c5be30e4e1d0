//! Floating-point operations on bits. A NaN that one makes is the same on every host.

pub(crate) trait Float: Copy + Into<f64> {
    fn of(bits: u64) -> Self;
    /// The nearest value.
    fn nearest(value: f64) -> u64;
}

impl Float for f32 {
    fn of(bits: u64) -> Self {
        Self::from_bits(bits as u32)
    }

    fn nearest(value: f64) -> u64 {
        const QUIET_NAN: u32 = 0x7FC0_0000;
        u64::from(if value.is_nan() {
            QUIET_NAN
        } else {
            (value as f32).to_bits()
        })
    }
}

impl Float for f64 {
    fn of(bits: u64) -> Self {
        Self::from_bits(bits)
    }

    fn nearest(value: f64) -> u64 {
        const QUIET_NAN: u64 = 0x7FF8 << 48;
        if value.is_nan() {
            QUIET_NAN
        } else {
            value.to_bits()
        }
    }
}

/// A double has more than twice a float's precision, so working in it never rounds differently.
pub(crate) fn value<F: Float>(bits: u64) -> f64 {
    F::of(bits).into()
}

/// A whole number as a word. One that does not fit gives the largest word, as on the hardware.
pub(crate) fn word(whole: f64) -> u64 {
    let fits = (f64::from(i32::MIN)..=f64::from(i32::MAX)).contains(&whole);
    u64::from(if fits { whole as i32 } else { i32::MAX } as u32)
}
