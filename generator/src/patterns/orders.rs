//! Orders that make quicksort quadratic, as ranks from 0. Sorted values already defeat a pivot from either end.

/// The pivot from the middle is always the greatest value, or nearly, if it is then swapped with the last.
pub(super) fn against_middle(len: usize) -> Vec<usize> {
    let mut ranks: Vec<usize> = (0..len).collect();
    for last in 1..len {
        ranks.swap(last, last.div_ceil(2));
    }
    ranks
}

/// Follows Hoare's partition, and makes the first and the middle value the two least that are left.
pub(super) fn against_median(len: usize) -> Vec<usize> {
    let mut places: Vec<usize> = (0..len).collect();
    for first in (0..len.saturating_sub(2)).step_by(2) {
        places.swap(first + 1, (first + len - 1) / 2);
    }
    let mut ranks = vec![0; len];
    for (rank, place) in places.into_iter().enumerate() {
        ranks[place] = rank;
    }
    ranks
}

/// Defeats the median of the first, middle and last value where a partition keeps the order.
pub(super) fn organ_pipe(len: usize) -> Vec<usize> {
    (0..len).step_by(2).chain((1..len).step_by(2).rev()).collect()
}
