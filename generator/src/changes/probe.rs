//! Asks the validator what a field may be, by changing a word or two of a test.

use std::collections::BTreeMap;

use super::Accepts;
use super::field::{Example, Field, Kind, Numbers, Words};
use super::shape::{FieldId, Spot, text_of};

/// A field takes about ten questions. Later ones keep to what was seen.
const MOST_FIELDS_PROBED: usize = 24;
/// Usual limits that are no round numbers.
const ODD_LIMITS: [i128; 17] =
    [0, 6, 7, 8, 12, 15, 16, 18, 23, 25, 26, 59, 255, 359, 998_244_352, (1 << 31) - 1, (1 << 63) - 1];
/// A validator that accepts this does not check the range, so it vouches for nothing beyond what was seen.
const ABSURD: i128 = 10_i128.pow(30);
/// A number that goes no higher may tell the kind of a query, and lie just below a count by chance.
const GREATEST_TAG: i128 = 3;
/// A string with so many letters of a class is asked about the whole class.
const LETTERS_OF_A_CLASS: usize = 2;

/// Corrects what the tests suggest of each field that is no count.
pub(super) fn correct<E>(
    fields: &mut BTreeMap<FieldId, Field>,
    examples: &[Example],
    is_count: impl Fn(FieldId) -> bool,
    accepts: Accepts<E>,
) -> Result<(), E> {
    let ids: Vec<FieldId> =
        fields.keys().copied().filter(|&id| !is_count(id)).take(MOST_FIELDS_PROBED).collect();
    for &id in &ids {
        let Some(field) = fields.get_mut(&id) else { continue };
        let mut probe = Probe { examples, id, accepts };
        field.is_distinct = field.is_distinct && !probe.may_repeat()?;
        match &mut field.kind {
            Kind::Numbers(numbers) => {
                if field.place.left.is_some_and(&is_count) {
                    numbers.order_in_line = None;
                    numbers.differs_from_left = false;
                }
                probe.orders(numbers)?;
                probe.range(numbers, field.is_distinct)?;
            }
            Kind::Words(words) => probe.letters(words)?,
        }
    }
    for id in ids {
        share_range_with_left(fields, id);
    }
    Ok(())
}

/// Of two numbers that must differ or be in order, each kept the probes of the other from its limits.
fn share_range_with_left(fields: &mut BTreeMap<FieldId, Field>, id: FieldId) {
    let numbers = |id| fields.get(&id).and_then(Field::numbers);
    let Some(left_id) = fields[&id].place.left else { return };
    let (Some(left), Some(own)) = (numbers(left_id), numbers(id)) else { return };
    let is_bounded_by_left = own.bound.is_some_and(|bound| bound.field == left_id);
    if is_bounded_by_left || (own.order_in_line.is_none() && !own.differs_from_left) {
        return;
    }
    let (low, high) = (left.low.min(own.low), left.high.max(own.high));
    let bound = if own.high >= left.high { own.bound } else { left.bound };
    for id in [left_id, id] {
        if let Some(Field { kind: Kind::Numbers(numbers), .. }) = fields.get_mut(&id) {
            numbers.low = low;
            numbers.high = high;
            numbers.bound = bound;
        }
    }
}

struct Probe<'a, 'b, E> {
    examples: &'a [Example],
    id: FieldId,
    accepts: Accepts<'b, E>,
}

/// A value of the field, and where it stands.
type Site<'a> = (&'a Example, Spot);

