//! What the floating-point instructions compute. The last argument is 1 for a `double`, and 0 for
//! a `float`. A NaN among the operands is handed on, a signalling one first.

use crate::isa::ieee::Format;

fn format(double: u64) -> Format {
    if double & 1 == 0 {
        Format::Single
    } else {
        Format::Double
    }
}

fn read(bits: u64, double: u64) -> f64 {
    match format(double) {
        Format::Single => f32::from_bits(bits as u32).into(),
        Format::Double => f64::from_bits(bits),
    }
}

/// A `float` operation that is worked out as a `double` still rounds as it should.
pub(crate) fn write(value: f64, double: u64) -> u64 {
    match format(double) {
        Format::Single => (value as f32).to_bits().into(),
        Format::Double => value.to_bits(),
    }
}

fn quiet_bit(double: u64) -> u64 {
    1 << (format(double).fraction_bits() - 1)
}

#[cold]
fn nan_from(operands: &[u64], double: u64) -> u64 {
    let nans = operands.iter().filter(|&&bits| read(bits, double).is_nan());
    let first = nans.min_by_key(|&&bits| bits & quiet_bit(double));
    first.map_or(format(double).canonical_nan(), |&bits| {
        copy(bits, 0, 0, double) | quiet_bit(double)
    })
}

pub(crate) fn nan_of_two(n: u64, m: u64, _: u64, double: u64) -> u64 {
    nan_from(&[n, m], double)
}

#[inline(always)]
fn result(value: f64, operands: &[u64], double: u64) -> u64 {
    if value.is_nan() {
        nan_from(operands, double)
    } else {
        write(value, double)
    }
}

macro_rules! arithmetic {
    ($($name:ident $op:tt)*) => {$(
        pub(crate) fn $name(n: u64, m: u64, _: u64, double: u64) -> u64 {
            result(read(n, double) $op read(m, double), &[n, m], double)
        }
    )*};
}

arithmetic!(add + subtract - multiply * divide /);

fn copy(n: u64, _: u64, _: u64, double: u64) -> u64 {
    n & (u64::MAX >> (32 * (!double & 1)))
}

pub(crate) fn negate(n: u64, _: u64, _: u64, double: u64) -> u64 {
    copy(n, 0, 0, double) ^ format(double).sign()
}

pub(crate) fn magnitude(n: u64, _: u64, _: u64, double: u64) -> u64 {
    n & (format(double).sign() - 1)
}

pub(crate) fn square_root(n: u64, _: u64, _: u64, double: u64) -> u64 {
    result(read(n, double).sqrt(), &[n], double)
}

pub(crate) fn negated_product(n: u64, m: u64, _: u64, double: u64) -> u64 {
    negate(multiply(n, m, 0, double), 0, 0, double)
}

pub(crate) fn distance(n: u64, m: u64, _: u64, double: u64) -> u64 {
    magnitude(subtract(n, m, 0, double), 0, 0, double)
}

/// `a + n * m`, rounded once. The parameters negate the product and the addend.
pub(crate) fn fused<const PRODUCT: bool, const ADDEND: bool>(
    n: u64,
    m: u64,
    a: u64,
    double: u64,
) -> u64 {
    let sign = format(double).sign();
    let (n, a) = (
        n ^ (sign * u64::from(PRODUCT)),
        a ^ (sign * u64::from(ADDEND)),
    );
    let [left, right, addend] = [n, m, a].map(|bits| read(bits, double));
    let value = match format(double) {
        Format::Single => (left as f32).mul_add(right as f32, addend as f32).into(),
        Format::Double => left.mul_add(right, addend),
    };
    // Zero times infinity is invalid, even where the addend is a quiet NaN.
    let is_invalid = || (left * right).is_nan() && !left.is_nan() && !right.is_nan();
    if addend.is_nan() && a & quiet_bit(double) != 0 && is_invalid() {
        return format(double).canonical_nan();
    }
    result(value, &[a, n, m], double)
}

