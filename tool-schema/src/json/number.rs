//! Numbers that keep every digit of an integer.

use std::cmp::Ordering;
use std::fmt;

/// Above 2^53, a float no longer holds every integer.
const EXACT_FLOATS: f64 = 9_007_199_254_740_992.0;

#[derive(Debug, Clone, Copy)]
pub enum Number {
    /// Written as an integer.
    Int(i128),
    /// Exactly an integer, but written like `5.0` or `1e3`.
    Whole(i128),
    /// Has a fraction, or has been rounded already. Always finite.
    Float(f64),
    /// Written as an integer that only a `u128` holds.
    Wide(u128),
    /// Written as an integer, but too long for 128 bits.
    Huge(f64),
}

impl Number {
    /// Reads a number in JSON's grammar from the start of `text`, and gives its length. On failure,
    /// gives the offset of the first byte that does not fit.
    pub(super) fn scan(text: &str) -> Result<(Option<Self>, usize), usize> {
        let bytes = text.as_bytes();
        let digits = |from: usize| match bytes[from..]
            .iter()
            .take_while(|byte| byte.is_ascii_digit())
            .count()
        {
            0 => Err(from),
            count => Ok(from + count),
        };
        let start = usize::from(bytes.first() == Some(&b'-'));
        let integer_end = if bytes.get(start) == Some(&b'0') {
            start + 1
        } else {
            digits(start)?
        };
        let mut end = integer_end;
        if bytes.get(end) == Some(&b'.') {
            end = digits(end + 1)?;
        }
        let mantissa_end = end;
        if matches!(bytes.get(end), Some(b'e' | b'E')) {
            end = digits(end + 1 + usize::from(matches!(bytes.get(end + 1), Some(b'+' | b'-'))))?;
        }
        let text = &text[..end];
        let finite = || text.parse().ok().filter(|float: &f64| float.is_finite());
        let number = if end == integer_end && text != "-0" {
            text.parse()
                .map(Self::Int)
                .or_else(|_| text.parse().map(Self::Wide))
                .ok()
                .or_else(|| finite().map(Self::Huge))
        } else {
            let whole = whole(&text[..mantissa_end], text.get(mantissa_end + 1..));
            whole.map(Self::Whole).or_else(|| finite().map(Self::Float))
        };
        Ok((number, end))
    }

