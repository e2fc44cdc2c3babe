//! Finds the equal values of a list, and pushes them apart.

use super::parsed::Range;
use crate::number_set::NumberSet;

/// Values are dense if their span has at most this many places for each. A table then beats hashing and sorting.
const DENSE_FACTOR: i128 = 4;

/// From the least value to the greatest, if the values are dense.
fn dense_span(cells: &[i64]) -> Option<Range> {
    let span = Range { low: *cells.iter().min()?, high: *cells.iter().max()? };
    (span.count() <= DENSE_FACTOR * cells.len() as i128).then_some(span)
}

/// The index of the first value that equals an earlier one.
pub(super) fn first_repeat(cells: &[i64]) -> Option<usize> {
    let Some(span) = dense_span(cells) else {
        let mut seen = NumberSet::with_capacity_and_hasher(cells.len(), Default::default());
        return cells.iter().position(|&cell| !seen.insert(cell as u64));
    };
    let mut seen = vec![false; span.count() as usize];
    cells.iter().position(|&cell| std::mem::replace(&mut seen[(cell - span.low) as usize], true))
}

/// Pushes equal values apart within a range and keeps their order, which turns any values into a permutation.
pub(super) fn separate(cells: &mut [i64], range: Range) {
    let Some(span) = dense_span(cells) else { return separate_by_sorting(cells, range) };
    // First how often each value occurs, and then what its next copy becomes.
    let mut table = vec![0_i64; span.count() as usize];
    cells.iter().for_each(|&cell| table[(cell - span.low) as usize] += 1);
    let mut free = Free::new(range, cells.len());
    for (entry, value) in table.iter_mut().zip(span.low..=span.high) {
        *entry = free.take(value, *entry);
    }
    for cell in cells {
        let next = &mut table[(*cell - span.low) as usize];
        *cell = *next;
        *next = next.wrapping_add(1);
    }
}

fn separate_by_sorting(cells: &mut [i64], range: Range) {
    let mut order: Vec<(i64, usize)> = cells.iter().copied().zip(0..).collect();
    order.sort_unstable();
    let mut free = Free::new(range, cells.len());
    for (value, index) in order {
        cells[index] = free.take(value, 1);
    }
}

/// The values that the next cell in rising order may have, so that all later ones still find room.
struct Free {
    least: i128,
    greatest: i128,
}

impl Free {
    fn new(range: Range, cells: usize) -> Self {
        Self { least: range.low.into(), greatest: i128::from(range.high) + 1 - cells as i128 }
    }

    /// The first of `count` values in a row, as near to `wish` as can be.
    fn take(&mut self, wish: i64, count: i64) -> i64 {
        let first = i128::from(wish).max(self.least).min(self.greatest);
        if count > 0 {
            self.least = first + i128::from(count);
        }
        self.greatest += i128::from(count);
        first as i64
    }
}

#[cfg(test)]
mod tests {
    use super::{Range, first_repeat, separate, separate_by_sorting};
    use crate::rng::Rng;

    #[test]
    fn the_table_gives_what_sorting_does() {
        let rng = &mut Rng::keyed([0; 3]);
        for low in [i64::MIN + 5, -3, i64::MAX - 40].into_iter().cycle().take(3000) {
            let len = rng.between(1, 12);
            let range = Range { low, high: low + rng.between(len - 1, 20) as i64 };
            let spread = rng.between(1, 40);
            let cells: Vec<i64> = (0..len).map(|_| low - 5 + rng.below(spread) as i64).collect();
            let repeat = (0..len).find(|&index| cells[..index].contains(&cells[index]));
            assert_eq!(first_repeat(&cells), repeat, "{cells:?}");
            let (mut by_table, mut by_sorting) = (cells.clone(), cells);
            separate(&mut by_table, range);
            separate_by_sorting(&mut by_sorting, range);
            assert_eq!(by_table, by_sorting);
            assert!(first_repeat(&by_table).is_none() && by_table.iter().all(|&cell| range.contains(cell)));
        }
    }
}