pub(crate) fn extreme<const GREATEST: bool>(n: u64, m: u64, _: u64, double: u64) -> u64 {
    let (left, right) = (read(n, double), read(m, double));
    if left.is_nan() || right.is_nan() {
        return nan_from(&[n, m], double);
    }
    let is_first = left.total_cmp(&right).is_gt() == GREATEST;
    write(if is_first { left } else { right }, double)
}

/// A number wins over a quiet NaN.
pub(crate) fn extreme_number<const GREATEST: bool>(n: u64, m: u64, _: u64, double: u64) -> u64 {
    let is_quiet = |bits: u64| read(bits, double).is_nan() && bits & quiet_bit(double) != 0;
    match (is_quiet(n), is_quiet(m)) {
        (true, false) => extreme::<GREATEST>(m, m, 0, double),
        (false, true) => extreme::<GREATEST>(n, n, 0, double),
        _ => extreme::<GREATEST>(n, m, 0, double),
    }
}

/// To the other precision.
pub(crate) fn convert(n: u64, _: u64, _: u64, double: u64) -> u64 {
    let value = read(n, double);
    let nan = match format(double) {
        _ if !value.is_nan() => return write(value, double ^ 1),
        Format::Single => (n >> 31 & 1) << 63 | (n & 0x7F_FFFF) << 29,
        Format::Double => n >> 63 << 31 | n >> 29 & 0x7F_FFFF,
    };
    nan | format(double ^ 1).canonical_nan()
}

/// By the modes' numbers in the instructions.
fn rounded(value: f64, mode: u64) -> f64 {
    match mode {
        0 => value.round_ties_even(),
        1 => value.ceil(),
        2 => value.floor(),
        3 => value.trunc(),
        _ => value.round(),
    }
}

pub(crate) fn round<const MODE: u64>(n: u64, _: u64, _: u64, double: u64) -> u64 {
    result(rounded(read(n, double), MODE), &[n], double)
}

/// The bits of the `kind` that a conversion is given. Its rounding mode lies above them.
pub(crate) const SIGNED: u64 = 1;
pub(crate) const WIDE: u64 = 2;
pub(crate) const TOWARDS_ZERO: u64 = 3 << 2;

/// It saturates, and a NaN gives 0.
pub(crate) fn to_integer(n: u64, fraction_bits: u64, kind: u64, double: u64) -> u64 {
    let value = rounded(
        read(n, double) * (1_u128 << fraction_bits) as f64,
        kind >> 2,
    );
    match (kind & WIDE != 0, kind & SIGNED != 0) {
        (true, true) => value as i64 as u64,
        (true, false) => value as u64,
        (false, true) => u64::from(value as i32 as u32),
        (false, false) => u64::from(value as u32),
    }
}

pub(crate) fn from_integer(n: u64, fraction_bits: u64, kind: u64, double: u64) -> u64 {
    let whole: i128 = match (kind & WIDE != 0, kind & SIGNED != 0) {
        (true, true) => (n as i64).into(),
        (true, false) => n.into(),
        (false, true) => (n as i32).into(),
        (false, false) => (n as u32).into(),
    };
    let value = match format(double) {
        Format::Single => (whole as f32).into(),
        Format::Double => whole as f64,
    };
    write(value / (1_u128 << fraction_bits) as f64, double)
}

pub(crate) fn to_lane<const IS_SIGNED: bool>(n: u64, _: u64, _: u64, double: u64) -> u64 {
    to_integer(
        n,
        0,
        TOWARDS_ZERO | (WIDE * double) | u64::from(IS_SIGNED),
        double,
    )
}

pub(crate) fn from_lane<const IS_SIGNED: bool>(n: u64, _: u64, _: u64, double: u64) -> u64 {
    from_integer(n, 0, (WIDE * double) | u64::from(IS_SIGNED), double)
}
