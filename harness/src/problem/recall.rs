//! Remembers what a program made of a short input. Generators give the shortest inputs again and again.

use std::hash::{DefaultHasher, Hasher};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

/// Longer inputs hardly ever come twice.
const MOST_INPUT_BYTES: usize = 256;
/// Each holds one input, so the memory is bounded. An input that comes seldom is pushed out before it does.
const PLACES: usize = 4096;
/// The program is then asked again, so that one which does not repeat itself still shows that.
const MOST_USES: u32 = 15;

pub(crate) struct Recall<T> {
    /// Made when the first input is kept. An input's hash gives its place.
    places: OnceLock<Vec<Mutex<Option<Kept<T>>>>>,
}

struct Kept<T> {
    input: Box<[u8]>,
    result: T,
    uses: u32,
}

impl<T> Default for Recall<T> {
    fn default() -> Self {
        Self { places: OnceLock::new() }
    }
}

impl<T: Clone> Recall<T> {
    pub(crate) fn get(&self, input: &[u8]) -> Option<T> {
        let mut place = place_of(self.places.get()?, input)?;
        let kept = place.as_mut().filter(|kept| *kept.input == *input && kept.uses < MOST_USES)?;
        kept.uses += 1;
        Some(kept.result.clone())
    }

    /// `result` is called only if the input is short enough. It gives nothing for a result that is too long.
    pub(crate) fn keep(&self, input: &[u8], result: impl FnOnce() -> Option<T>) {
        let places = self.places.get_or_init(|| (0..PLACES).map(|_| Mutex::default()).collect());
        if let Some(mut place) = place_of(places, input)
            && let Some(result) = result()
        {
            *place = Some(Kept { input: input.into(), result, uses: 0 });
        }
    }
}

/// Nothing, for an input that is too long.
fn place_of<'a, P>(places: &'a [Mutex<P>], input: &[u8]) -> Option<MutexGuard<'a, P>> {
    if input.len() > MOST_INPUT_BYTES {
        return None;
    }
    let mut hasher = DefaultHasher::new();
    hasher.write(input);
    let place = &places[hasher.finish() as usize % places.len()];
    Some(place.lock().unwrap_or_else(PoisonError::into_inner))
}

#[cfg(test)]
mod tests {
    use super::{MOST_USES, PLACES, Recall};

    #[test]
    fn an_input_never_gets_the_result_of_another_in_its_place() {
        let recall = Recall::default();
        let numbers = 0..3 * PLACES;
        numbers.clone().for_each(|number| recall.keep(&number.to_le_bytes(), || Some(number)));
        let recalled = numbers.filter_map(|number| Some((number, recall.get(&number.to_le_bytes())?)));
        let recalled: Vec<(usize, usize)> = recalled.collect();
        assert!((PLACES / 2..=PLACES).contains(&recalled.len()), "{}", recalled.len());
        assert!(recalled.iter().all(|(number, result)| number == result));
    }

    #[test]
    fn a_result_wears_out() {
        let recall = Recall::default();
        recall.keep(b"1", || Some(()));
        assert_eq!(std::iter::from_fn(|| recall.get(b"1")).take(99).count(), MOST_USES as usize);
    }
}
