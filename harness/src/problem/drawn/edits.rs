//! Small random edits of an input's values, of the kinds that conditions ask for or let through.

use super::dice::Dice;
use super::forms::Literals;
use super::plan::Knowledge;
use super::report::{Choice, Report, ValueKind};

#[derive(Clone, Copy)]
enum NumberEdit {
    Uniform,
    AnyMagnitude,
    Nearby,
    Negated,
    /// Of a number of the source or of the input.
    Multiple,
    PowerOfTwo,
    Literal,
    /// A copy of another value, or a sum, a difference or a product of two.
    FromOthers,
    Swap,
    /// It moves an amount to another value, which keeps their sum.
    Transfer,
    /// It multiplies all values, which keeps their order, signs and sums.
    ScaleAll,
}

const NUMBER_EDITS: &[(NumberEdit, usize)] = &[
    (NumberEdit::Uniform, 5),
    (NumberEdit::AnyMagnitude, 3),
    (NumberEdit::Nearby, 2),
    (NumberEdit::Negated, 1),
    (NumberEdit::Multiple, 3),
    (NumberEdit::PowerOfTwo, 1),
    (NumberEdit::Literal, 1),
    (NumberEdit::FromOthers, 2),
    (NumberEdit::Swap, 1),
    (NumberEdit::Transfer, 2),
    (NumberEdit::ScaleAll, 1),
];

#[derive(Clone, Copy)]
enum TextEdit {
    SetLetter,
    InsertLetters,
    /// A word of the source, over the letters at one place.
    SetWord,
    OnlyWord,
    Delete,
    Swap,
    /// Other letters of the same classes.
    Reletter,
    Stretch,
}

const TEXT_EDITS: &[(TextEdit, usize)] = &[
    (TextEdit::SetLetter, 7),
    (TextEdit::InsertLetters, 5),
    (TextEdit::SetWord, 2),
    (TextEdit::OnlyWord, 1),
    (TextEdit::Delete, 1),
    (TextEdit::Swap, 1),
    (TextEdit::Reletter, 2),
    (TextEdit::Stretch, 2),
];

/// Conditions seldom tell the letters of one class apart. A zero is in none, since it often may not lead.
const CLASSES: [(u8, u8); 3] = [(b'a', b'z'), (b'A', b'Z'), (b'1', b'9')];
/// So often a value is drawn again in its style.
const REDRAWS_ONE_IN: usize = 10;
/// So often all texts of a site get other letters, which tells copies apart.
const ALL_TEXTS_ONE_IN: usize = 10;
/// A third of all edits of a number are sure to be in range.
const TRIES_WITHIN_RANGE: usize = 8;

pub(super) struct Editor<'a> {
    pub(super) knowledge: &'a Knowledge,
    pub(super) size: u32,
    pub(super) dice: &'a mut Dice,
}

