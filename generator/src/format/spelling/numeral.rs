//! Keeps an integer beyond 64 bits within its bounds. It is a string of digits, so it shrinks by its length.

use std::cmp::Ordering;

pub(in crate::format) struct Numeral {
    low: Vec<i64>,
    high: Vec<i64>,
    pub(super) demand: String,
}

impl Numeral {
    /// The position of the sign in the alphabet. That of a digit is its value.
    pub(in crate::format) const MINUS: i64 = 10;

    /// The bounds are in decimal, and `range` is how the description writes them.
    pub(in crate::format) fn new(low: &str, high: &str, range: &str) -> Self {
        let cell = |byte: u8| if byte == b'-' { Self::MINUS } else { (byte - b'0').into() };
        let [low, high] = [low, high].map(|bound| bound.bytes().map(cell).collect());
        Self { low, high, demand: format!("be a whole number in {range}, without leading zeros") }
    }

    pub(in crate::format) fn may_be_negative(&self) -> bool {
        is_negative(&self.low)
    }

    pub(in crate::format) fn alphabet(&self) -> Vec<u8> {
        (b'0'..=b'9').chain(self.may_be_negative().then_some(b'-')).collect()
    }

    /// The least and the most characters.
    pub(in crate::format) fn lengths(&self) -> [usize; 2] {
        let (low, high) = (self.low.len(), self.high.len());
        let spans_zero = is_negative(&self.low) != is_negative(&self.high);
        [if spans_zero { 1 } else { low.min(high) }, low.max(high)]
    }

    pub(in crate::format) fn compare(a: &[i64], b: &[i64]) -> Ordering {
        let by_magnitude = (a.len(), a).cmp(&(b.len(), b));
        match (is_negative(a), is_negative(b)) {
            (false, false) => by_magnitude,
            (true, true) => by_magnitude.reverse(),
            (a, b) => b.cmp(&a),
        }
    }

    pub(super) fn accepts(&self, cells: &[i64]) -> bool {
        let digits = &cells[usize::from(is_negative(cells))..];
        let is_plain = cells == [0] || digits.first().is_some_and(|&first| first != 0);
        is_plain
            && !digits.contains(&Self::MINUS)
            && Self::compare(&self.low, cells).is_le()
            && Self::compare(cells, &self.high).is_le()
    }

    /// The sign stays unless only the other one has numbers of this length.
    pub(super) fn enforce(&self, cells: &mut [i64]) {
        let was_negative = is_negative(cells);
        for negative in [was_negative, !was_negative] {
            let Some(nearest) = self.nearest(cells, negative) else { continue };
            return cells.copy_from_slice(&nearest);
        }
    }

    fn nearest(&self, cells: &[i64], negative: bool) -> Option<Vec<i64>> {
        let mut nearest: Vec<i64> = cells.iter().map(|&cell| cell.min(9)).collect();
        if cells.len() > 1 {
            let first = &mut nearest[usize::from(negative)];
            *first = (*first).max(1);
        }
        if negative {
            *nearest.first_mut()? = Self::MINUS;
        }
        if Self::compare(&nearest, &self.low).is_lt() {
            nearest.clone_from(&self.low);
        } else if Self::compare(&nearest, &self.high).is_gt() {
            nearest.clone_from(&self.high);
        }
        (nearest.len() == cells.len() && self.accepts(&nearest)).then_some(nearest)
    }
}

fn is_negative(cells: &[i64]) -> bool {
    cells.first() == Some(&Numeral::MINUS)
}