impl<'a, E> Probe<'a, '_, E> {
    fn with(&mut self, example: &Example, edits: &[(Spot, &str)]) -> Result<bool, E> {
        let mut lines = example.lines.clone();
        for &(spot, word) in edits {
            word.clone_into(&mut lines[spot.line][spot.word]);
        }
        (self.accepts)(text_of(&lines).as_bytes())
    }

    fn sites(&self) -> impl Iterator<Item = Site<'a>> + use<'a, E> {
        let id = self.id;
        self.examples
            .iter()
            .flat_map(move |example| example.spots(id).iter().map(move |&spot| (example, spot)))
    }

    /// Two values in a row that differ.
    fn neighbours(&self) -> Option<(&'a Example, Spot, Spot)> {
        let mut pairs = self.sites().zip(self.sites().skip(1));
        let ((example, first), (_, second)) = pairs.find(|&((example, first), (other, second))| {
            std::ptr::eq(example, other)
                && first.batch == second.batch
                && example.word(first) != example.word(second)
        })?;
        Some((example, first, second))
    }

    fn may_copy(&mut self, example: &Example, from: Spot, to: Spot) -> Result<bool, E> {
        self.with(example, &[(to, example.word(from))])
    }

    fn may_swap(&mut self, example: &Example, first: Spot, second: Spot) -> Result<bool, E> {
        self.with(example, &[(first, example.word(second)), (second, example.word(first))])
    }

    fn may_repeat(&mut self) -> Result<bool, E> {
        let Some((example, first, second)) = self.neighbours() else { return Ok(false) };
        Ok(self.may_copy(example, first, second)? || self.may_copy(example, second, first)?)
    }

    fn orders(&mut self, numbers: &mut Numbers) -> Result<(), E> {
        if let Some((example, first, second)) = self.neighbours()
            && (numbers.order.is_some() || numbers.points_back)
        {
            let mut swapped = example.lines.clone();
            swapped.swap(first.line, second.line);
            let is_table = first.line != second.line;
            if self.may_swap(example, first, second)?
                || (is_table && (self.accepts)(text_of(&swapped).as_bytes())?)
            {
                numbers.order = None;
            }
        }
        let left_of = |spot: Spot| Spot { word: spot.word.saturating_sub(1), ..spot };
        let unequal = self.sites().find(|&(example, spot)| example.word(left_of(spot)) != example.word(spot));
        let Some((example, spot)) = unequal else { return Ok(()) };
        let left = left_of(spot);
        if numbers.order_in_line.is_some() && self.may_swap(example, left, spot)? {
            numbers.order_in_line = None;
        }
        if numbers.differs_from_left
            && (self.may_copy(example, left, spot)? || self.may_copy(example, spot, left)?)
        {
            numbers.differs_from_left = false;
        }
        Ok(())
    }

    /// The greatest value is raised and the least lowered, which keeps a list sorted and distinct.
    fn range(&mut self, numbers: &mut Numbers, is_distinct: bool) -> Result<(), E> {
        let places = numbers.places;
        let site_of =
            |value| self.sites().find(|&(example, spot)| places.parse(example.word(spot)) == Some(value));
        let (Some(least), Some(greatest)) = (site_of(numbers.low), site_of(numbers.high)) else {
            return Ok(());
        };
        let bound = numbers.bound.and_then(|bound| greatest.0.value_before(bound.field, greatest.1));

        let mut limits = usual_limits(places.one());
        let mut above: Vec<i128> =
            bound.into_iter().flat_map(|bound| [bound - 1, bound, bound + 1]).collect();
        above.extend(limits.iter().copied());
        above.retain(|&value| value > numbers.high);
        above.sort_unstable();
        above.dedup();
        let high = self.furthest(greatest, numbers, &above)?;

        limits.retain(|&limit| limit > 0);
        let mut below: Vec<i128> = limits.iter().rev().copied().chain([0]).collect();
        if numbers.low < 0 || self.with(least.0, &[(least.1, &places.spell(-places.one()))])? {
            below.extend(limits.iter().map(|limit| -limit));
        }
        below.retain(|&value| value < numbers.low);
        let low = self.furthest(least, numbers, &below)?;

        numbers.high = high.filter(|&high| high != ABSURD).unwrap_or(numbers.high);
        numbers.low = low.filter(|&low| low != -ABSURD).unwrap_or(numbers.low);
        numbers.points_back &= high.is_none_or(|high| high <= greatest.0.spots(self.id).len() as i128);
        if let (Some(own), Some(bound)) = (&mut numbers.bound, bound) {
            let is_held_back = is_distinct || numbers.differs_from_left || numbers.points_back;
            let stops_just_below = numbers.high == bound - 1 && numbers.high > GREATEST_TAG && !is_held_back;
            own.is_exclusive = stops_just_below || (own.is_exclusive && numbers.high < bound);
            let is_reached = numbers.high == bound - i128::from(own.is_exclusive);
            if high.is_some_and(|high| high > bound) || !(is_reached || is_held_back) {
                numbers.bound = None;
            }
        }
        Ok(())
    }

    /// The last of `values` that is accepted, supposing that all before it are.
    fn furthest(
        &mut self,
        (example, spot): Site,
        numbers: &Numbers,
        values: &[i128],
    ) -> Result<Option<i128>, E> {
        let (mut accepted, mut refused) = (0, values.len());
        while accepted < refused {
            // Many fields cannot move at all, which one question settles.
            let next = if accepted == 0 { 0 } else { accepted.midpoint(refused) };
            if self.with(example, &[(spot, &numbers.places.spell(values[next]))])? {
                accepted = next + 1;
            } else {
                refused = next;
            }
        }
        Ok(values[..accepted].last().copied())
    }

    fn letters(&mut self, words: &mut Words) -> Result<(), E> {
        for class in ['a'..='z', 'A'..='Z', '0'..='9'] {
            let known = words.alphabet.iter().filter(|letter| class.contains(letter)).count();
            let unknown = class.clone().rfind(|letter| !words.alphabet.contains(letter));
            if let Some(unknown) = unknown
                && known >= LETTERS_OF_A_CLASS
                && self.may_replace(|letter| class.contains(&letter), unknown)?
                // One that takes anything does not check the letters.
                && !self.may_replace(|letter| class.contains(&letter), '\u{1}')?
            {
                words.alphabet.extend(class);
            }
        }
        let seen_letters = words.alphabet.len();
        words.alphabet.sort_unstable();
        words.alphabet.dedup();
        let is_widened = words.alphabet.len() < seen_letters;
        let mut marks = Vec::new();
        for &(mark, times) in &words.marks {
            let plain =
                words.alphabet.iter().find(|&&letter| words.marks.iter().all(|&(own, _)| own != letter));
            if let Some(&plain) = plain
                && !self.may_replace(|letter| letter == mark, plain)?
            {
                marks.push((mark, times));
            }
        }
        words.marks = marks;
        if is_widened {
            words.names = None;
        }
        words.are_keywords = !is_widened && !self.has_free_letters(words)?;
        Ok(())
    }

    /// Whether the first or the last letter of some word may be another, so that a new word arises.
    fn has_free_letters(&mut self, words: &Words) -> Result<bool, E> {
        const QUESTIONS: usize = 4;
        let mut edits = Vec::new();
        for (example, spot) in self.sites().take(QUESTIONS) {
            let letters: Vec<char> = example.word(spot).chars().collect();
            for place in [letters.len() / 2, letters.len().saturating_sub(1)] {
                let edited = |&letter: &char| {
                    let edit = |(at, &own)| if at == place { letter } else { own };
                    letters.iter().enumerate().map(edit).collect::<String>()
                };
                let is_new = |word: &String| !words.seen.iter().flatten().any(|seen| seen == word);
                let like = |letter: &&char| {
                    letters.get(place).is_some_and(|&own| super::words::are_alike(own, **letter))
                };
                edits.extend(
                    words
                        .alphabet
                        .iter()
                        .filter(like)
                        .map(edited)
                        .find(is_new)
                        .map(|word| (example, spot, word)),
                );
            }
        }
        for (example, spot, word) in edits.iter().take(QUESTIONS) {
            if self.with(example, &[(*spot, word)])? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Asks about the last such letter of the last word that has one, which is the least likely to be special.
    fn may_replace(&mut self, is_old: impl Fn(char) -> bool, new: char) -> Result<bool, E> {
        let found = self.sites().filter_map(|(example, spot)| {
            let word = example.word(spot);
            let (at, old) = word.char_indices().rfind(|&(_, letter)| is_old(letter))?;
            Some((example, spot, format!("{}{new}{}", &word[..at], &word[at + old.len_utf8()..])))
        });
        match found.last() {
            Some((example, spot, word)) => self.with(example, &[(spot, &word)]),
            None => Ok(false),
        }
    }
}

/// Rising, in units of which `one` make 1.
fn usual_limits(one: i128) -> Vec<i128> {
    let powers = (0..=18).map(|exponent| 10_i128.pow(exponent));
    let round =
        powers.flat_map(|power| [1, 2, 3, 4, 5].map(|times| times * power).into_iter().chain([power - 1]));
    let mut limits: Vec<i128> = round.chain(ODD_LIMITS).filter_map(|limit| limit.checked_mul(one)).collect();
    limits.retain(|&limit| limit < ABSURD);
    limits.extend([1, one - 1, ABSURD]);
    limits.sort_unstable();
    limits.dedup();
    limits
}