impl Editor<'_> {
    /// Edits the value at a place, and any that go with it. It gives the place back if that is to be drawn again.
    pub(super) fn edit(&mut self, choices: &mut [Choice], place: usize, report: &Report) -> Option<usize> {
        match choices[place].kind {
            _ if self.dice.one_in(REDRAWS_ONE_IN) => return Some(place),
            ValueKind::Decimal | ValueKind::Question => return Some(place),
            ValueKind::Integer => self.edit_number(choices, place),
            ValueKind::Text if self.dice.one_in(ALL_TEXTS_ONE_IN) => {
                let key = choices[place].key;
                for choice in choices.iter_mut().filter(|choice| choice.key == key) {
                    reletter(&mut choice.text, self.dice);
                }
            }
            ValueKind::Text => {
                let letters = report.site(choices[place].key).map_or(&[][..], |site| &site.letters);
                let before = choices[place].text.len();
                self.edit_text(&mut choices[place].text, letters);
                self.keep_length_in_step(choices, place, before);
            }
        }
        None
    }

    /// Moving a value into its range would draw every walk to the ends of the ranges.
    fn edit_number(&mut self, choices: &mut [Choice], place: usize) {
        for _ in 0..TRIES_WITHIN_RANGE {
            let changes = self.new_numbers(choices, place);
            if changes.iter().all(|(place, value)| choices[*place].range.contains(value)) {
                for (place, value) in changes {
                    choices[place].text = value.to_string().into_bytes();
                }
                return;
            }
        }
    }

    /// Each with its place.
    fn new_numbers(&mut self, choices: &[Choice], place: usize) -> Vec<(usize, i128)> {
        let dice = &mut *self.dice;
        let value_at = |place: usize| choices[place].integer().unwrap_or(0);
        let (value, (low, mut high)) = (value_at(place), choices[place].range.clone().into_inner());
        if self.knowledge.is_count(choices[place].key) {
            high = high.min(self.size.into()).max(low);
        }
        let is_value =
            |choice: &Choice| choice.kind == ValueKind::Integer && !self.knowledge.is_count(choice.key);
        let values: Vec<usize> = (0..choices.len()).filter(|&place| is_value(&choices[place])).collect();
        let other = dice.pick(&values).copied().unwrap_or(place);
        let (first, second) = (value_at(other), value_at(dice.below(choices.len())));
        let literal = dice.pick(&self.knowledge.literals.numbers).map_or(2, |&number| i128::from(number));
        let sign = if low < 0 && dice.one_in(2) { -1 } else { 1 };
        let reach = u64::try_from(high.max(-low)).unwrap_or(u64::MAX).min(u64::MAX / 2);
        let any_magnitude = sign * i128::from(dice.scattered(reach));
        let uniform = dice.between(low, high);
        match dice.weighted(NUMBER_EDITS) {
            NumberEdit::Uniform => vec![(place, uniform)],
            NumberEdit::AnyMagnitude => vec![(place, any_magnitude)],
            NumberEdit::Nearby => vec![(place, value + dice.between(-3, 3))],
            NumberEdit::Negated => vec![(place, -value)],
            NumberEdit::Multiple => {
                let unit = dice.weighted(&[(literal, 2), (second, 1), (low, 1)]).abs().max(1);
                vec![(place, dice.weighted(&[(uniform, 2), (any_magnitude, 1)]) / unit * unit)]
            }
            NumberEdit::PowerOfTwo => vec![(place, 1 << any_magnitude.abs().ilog2())],
            NumberEdit::Literal => vec![(place, literal + dice.between(-1, 1))],
            NumberEdit::FromOthers => {
                let results =
                    [(first, 2), (first + second, 2), (first - second, 1), (first.saturating_mul(second), 1)];
                vec![(place, dice.weighted(&results))]
            }
            NumberEdit::Swap => vec![(place, first), (other, value)],
            NumberEdit::Transfer => {
                let moved = dice.between(0, value - low);
                vec![(other, first + moved), (place, value - moved)]
            }
            NumberEdit::ScaleAll => {
                let greatest = values.iter().map(|&place| value_at(place).abs()).max().unwrap_or(1).max(1);
                let factor = i128::from(dice.scattered((i128::from(reach) / greatest) as u64));
                values.iter().map(|&place| (place, value_at(place) * factor)).collect()
            }
        }
    }

    fn edit_text(&mut self, text: &mut Vec<u8>, letters: &[u8]) {
        let literals = &self.knowledge.literals;
        let word = self.dice.pick(&literals.words).map_or(&[][..], String::as_bytes);
        let anywhere = self.dice.below(text.len() + 1);
        let gap = self.dice.weighted(&[(0, 1), (text.len(), 1), (anywhere, 3)]);
        let start_of = |length: usize| gap.min(text.len().saturating_sub(length));
        let span = |length: usize| start_of(length)..text.len().min(start_of(length) + length);
        match self.dice.weighted(TEXT_EDITS) {
            TextEdit::SetLetter => drop(text.splice(span(1), [self.letter(letters)])),
            TextEdit::InsertLetters => {
                let inserted: Vec<u8> = (0..=self.dice.mostly_low(3)).map(|_| self.letter(letters)).collect();
                text.splice(gap..gap, inserted);
            }
            TextEdit::SetWord => drop(text.splice(span(word.len()), word.iter().copied())),
            TextEdit::OnlyWord => *text = word.to_vec(),
            TextEdit::Delete => drop(text.drain(span(1 + self.dice.mostly_low(4)))),
            TextEdit::Swap if text.is_empty() => {}
            TextEdit::Swap => {
                let (first, second) = (start_of(1), self.dice.below(text.len()));
                text.swap(first, second);
            }
            TextEdit::Reletter => reletter(&mut text[anywhere..], self.dice),
            TextEdit::Stretch => {
                let length = 1 + self.dice.below(self.size as usize);
                *text = stretched(text, length, literals, self.dice);
            }
        }
    }

    fn letter(&mut self, letters: &[u8]) -> u8 {
        let (first, last) = CLASSES[self.dice.below(CLASSES.len())];
        let of_class = self.dice.between(first.into(), last.into()) as u8;
        let allowed = self.dice.pick(letters).copied().unwrap_or(of_class);
        let literal =
            self.dice.pick(&self.knowledge.literals.letters).map_or(allowed, |&letter| letter as u8);
        self.dice.weighted(&[(literal, 2), (allowed, 2), (of_class, 1)])
    }

    /// An earlier number that equals a text's length mostly states it.
    fn keep_length_in_step(&mut self, choices: &mut [Choice], place: usize, before: usize) {
        let length = choices[place].text.len();
        let stating = choices[..place].iter_mut().rfind(|choice| choice.integer() == Some(before as i128));
        if let Some(stating) = stating
            && !self.dice.one_in(4)
        {
            stating.text = length.to_string().into_bytes();
        }
    }
}

fn reletter(text: &mut [u8], dice: &mut Dice) {
    for letter in text {
        if let Some(&(first, last)) = CLASSES.iter().find(|(first, last)| (*first..=*last).contains(letter)) {
            *letter = dice.between(first.into(), last.into()) as u8;
        }
    }
}

/// A text of this length or a little less: with one of its blocks repeated, or a phrase of the source over and over.
pub(super) fn stretched(text: &[u8], length: usize, literals: &Literals, dice: &mut Dice) -> Vec<u8> {
    let is_begun =
        |phrase: &&String| phrase.bytes().cycle().zip(text).all(|(wanted, &letter)| wanted == letter);
    let phrase = literals.phrases.iter().find(is_begun).or(dice.pick(&literals.phrases));
    if let Some(phrase) = phrase
        && dice.below(8) < if is_begun(&phrase) { 7 } else { 1 }
    {
        return phrase.bytes().cycle().take(length).collect();
    }
    if text.is_empty() || length <= text.len() {
        return text[..length.min(text.len())].to_vec();
    }
    let start = dice.below(text.len());
    let end = start + 1 + dice.below((text.len() - start).min(length - text.len()));
    let mut repeats = text[start..end].repeat((length - text.len()) / (end - start));
    if dice.one_in(2) {
        reletter(&mut repeats, dice);
    }
    [&text[..end], &repeats, &text[end..]].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stretched_text_keeps_its_ends_and_nearly_reaches_its_length() {
        for seed in 0..100 {
            let text = stretched(b"<ab>", 50, &Literals::default(), &mut Dice::new(seed));
            assert!((47..=50).contains(&text.len()), "{text:?}");
            assert!(text.starts_with(b"<") && text.ends_with(b">"), "{text:?}");
        }
    }
}
