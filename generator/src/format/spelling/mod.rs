//! Values that are more than a whole number or a free string: words, patterns and long integers.

mod automaton;
mod numeral;
mod template;
mod words;

pub(super) use self::numeral::Numeral;
pub(super) use self::template::Template;
pub(super) use self::words::Words;

/// What a string has to spell. Its cells are positions in its alphabet.
pub(super) enum Spelling {
    Template(Template),
    Numeral(Numeral),
}

impl Spelling {
    pub(super) fn accepts(&self, cells: &[i64]) -> bool {
        match self {
            Self::Template(template) => template.accepts(cells),
            Self::Numeral(numeral) => numeral.accepts(cells),
        }
    }

    /// Changes few cells to make the string right, if any string of its length is.
    pub(super) fn enforce(&self, cells: &mut [i64]) {
        match self {
            Self::Template(template) => template.enforce(cells),
            Self::Numeral(numeral) => numeral.enforce(cells),
        }
    }

    /// Completes "it must ...".
    pub(super) fn demand(&self) -> &str {
        match self {
            Self::Template(template) => &template.demand,
            Self::Numeral(numeral) => &numeral.demand,
        }
    }
}

/// Writes `value` as so many units of the last of its decimal places.
pub(super) fn decimal(value: i64, places: u32) -> String {
    let sign = if value < 0 { "-" } else { "" };
    let unit = 10_u64.pow(places);
    let (whole, fraction) = (value.unsigned_abs() / unit, value.unsigned_abs() % unit);
    format!("{sign}{whole}.{fraction:0width$}", width = places as usize)
}

/// The reverse of [`decimal`]. The word may have fewer places, or further ones that are zero.
pub(super) fn read_decimal(word: &str, places: u32) -> Option<i64> {
    let (whole, fraction) = word.split_once('.').unwrap_or((word, ""));
    let fraction = fraction.trim_end_matches('0');
    let has_digits = word.bytes().any(|byte| byte.is_ascii_digit());
    if !has_digits || fraction.len() > places as usize || !fraction.bytes().all(|byte| byte.is_ascii_digit())
    {
        return None;
    }
    format!("{whole}{fraction:0<width$}", width = places as usize).parse().ok()
}