    /// Reads text that is one JSON number and nothing else.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        Self::scan(text)
            .ok()
            .filter(|(_, length)| *length == text.len())?
            .0
    }

    pub(crate) fn from_json(number: &serde_json::Number) -> Option<Self> {
        if let Some(integer) = number.as_i128() {
            Some(Self::Int(integer))
        } else if number.is_f64() {
            let float = number.as_f64()?;
            let exact = float.fract() == 0.0 && float.abs() < EXACT_FLOATS;
            Some(if exact {
                Self::Whole(float as i128)
            } else {
                Self::Float(float)
            })
        } else {
            Self::parse(&number.to_string())
        }
    }

    /// `None` for an integer that serde_json would round.
    pub(crate) fn to_json(self) -> Option<serde_json::Number> {
        match self {
            Self::Int(integer) => serde_json::Number::from_i128(integer),
            Self::Wide(integer) => serde_json::Number::from_u128(integer),
            Self::Whole(integer) if self.would_round() => serde_json::Number::from_i128(integer),
            Self::Huge(_) => None,
            _ => serde_json::Number::from_f64(self.as_f64()),
        }
    }

    /// Whether this is written like a float, but only a 64-bit integer holds it.
    pub(super) fn would_round(self) -> bool {
        let fits = i128::from(i64::MIN)..=i128::from(u64::MAX);
        matches!(self, Self::Whole(integer) if fits.contains(&integer) && integer as f64 as i128 != integer)
    }

    pub(crate) fn exact(self) -> Option<i128> {
        match self {
            Self::Int(integer) | Self::Whole(integer) => Some(integer),
            _ => None,
        }
    }

    pub(crate) fn as_f64(self) -> f64 {
        match self {
            Self::Int(integer) | Self::Whole(integer) => integer as f64,
            Self::Wide(integer) => integer as f64,
            Self::Float(float) | Self::Huge(float) => float,
        }
    }

    /// Whether JSON Schema calls this an integer.
    pub(crate) fn is_integer(self) -> bool {
        self.exact().is_some() || self.as_f64().abs() >= EXACT_FLOATS
    }

    #[inline]
    pub(crate) fn compare(self, other: Self) -> Ordering {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a.cmp(&b),
            _ => self.compare_mixed(other),
        }
    }

    fn compare_mixed(self, other: Self) -> Ordering {
        // Rounding keeps order, so only a tie between the floats needs the exact digits.
        let rounded = self
            .as_f64()
            .partial_cmp(&other.as_f64())
            .unwrap_or(Ordering::Equal);
        rounded.then_with(|| self.digits().cmp(&other.digits()))
    }

    /// The integer part, saturated to `i128` and to `u128`. Comparing both orders any two integers.
    pub(super) fn digits(self) -> (i128, u128) {
        match self {
            Self::Int(integer) | Self::Whole(integer) => (integer, integer.max(0).unsigned_abs()),
            Self::Wide(integer) => (i128::MAX, integer),
            Self::Float(float) | Self::Huge(float) => (float as i128, float as u128),
        }
    }

    /// This works on decimal digits, since 0.0075 / 0.0001 is not 75 in binary.
    pub(crate) fn is_multiple_of(self, step: Self) -> bool {
        let ((digits, power), (step, step_power)) = (self.decimal(), step.decimal());
        if digits == 0 || step == 0 {
            return digits == 0;
        }
        match u32::try_from(step_power - power) {
            Ok(shift) => 10_u128
                .checked_pow(shift)
                .and_then(|scale| step.checked_mul(scale))
                .is_some_and(|step| digits % step == 0),
            Err(_) => {
                (step_power..power).fold(digits % step, |rest, _| rest.wrapping_mul(10) % step) == 0
            }
        }
    }

    /// The magnitude as `digits * 10^power`.
    fn decimal(self) -> (u128, i32) {
        if let Some(integer) = self.exact() {
            return (integer.unsigned_abs(), 0);
        }
        if let Self::Wide(integer) = self {
            return (integer, 0);
        }
        let text = format!("{:e}", self.as_f64().abs());
        let (mantissa, power) = text.split_once('e').unwrap_or((&text, "0"));
        let fraction = mantissa
            .split_once('.')
            .map_or(0, |(_, fraction)| fraction.len() as i32);
        let digits = mantissa.replace('.', "").parse().unwrap_or(0);
        (digits, power.parse().unwrap_or(0) - fraction)
    }
}

/// The integer that `mantissa` times ten to the `exponent` is exactly, if there is one.
fn whole(mantissa: &str, exponent: Option<&str>) -> Option<i128> {
    let (integer, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let fraction = fraction.trim_end_matches('0');
    let exponent: i64 = exponent.map_or(Some(0), |text| text.parse().ok())?;
    let shift = exponent.checked_sub(i64::try_from(fraction.len()).ok()?)?;
    if shift < 0 && !fraction.is_empty() {
        return None;
    }
    let mut digits = integer
        .bytes()
        .chain(fraction.bytes())
        .filter(u8::is_ascii_digit);
    let value = digits.try_fold(0_i128, |value, digit| {
        value.checked_mul(10)?.checked_add(i128::from(digit - b'0'))
    })?;
    let scale = 10_i128.checked_pow(u32::try_from(shift.unsigned_abs()).ok()?)?;
    let value = if shift < 0 {
        (value % scale == 0).then(|| value / scale)?
    } else {
        value.checked_mul(scale)?
    };
    Some(if integer.starts_with('-') {
        -value
    } else {
        value
    })
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Int(integer) => write!(f, "{integer}"),
            Self::Wide(integer) => write!(f, "{integer}"),
            _ => write!(f, "{:?}", self.as_f64()),
        }
    }
}
