//! Orders that make quicksort quadratic, as ranks from 0. Sorted values already defeat a pivot from either end.

/// The pivot from the middle is always the greatest value, if it is then swapped with the last.
///
/// An even number of values has two middles, and N says which is meant.
pub(super) fn against_middle(len: usize, n: u64) -> Vec<usize> {
    let rounding = (crate::Load::serial(n) % 2) as usize;
    let mut ranks: Vec<usize> = (0..len).collect();
    for last in 1..len {
        ranks.swap(last, (last + rounding) / 2);
    }
    ranks
}

/// Defeats a middle pivot where a partition keeps the order, and the median of the first, middle and last value.
pub(super) fn organ_pipe(len: usize) -> Vec<usize> {
    (0..len).step_by(2).chain((1..len).step_by(2).rev()).collect()
}
