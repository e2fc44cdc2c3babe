//! What is known of a problem's inputs: the shape that the validator confirms, its fields, and how far it grows.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, PoisonError};

use super::field::{self, Example, Field, Kind};
use super::plan::{Plan, Resize};
use super::shape::{self, FieldId, Lines, Part, Unstated, text_of};
use super::{Accepts, guess, probe, write};
use crate::rng::Rng;

/// No further shape is tried after so many questions.
const SHAPE_QUESTIONS: usize = 40;
const MOST_SHAPES_TRIED: usize = 30;
/// A number that bounds others is a size, like a graph's vertices, unless it may be greater than this.
const GREATEST_SIZE: i128 = 1_000_000;
/// The usual limits of a length, which are asked about in turn.
const STEPS: [usize; 19] =
    [3, 5, 8, 10, 15, 20, 30, 50, 100, 200, 300, 500, 1000, 2000, 5000, 10_000, 50_000, 100_000, 200_000];

pub(super) struct Model {
    pub(super) shape: Vec<Part>,
    pub(super) examples: Vec<Example>,
    pub(super) fields: BTreeMap<FieldId, Field>,
    /// The counts, the lengths that nothing states, and the numbers that bound places.
    pub(super) sizes: BTreeMap<FieldId, Size>,
    tests: BTreeSet<String>,
    /// Whether a size, or the length of a field's words, can be so great.
    grows_to: Mutex<BTreeMap<(FieldId, usize), bool>>,
}

pub(super) struct Size {
    /// Those of each example.
    pub(super) seen: Vec<Vec<usize>>,
    pub(super) least: usize,
    /// Whether an input was accepted in which it had changed.
    pub(super) is_confirmed: bool,
}

/// For each size, and each field of words without a count, the greatest length that is known to be valid.
pub(super) type Reaches = BTreeMap<FieldId, usize>;

impl Model {
    /// Nothing, if there is no test.
    pub(super) fn learn<E>(tests: &[Lines], accepts: Accepts<E>) -> Result<Option<Self>, E> {
        let mut answers: BTreeMap<Vec<u8>, bool> = BTreeMap::new();
        let mut best: Option<(i64, Self)> = None;
        for shape in guess::shapes(tests).into_iter().take(MOST_SHAPES_TRIED) {
            let mut model = Self::new(shape, tests);
            let merit = model.confirm_sizes(&mut |input: &[u8]| remembered(&mut answers, input, accepts))?;
            let is_confirmed = model.sizes.values().all(|size| size.is_confirmed);
            if best.as_ref().is_none_or(|&(best, _)| merit > best) {
                best = Some((merit, model));
            }
            if is_confirmed || answers.len() >= SHAPE_QUESTIONS {
                break;
            }
        }
        let Some((_, mut model)) = best else { return Ok(None) };
        let accepts = &mut |input: &[u8]| remembered(&mut answers, input, accepts);
        probe::correct(&mut model.fields, &model.examples, |id| model.sizes.contains_key(&id), accepts)?;
        model.add_bounds_as_sizes();
        model.find_least_sizes(accepts)?;
        Ok(Some(model))
    }

    fn new(shape: Vec<Part>, tests: &[Lines]) -> Self {
        let example =
            |lines: &Lines| Some(Example { reading: shape::read(&shape, lines)?, lines: lines.clone() });
        let examples: Vec<Example> = tests.iter().filter_map(example).collect();
        let lengths: BTreeSet<FieldId> =
            shape::lengths(&shape).into_iter().map(shape::Length::field).collect();
        Self {
            fields: field::fields(&examples, &lengths),
            sizes: lengths.iter().map(|&id| (id, Size::seen_in(&examples, id))).collect(),
            tests: tests.iter().map(text_of).collect(),
            grows_to: Mutex::default(),
            examples,
            shape,
        }
    }

    pub(super) fn is_a_test(&self, text: &str) -> bool {
        self.tests.contains(text)
    }

    /// Whether a number in the text states this size.
    pub(super) fn is_stated(&self, size: FieldId) -> bool {
        self.fields.contains_key(&size)
    }

    /// Whether this size is that of a line's words, which nothing states.
    pub(super) fn is_free_list(&self, size: FieldId) -> bool {
        let mut lengths = self.examples.iter().filter_map(|example| example.reading.free_lengths.get(&size));
        lengths.any(|(of, _)| *of == Unstated::ListWords)
    }

    /// Under a wrong shape, a change of a size puts counts out of step. Gives the shape's merit.
    fn confirm_sizes<E>(&mut self, accepts: Accepts<E>) -> Result<i64, E> {
        let mut merit = 0;
        for id in self.sizes.keys().copied().collect::<Vec<FieldId>>() {
            let changes = [
                (Resize::By(1), false),
                (Resize::By(-1), false),
                (Resize::By(1), true),
                (Resize::By(2), false),
            ];
            let is_confirmed = self.accepts_any(id, &changes, accepts)?;
            self.sizes.entry(id).and_modify(|size| size.is_confirmed = is_confirmed);
            merit += match (is_confirmed, self.is_stated(id)) {
                (true, true) => 3,
                (true, false) => 1,
                (false, _) => -1,
            };
        }
        Ok(merit)
    }

    fn add_bounds_as_sizes(&mut self) {
        let many = self.fields.values().filter(|field| field.place.is_many);
        for bound in many.filter_map(|field| field.numbers()?.bound) {
            let Some(numbers) = self.fields[&bound.field].numbers() else { continue };
            if numbers.low >= 0 && numbers.high <= GREATEST_SIZE && !self.fields[&bound.field].place.is_many {
                let size = Size { is_confirmed: true, ..Size::seen_in(&self.examples, bound.field) };
                self.sizes.entry(bound.field).or_insert(size);
            }
        }
    }

    fn find_least_sizes<E>(&mut self, accepts: Accepts<E>) -> Result<(), E> {
        for id in self.sizes.keys().copied().collect::<Vec<FieldId>>() {
            let mut least = self.sizes[&id].least;
            for value in [1, 2, 3, 4] {
                let changes = [(Resize::To(value), false), (Resize::To(value), true)];
                if value < least && self.accepts_any(id, &changes, accepts)? {
                    least = value;
                }
            }
            // An empty list is where a lax validator and a statement differ most often, so only a count may be 0.
            if least == 1 && self.is_stated(id) && self.accepts_any(id, &[(Resize::To(0), false)], accepts)? {
                least = 0;
            }
            self.sizes.entry(id).and_modify(|size| size.least = least);
        }
        Ok(())
    }

    /// Asks only as far as `size` needs, so small cases never wait for large questions.
    pub(super) fn reaches<E>(&self, size: usize, accepts: Accepts<E>) -> Result<Reaches, E> {
        let mut longest_seen: Reaches = self
            .sizes
            .iter()
            .map(|(&id, size)| (id, size.seen.iter().flatten().copied().max().unwrap_or(0)))
            .collect();
        for (&id, field) in &self.fields {
            if let Kind::Words(words) = &field.kind
                && !words.are_keywords
                && !field.place.has_counted_letters
            {
                let longest = words.seen.iter().flatten().map(|word| word.chars().count()).max();
                longest_seen.insert(id, longest.unwrap_or(0));
            }
        }
        let mut reaches = longest_seen;
        for (&id, reach) in &mut reaches {
            for step in STEPS {
                if *reach < size && step > *reach {
                    if !self.grows(id, step, accepts)? {
                        break;
                    }
                    *reach = step;
                }
            }
        }
        Ok(reaches)
    }

    fn grows<E>(&self, id: FieldId, step: usize, accepts: Accepts<E>) -> Result<bool, E> {
        let known = || self.grows_to.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&grows) = known().get(&(id, step)) {
            return Ok(grows);
        }
        let changes = [(Resize::To(step), false), (Resize::To(step), true), (Resize::To(step - 1), false)];
        let grows = self.accepts_any(id, &changes, accepts)?;
        known().insert((id, step), grows);
        Ok(grows)
    }

    /// Tries changes of one size, each alone or together with all other sizes, on one example after another.
    fn accepts_any<E>(
        &self,
        id: FieldId,
        changes: &[(Resize, bool)],
        accepts: Accepts<E>,
    ) -> Result<bool, E> {
        let has_it = |&index: &usize| {
            let Example { reading, .. } = &self.examples[index];
            reading.spots.contains_key(&id) || reading.free_lengths.contains_key(&id)
        };
        let sources = (0..self.examples.len()).filter(has_it).cycle();
        for (turn, (&(resize, is_for_all), source)) in (0..).zip(changes.iter().zip(sources)) {
            let mut plan = Plan::unchanged(source);
            if is_for_all {
                plan.resizes.extend(self.sizes.keys().map(|&id| (id, resize)));
            }
            plan.resizes.insert(id, resize);
            let text = write::input(self, &plan, &mut Rng::keyed([turn, 0, 0]));
            if let Ok(text) = text
                && text != text_of(&self.examples[source].lines)
                && accepts(text.as_bytes())?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl Size {
    fn seen_in(examples: &[Example], id: FieldId) -> Self {
        let of_example = |example: &Example| match example.reading.free_lengths.get(&id) {
            Some((_, lengths)) => lengths.clone(),
            None => example.words(id).filter_map(|word| word.parse().ok()).collect(),
        };
        let seen: Vec<Vec<usize>> = examples.iter().map(of_example).collect();
        Self { least: seen.iter().flatten().copied().min().unwrap_or(0), seen, is_confirmed: false }
    }
}

/// Different shapes often ask the same question.
fn remembered<E>(
    answers: &mut BTreeMap<Vec<u8>, bool>,
    input: &[u8],
    accepts: Accepts<E>,
) -> Result<bool, E> {
    if let Some(&answer) = answers.get(input) {
        return Ok(answer);
    }
    let answer = accepts(input)?;
    answers.insert(input.to_vec(), answer);
    Ok(answer)
}
